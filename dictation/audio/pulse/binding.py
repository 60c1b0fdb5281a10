"""The parts of libpulse's headers that we use."""

import ctypes
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint8, c_uint32, c_void_p
from functools import cache
from typing import Any


class SampleSpec(ctypes.Structure):
    _fields_ = (("format", c_int), ("rate", c_uint32), ("channels", c_uint8))


class ChannelMap(ctypes.Structure):
    _fields_ = (("channels", c_uint8), ("positions", c_int * 32))


class BufferAttr(ctypes.Structure):
    _fields_ = [(n, c_uint32) for n in ("maxlength", "tlength", "prebuf", "minreq", "fragsize")]


class _Volume(ctypes.Structure):
    _fields_ = (("channels", c_uint8), ("values", c_uint32 * 32))


class SourceInfo(ctypes.Structure):
    """Its first fields."""

    _fields_ = (
        ("name", c_char_p),
        ("index", c_uint32),
        ("description", c_char_p),
        ("sample_spec", SampleSpec),
        ("channel_map", ChannelMap),
        ("owner_module", c_uint32),
        ("volume", _Volume),
        ("mute", c_int),
        ("monitor_of_sink", c_uint32),
        ("monitor_of_sink_name", c_char_p),
    )


class ServerInfo(ctypes.Structure):
    """Its first fields."""

    _fields_ = (
        ("user_host_version_name", c_char_p * 4),
        ("sample_spec", SampleSpec),
        ("default_sink_name", c_char_p),
        ("default_source_name", c_char_p),
    )


OnSource = ctypes.CFUNCTYPE(None, c_void_p, POINTER(SourceInfo), c_int, c_void_p)
OnServer = ctypes.CFUNCTYPE(None, c_void_p, POINTER(ServerInfo), c_void_p)

_SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result, then the arguments
    "mainloop_new": (c_void_p,),
    "mainloop_get_api": (c_void_p, c_void_p),
    "mainloop_prepare": (c_int, c_void_p, c_int),
    "mainloop_poll": (c_int, c_void_p),
    "mainloop_dispatch": (c_int, c_void_p),
    "mainloop_free": (None, c_void_p),
    "context_new": (c_void_p, c_void_p, c_char_p),
    "context_connect": (c_int, c_void_p, c_char_p, c_int, c_void_p),
    "context_get_state": (c_int, c_void_p),
    "context_get_server_info": (c_void_p, c_void_p, OnServer, c_void_p),
    "context_get_source_info_list": (c_void_p, c_void_p, OnSource, c_void_p),
    "context_errno": (c_int, c_void_p),
    "context_disconnect": (None, c_void_p),
    "context_unref": (None, c_void_p),
    "operation_get_state": (c_int, c_void_p),
    "operation_cancel": (None, c_void_p),
    "operation_unref": (None, c_void_p),
    "channel_map_init_extend": (c_void_p, POINTER(ChannelMap), c_int, c_int),
    "stream_new": (c_void_p, c_void_p, c_char_p, POINTER(SampleSpec), POINTER(ChannelMap)),
    "stream_connect_record": (c_int, c_void_p, c_char_p, POINTER(BufferAttr), c_int),
    "stream_get_state": (c_int, c_void_p),
    "stream_peek": (c_int, c_void_p, POINTER(c_void_p), POINTER(c_size_t)),
    "stream_drop": (c_int, c_void_p),
    "stream_unref": (None, c_void_p),
    "strerror": (c_char_p, c_int),
}


@cache
def libpulse() -> ctypes.CDLL:
    library = ctypes.CDLL("libpulse.so.0")
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, f"pa_{name}")
        function.restype, function.argtypes = result, arguments
    return library
