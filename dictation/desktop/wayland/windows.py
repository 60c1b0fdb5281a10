"""Which window has the focus, from wlr-foreign-toplevel-management."""

from array import array
from functools import partial
from itertools import count

from dictation.desktop.protocols import Focus
from dictation.desktop.wayland.wire import Arguments, Wayland

MANAGER = "zwlr_foreign_toplevel_manager_v1"

_TOPLEVEL = 0
_APP_ID, _STATE, _CLOSED = 1, 4, 6
_DESTROY = 7
_ACTIVATED = 2


class Windows:
    """It has a connection of its own, so that asking never waits for typing."""

    def __init__(self) -> None:
        self._wayland = Wayland()
        self._serials = count(1)  # the compositor's ids are used again
        self._apps: dict[int, str] = {}
        self._active: int | None = None
        self._wayland.bind(MANAGER, self._on_manager)

    def focus(self) -> Focus | None:
        # Changes are announced when the compositor is next idle, which is after the first answer.
        self._wayland.sync()
        self._wayland.sync()
        active = self._active
        return None if active is None else Focus(active, self._apps.get(active, ""))

    def close(self) -> None:
        self._wayland.close()

    def _on_manager(self, opcode: int, arguments: Arguments) -> None:
        if opcode == _TOPLEVEL:
            handle = arguments.number()
            self._wayland.listen(handle, partial(self._on_window, handle, next(self._serials)))

    def _on_window(self, handle: int, window: int, opcode: int, arguments: Arguments) -> None:
        if opcode == _APP_ID:
            self._apps[window] = arguments.text()
        elif opcode == _STATE and _ACTIVATED in array("I", arguments.array()):
            self._active = window
        elif opcode in (_STATE, _CLOSED) and self._active == window:
            self._active = None
        if opcode == _CLOSED:
            self._apps.pop(window, None)
            self._wayland.forget(handle)
            self._wayland.send(handle, _DESTROY)
