"""A picture above all windows that takes neither keys nor clicks, through wlr-layer-shell.

An ordinary Wayland window would be given the focus, and cannot say where it goes.
"""

from dictation.desktop.wayland.wire import Arguments, Wayland, shared_memory
from dictation.errors import DictationError

_SHELL = "zwlr_layer_shell_v1"
_CREATE_SURFACE, _CREATE_REGION = 0, 1
_DESTROY, _ATTACH, _DAMAGE, _SET_INPUT_REGION, _COMMIT, _SET_BUFFER_SCALE = 0, 1, 2, 5, 6, 8
_CREATE_POOL = _CREATE_BUFFER = _GET_LAYER_SURFACE = _CONFIGURE = 0
_DESTROY_POOL = 1
_SET_SIZE, _SET_ANCHOR, _SET_MARGIN, _ACK_CONFIGURE, _DESTROY_LAYER = 0, 1, 3, 6, 7
_OVERLAY, _BOTTOM, _ARGB = 3, 2, 0
_ANY_OUTPUT = 0


class Layer:
    def __init__(self, width: int, height: int, margin: int) -> None:
        self._wayland = wayland = Wayland()
        if not wayland.offers(_SHELL, "wl_compositor", "wl_shm"):
            wayland.close()
            raise DictationError(
                "This desktop has no place for an overlay that leaves the focus alone.",
                "Watch the tray icon, or turn on the sound in the settings.",
            )
        self._size, self._margin = (width, height), margin
        self._compositor = wayland.bind("wl_compositor", version=3)
        self._memory, self._shell = wayland.bind("wl_shm"), wayland.bind(_SHELL)
        self._surface = self._layer = self._buffer = 0

    def show(self, pixels: bytes, scale: int) -> None:
        """Premultiplied ARGB, with `scale` pixels for each point each way."""
        wayland = self._wayland
        if not self._surface:
            self._create()
        width, height = (scale * length for length in self._size)
        pool = wayland.new_id()
        with shared_memory(pixels) as memory:
            wayland.send(self._memory, _CREATE_POOL, pool, len(pixels), fds=[memory])
        buffer = wayland.new_id()
        wayland.send(pool, _CREATE_BUFFER, buffer, 0, width, height, 4 * width, _ARGB)
        wayland.send(pool, _DESTROY_POOL)
        wayland.send(self._surface, _SET_BUFFER_SCALE, scale)
        wayland.send(self._surface, _ATTACH, buffer, 0, 0)
        wayland.send(self._surface, _DAMAGE, 0, 0, *self._size)
        wayland.send(self._surface, _COMMIT)
        self._keep(buffer)

    def hide(self) -> None:
        if self._surface:
            self._wayland.send(self._layer, _DESTROY_LAYER)
            self._wayland.send(self._surface, _DESTROY)
            self._surface = 0
            self._keep(0)

    def close(self) -> None:
        self._wayland.close()

    def _keep(self, buffer: int) -> None:
        if self._buffer:
            self._wayland.send(self._buffer, _DESTROY)
        self._buffer = buffer

    def _create(self) -> None:
        wayland = self._wayland
        self._surface = surface = wayland.new_id()
        wayland.send(self._compositor, _CREATE_SURFACE, surface)
        nowhere = wayland.new_id()
        wayland.send(self._compositor, _CREATE_REGION, nowhere)
        wayland.send(surface, _SET_INPUT_REGION, nowhere)
        wayland.send(nowhere, _DESTROY)
        serials: list[int] = []

        def on_event(opcode: int, arguments: Arguments) -> None:
            if opcode == _CONFIGURE:
                serials.append(arguments.number())

        self._layer = layer = wayland.new_id(on_event)
        wayland.send(
            self._shell, _GET_LAYER_SURFACE, layer, surface, _ANY_OUTPUT, _OVERLAY, "dictation"
        )
        wayland.send(layer, _SET_SIZE, *self._size)
        wayland.send(layer, _SET_ANCHOR, _BOTTOM)
        wayland.send(layer, _SET_MARGIN, 0, 0, self._margin, 0)
        wayland.send(surface, _COMMIT)
        # Some compositors configure it only when they are next idle.
        wayland.sync()
        wayland.sync()
        if not serials:
            self.hide()
            raise DictationError("The overlay found no screen.", "Check that one is switched on.")
        wayland.send(layer, _ACK_CONFIGURE, serials[-1])
