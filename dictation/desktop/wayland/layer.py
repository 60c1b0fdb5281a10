"""A floating picture through wlr-layer-shell."""

from dictation.desktop.floating import Action, Box, OnPointer, Picture
from dictation.desktop.wayland.pointer import Pointer
from dictation.desktop.wayland.wire import Arguments, Wayland, shared_memory
from dictation.errors import DictationError

_SHELL = "zwlr_layer_shell_v1"
_CREATE_SURFACE, _CREATE_REGION = 0, 1
_DESTROY, _ATTACH, _DAMAGE, _SET_INPUT_REGION, _COMMIT, _SET_BUFFER_SCALE = 0, 1, 2, 5, 6, 8
_CREATE_POOL = _CREATE_BUFFER = _GET_LAYER_SURFACE = _CONFIGURE = 0
_DESTROY_POOL = _CLOSED = 1
_SET_SIZE, _SET_ANCHOR, _SET_MARGIN, _ACK_CONFIGURE, _DESTROY_LAYER = 0, 1, 3, 6, 7
_OVERLAY, _BOTTOM, _LEFT, _ARGB = 3, 2, 4, 0
_ANY_OUTPUT = 0
_OUTPUT_NAME = _WITH_NAMES = 4


class Layer:
    def __init__(self, name: str, on_pointer: OnPointer) -> None:
        self._wayland = wayland = Wayland()
        if not wayland.offers(_SHELL, "wl_compositor", "wl_shm", "wl_seat"):
            wayland.close()
            raise DictationError("This desktop has no layers above its windows.", "")
        self._name = name
        self._on_pointer = on_pointer
        self._compositor = wayland.bind("wl_compositor", version=3)
        self._memory, self._shell = wayland.bind("wl_shm"), wayland.bind(_SHELL)
        self._pointer = Pointer(wayland, self._on_action)
        self._surface = self._layer = self._buffer = 0
        self._outputs: dict[str, int] = {}
        self._kind: object = None
        """What the surface was made for."""
        self._place = Box(0, 0, 0, 0)
        self._is_pressed = False
        self._serials: list[int] = []

    def scale_for(self, desktop_width: int, screen_scale: int) -> int:
        return screen_scale

    def show(self, picture: Picture) -> None:
        # While it is dragged it stays put: the pointer's place is told only relative to it.
        if not self._is_pressed and self._kind != (picture.screen_name, picture.takes_clicks):
            self.hide()
            self._create(picture)
        place = picture.place
        if self._is_pressed:
            place = place._replace(left=self._place.left, top=self._place.top)
        if place != self._place:
            self._move(place, picture.screen)
        if picture.takes_clicks:
            self._pointer.listen()
        self._attach(picture)

    def hide(self) -> None:
        if self._surface:
            self._wayland.send(self._layer, _DESTROY_LAYER)
            self._wayland.send(self._surface, _DESTROY)
            self._surface, self._kind, self._is_pressed = 0, None, False
            self._keep(0)

    def close(self) -> None:
        self._wayland.close()

    def _create(self, picture: Picture) -> None:
        wayland, output = self._wayland, self._output(picture.screen_name)
        self._surface = surface = wayland.new_id()
        wayland.send(self._compositor, _CREATE_SURFACE, surface)
        if not picture.takes_clicks:
            nowhere = wayland.new_id()
            wayland.send(self._compositor, _CREATE_REGION, nowhere)
            wayland.send(surface, _SET_INPUT_REGION, nowhere)
            wayland.send(nowhere, _DESTROY)
        self._layer = layer = wayland.new_id(self._on_layer)
        wayland.send(self._shell, _GET_LAYER_SURFACE, layer, surface, output, _OVERLAY, self._name)
        wayland.send(layer, _SET_ANCHOR, _BOTTOM | _LEFT if picture.screen_name else _BOTTOM)
        self._serials.clear()
        self._move(picture.place, picture.screen)
        if not self._serials:
            self.hide()
            raise DictationError("No screen was found.", "Check that one is switched on.")
        self._kind = (picture.screen_name, picture.takes_clicks)

    def _output(self, name: str) -> int:
        if name:
            self._wayland.bind_each("wl_output", _WITH_NAMES, self._on_output)
            self._wayland.sync()
        return self._outputs.get(name, _ANY_OUTPUT)

    def _move(self, place: Box, screen: Box) -> None:
        wayland = self._wayland
        below = screen.top + screen.height - place.top - place.height
        wayland.send(self._layer, _SET_SIZE, place.width, place.height)
        wayland.send(self._layer, _SET_MARGIN, 0, 0, below, place.left - screen.left)
        wayland.send(self._surface, _COMMIT)
        # Some compositors configure it only when they are next idle.
        wayland.sync()
        wayland.sync()
        self._place = place

    def _attach(self, picture: Picture) -> None:
        wayland, surface = self._wayland, self._surface
        while self._serials:
            wayland.send(self._layer, _ACK_CONFIGURE, self._serials.pop(0))
        size = (picture.place.width, picture.place.height)
        width, height = (picture.scale * length for length in size)
        pool = wayland.new_id()
        with shared_memory(picture.pixels) as memory:
            wayland.send(self._memory, _CREATE_POOL, pool, len(picture.pixels), fds=[memory])
        buffer = wayland.new_id()
        wayland.send(pool, _CREATE_BUFFER, buffer, 0, width, height, 4 * width, _ARGB)
        wayland.send(pool, _DESTROY_POOL)
        wayland.send(surface, _SET_BUFFER_SCALE, picture.scale)
        wayland.send(surface, _ATTACH, buffer, 0, 0)
        wayland.send(surface, _DAMAGE, 0, 0, *size)
        wayland.send(surface, _COMMIT)
        self._keep(buffer)

    def _keep(self, buffer: int) -> None:
        if self._buffer:
            self._wayland.send(self._buffer, _DESTROY)
        self._buffer = buffer

    def _on_layer(self, opcode: int, arguments: Arguments) -> None:
        if opcode == _CONFIGURE:
            self._serials.append(arguments.number())
        elif opcode == _CLOSED:  # its screen is gone
            self._kind = None

    def _on_output(self, output: int, opcode: int, arguments: Arguments) -> None:
        if opcode == _OUTPUT_NAME:
            self._outputs[arguments.text()] = output

    def _on_action(self, action: Action, x: float, y: float) -> None:
        if action in (Action.PRESS, Action.RELEASE):
            self._is_pressed = action is Action.PRESS
        self._on_pointer(action, self._place.left + x, self._place.top + y)
