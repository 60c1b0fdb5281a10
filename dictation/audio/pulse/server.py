"""A connection to the server. Failures are OSError, and a frozen server gives TimeoutError."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import Any, NamedTuple

from dictation.audio.pulse.binding import OnServer, OnSource, libpulse

# Each kind of state counts up to this one, and any after it is an end.
_CONTEXT_READY, _OPERATION_DONE = 4, 1
_NO_AUTOSPAWN = 0x1
_PATIENCE_S = 1.5


class Connection:
    """One thread uses it."""

    def __init__(self, patience_s: float = _PATIENCE_S) -> None:
        self.pa = pa = libpulse()
        self._patience_s = patience_s
        with ExitStack() as cleanup:
            self._loop = pa.pa_mainloop_new()
            cleanup.callback(pa.pa_mainloop_free, self._loop)
            self.context = pa.pa_context_new(pa.pa_mainloop_get_api(self._loop), b"Dictation")
            cleanup.callback(pa.pa_context_unref, self.context)
            cleanup.callback(pa.pa_context_disconnect, self.context)
            self.check(pa.pa_context_connect(self.context, None, _NO_AUTOSPAWN, None) == 0)
            self.wait_for(lambda: pa.pa_context_get_state(self.context), _CONTEXT_READY)
            self._cleanup = cleanup.pop_all()

    def close(self) -> None:
        self._cleanup.close()

    def turn(self, timeout_s: float) -> bool:
        """Run the event loop once, and say whether anything happened."""
        self.check(self.pa.pa_mainloop_prepare(self._loop, round(1e6 * timeout_s)) >= 0)
        self.check(self.pa.pa_mainloop_poll(self._loop) >= 0)
        return bool(self.pa.pa_mainloop_dispatch(self._loop) > 0)

    def wait_for(self, state: Callable[[], int], ready: int) -> None:
        gives_up_at = time.monotonic() + self._patience_s
        while state() < ready:
            if not self.turn(0.05) and time.monotonic() > gives_up_at:
                raise TimeoutError("the sound server does not answer")
        self.check(state() == ready)

    def ask(self, request: Any, on_answer: object) -> None:
        operation = request(self.context, on_answer, None)
        self.check(bool(operation))
        try:
            self.wait_for(lambda: self.pa.pa_operation_get_state(operation), _OPERATION_DONE)
        finally:
            self.pa.pa_operation_unref(operation)

    def check(self, went_well: bool) -> None:
        if not went_well:
            raise OSError(self.pa.pa_strerror(self.pa.pa_context_errno(self.context)).decode())


class PulseSource(NamedTuple):
    name: str
    description: str
    rate: int
    channels: int
    is_muted: bool
    monitor_of: str


def list_sources(patience_s: float = _PATIENCE_S) -> list[PulseSource]:
    """Of the microphones and of the monitors, the default is first."""
    sources: list[PulseSource] = []
    defaults: list[str] = []

    def on_server(_context: int, server: Any, _data: None) -> None:
        if server:
            defaults.extend(
                map(_text, (server[0].default_source_name, server[0].default_sink_name))
            )

    def on_source(_context: int, source: Any, _is_last: int, _data: None) -> None:
        if source:
            info, spec = source[0], source[0].sample_spec
            names, sink = (_text(info.name), _text(info.description)), info.monitor_of_sink_name
            sources.append(PulseSource(*names, spec.rate, spec.channels, info.mute, _text(sink)))

    with closing(Connection(patience_s)) as server:
        server.ask(server.pa.pa_context_get_server_info, OnServer(on_server))
        server.ask(server.pa.pa_context_get_source_info_list, OnSource(on_source))
    return sorted(sources, key=lambda source: (source.monitor_of or source.name) not in defaults)


def _text(value: bytes | None) -> str:
    return (value or b"").decode(errors="replace")
