"""Names one of Qt's windows to other programs, through xdg-foreign.

That must be asked on Qt's own connection, and Qt has no public call for it. So this goes
through libwayland, which Qt has loaded. Everything here runs on Qt's thread.
"""

import ctypes
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_uint32, c_void_p
from functools import cache

_GET_REGISTRY = _EXPORT_TOPLEVEL = 1
_BIND = _DESTROY = 0


class _Message(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("signature", c_char_p), ("types", POINTER(c_void_p)))


class _Interface(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("version", c_int),
        ("request_count", c_int),
        ("requests", POINTER(_Message)),
        ("event_count", c_int),
        ("events", POINTER(_Message)),
    )


def _interface(name: bytes, requests: dict[bytes, bytes], events: dict[bytes, bytes]) -> _Interface:
    def messages(signatures: dict[bytes, bytes]) -> tuple[int, object]:
        listed = [_Message(*each, (c_void_p * 2)()) for each in signatures.items()]
        return len(listed), (_Message * len(listed))(*listed)

    return _Interface(name, 1, *messages(requests), *messages(events))


_EXPORTER = _interface(b"zxdg_exporter_v2", {b"destroy": b"", b"export_toplevel": b"no"}, {})
_EXPORTED = _interface(b"zxdg_exported_v2", {b"destroy": b""}, {b"handle": b"s"})
_ON_GLOBAL = CFUNCTYPE(None, c_void_p, c_void_p, c_uint32, c_char_p, c_uint32)
_ON_GLOBAL_GONE = CFUNCTYPE(None, c_void_p, c_void_p, c_uint32)
_ON_HANDLE = CFUNCTYPE(None, c_void_p, c_void_p, c_char_p)


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL("libwayland-client.so.0")
    library.wl_proxy_marshal_constructor.restype = c_void_p
    return library


class Exporter:
    """`display` is the address of Qt's wl_display."""

    def __init__(self, display: int) -> None:
        self._display = c_void_p(display)
        self._exporter = self._exported = c_void_p()
        names: dict[bytes, int] = {}
        kind = _Interface.in_dll(_library(), "wl_registry_interface")
        registry = _create(self._display, _GET_REGISTRY, kind, None)
        on_global = _ON_GLOBAL(lambda _data, _proxy, name, what, _v: names.update({what: name}))
        self._hear(registry, on_global, _ON_GLOBAL_GONE(lambda *_: None))
        if name := names.get(_EXPORTER.name):
            self._exporter = _create(registry, _BIND, _EXPORTER, name, _EXPORTER.name, 1, None)
        _library().wl_proxy_destroy(registry)

    def export(self, surface: int) -> str:
        """The handle of the wl_surface at this address, if any. It replaces the one before."""
        if self._exported:
            _library().wl_proxy_marshal(self._exported, _DESTROY)
            _library().wl_proxy_destroy(self._exported)
        if not self._exporter:
            return ""
        handles: list[bytes] = []
        self._exported = _create(
            self._exporter, _EXPORT_TOPLEVEL, _EXPORTED, None, c_void_p(surface)
        )
        self._hear(self._exported, _ON_HANDLE(lambda _data, _proxy, handle: handles.append(handle)))
        return handles[0].decode() if handles else ""

    def _hear(self, proxy: c_void_p, *listeners: Callable[..., None]) -> None:
        """Have the events that a new object gets at once. libwayland keeps only the address."""
        table = (c_void_p * len(listeners))(*(ctypes.cast(each, c_void_p) for each in listeners))  # type: ignore[arg-type]
        self._listeners = (table, listeners)
        _library().wl_proxy_add_listener(proxy, table, None)
        _library().wl_display_roundtrip(self._display)


def _create(proxy: c_void_p, opcode: int, kind: _Interface, *arguments: object) -> c_void_p:
    marshal = _library().wl_proxy_marshal_constructor
    return c_void_p(marshal(proxy, opcode, ctypes.byref(kind), *arguments))
