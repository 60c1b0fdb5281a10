"""A stream that ends with its source, and is never moved to another."""

import ctypes
from contextlib import ExitStack, closing, suppress

import numpy as np

from dictation.audio.pulse.binding import BufferAttr, ChannelMap, SampleSpec
from dictation.audio.pulse.server import Connection
from dictation.transcript import Floats

_FLOAT32LE = 5
_AUXILIARY_CHANNELS = 2  # the one kind of map that exists for every count
_STREAM_READY = 2
_NO_REMAP_CHANNELS, _DONT_MOVE, _ADJUST_LATENCY = 0x10, 0x200, 0x2000
_SERVER_DECIDES = 2**32 - 1
_ASKING_S = 0.2


class PulseCapture:
    def __init__(self, source: str, rate: int, channels: int, block_s: float) -> None:
        self.rate = rate
        self._source = source
        self._channels = channels
        with ExitStack() as cleanup:
            self._server = server = cleanup.enter_context(closing(Connection()))
            self._pa = pa = server.pa
            spec, layout = SampleSpec(_FLOAT32LE, rate, channels), ChannelMap()
            pa.pa_channel_map_init_extend(layout, channels, _AUXILIARY_CHANNELS)
            self._stream = stream = pa.pa_stream_new(server.context, b"Speech", spec, layout)
            server.check(bool(stream))
            cleanup.callback(pa.pa_stream_unref, stream)
            buffers = BufferAttr(*[_SERVER_DECIDES] * 4, 4 * channels * round(rate * block_s))
            flags = _NO_REMAP_CHANNELS | _DONT_MOVE | _ADJUST_LATENCY
            server.check(pa.pa_stream_connect_record(stream, source.encode(), buffers, flags) == 0)
            server.wait_for(lambda: pa.pa_stream_get_state(stream), _STREAM_READY)
            self._cleanup = cleanup.pop_all()

    def take(self, timeout_s: float) -> Floats | None:
        parts: list[bytes] = []
        # Read after each turn: the next may end the stream, and what it holds would go with it.
        while self._is_ready() and self._server.turn(0 if parts else timeout_s):
            parts += iter(self._fragment, b"")
        if not parts:
            self._server.check(self._is_ready())
            return None
        return np.frombuffer(b"".join(parts), "<f4").reshape(-1, self._channels)

    def is_muted(self) -> bool:
        with suppress(OSError):
            return any(
                s.is_muted for s in self._server.sources(_ASKING_S) if s.name == self._source
            )
        return False

    def close(self) -> None:
        self._cleanup.close()

    def _is_ready(self) -> bool:
        return bool(self._pa.pa_stream_get_state(self._stream) == _STREAM_READY)

    def _fragment(self) -> bytes:
        data, size = ctypes.c_void_p(), ctypes.c_size_t()
        if self._pa.pa_stream_peek(self._stream, data, size) < 0 or not size.value:
            return b""
        fragment = ctypes.string_at(data, size.value) if data else bytes(size.value)  # or a hole
        self._pa.pa_stream_drop(self._stream)
        return fragment
