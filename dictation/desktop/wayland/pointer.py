"""The pointer over a connection's one surface."""

from collections.abc import Callable

from dictation.desktop.floating import Action
from dictation.desktop.wayland.wire import Arguments, Wayland

_SHAPES = "wp_cursor_shape_manager_v1"
_CAPABILITIES = _GET_POINTER = 0
_HAS_POINTER = 1
_ENTER, _LEAVE, _MOTION, _BUTTON, _AXIS = range(5)
_LEFT, _RIGHT = 0x110, 0x111
_GET_SHAPER = _SET_SHAPE = _ARROW = 1
_VERTICAL = 0
_NOTCH = 10.0


class Pointer:
    def __init__(self, wayland: Wayland, on_action: Callable[[Action, float, float], None]) -> None:
        """`on_action` takes a place on the surface."""
        self._wayland = wayland
        self._on_action = on_action
        self._place = (0.0, 0.0)
        self._scrolled = 0.0
        self._is_there = False
        self._pointer = self._shaper = 0
        self._seat = wayland.bind("wl_seat", self._on_seat)

    def listen(self) -> None:
        """Once the seat has a pointer. Asking for one before that is an error."""
        wayland = self._wayland
        if self._is_there and not self._pointer:
            self._pointer = wayland.new_id(self._on_event)
            wayland.send(self._seat, _GET_POINTER, self._pointer)
            if wayland.offers(_SHAPES):
                shapes, shaper = wayland.bind(_SHAPES), wayland.new_id()
                wayland.send(shapes, _GET_SHAPER, shaper, self._pointer)
                self._shaper = shaper

    def _on_seat(self, opcode: int, arguments: Arguments) -> None:
        if opcode == _CAPABILITIES:
            self._is_there = bool(arguments.number() & _HAS_POINTER)

    def _on_event(self, opcode: int, arguments: Arguments) -> None:
        serial_or_time = arguments.number()
        action = None
        if opcode == _ENTER:
            arguments.number()  # the surface
            if self._shaper:
                self._wayland.send(self._shaper, _SET_SHAPE, serial_or_time, _ARROW)
        if opcode in (_ENTER, _MOTION):
            self._place, action = (arguments.fraction(), arguments.fraction()), Action.MOVE
        elif opcode == _LEAVE:
            action = Action.LEAVE
        elif opcode == _BUTTON:
            _time, button, is_down = arguments.number(), arguments.number(), arguments.number()
            if button == _LEFT:
                action = Action.PRESS if is_down else Action.RELEASE
            elif button == _RIGHT and is_down:
                action = Action.RIGHT_CLICK
        elif opcode == _AXIS and arguments.number() == _VERTICAL:
            self._scrolled += arguments.fraction()  # a touchpad gives many small steps
            if abs(self._scrolled) >= _NOTCH:
                action = Action.SCROLL_DOWN if self._scrolled > 0 else Action.SCROLL_UP
                self._scrolled = 0.0
        if action:
            self._on_action(action, *self._place)
