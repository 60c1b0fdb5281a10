"""A connection to the server. Failures are OSError, and a frozen server gives TimeoutError."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, NamedTuple

from dictation.audio.pulse.binding import OnServer, OnSource, SourceInfo, libpulse

# Each kind of state counts up to this one, and any after it is an end.
_CONTEXT_READY, _OPERATION_DONE = 4, 1
_NO_AUTOSPAWN = 0x1
_PATIENCE_S = 1.5


class PulseSource(NamedTuple):
    name: str
    description: str
    rate: int
    channels: int
    is_muted: bool
    monitor_of: str


class Connection:
    """One thread uses it."""

    def __init__(self) -> None:
        self.pa = pa = libpulse()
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

    def wait_for(
        self, state: Callable[[], int], ready: int, patience_s: float = _PATIENCE_S
    ) -> None:
        gives_up_at = time.monotonic() + patience_s
        while state() < ready:
            if not self.turn(0.05) and time.monotonic() > gives_up_at:
                raise TimeoutError("the sound server does not answer")
        self.check(state() == ready)

    def sources(self, patience_s: float = _PATIENCE_S) -> list[PulseSource]:
        """Of the microphones and of the monitors, the default is first."""
        sources: list[PulseSource] = []
        defaults: list[str] = []

        def on_server(_context: int, server: Any, _data: None) -> None:
            if server:
                info = server.contents
                defaults.extend(map(_text, (info.default_source_name, info.default_sink_name)))

        def on_source(_context: int, source: Any, _is_last: int, _data: None) -> None:
            if source:
                sources.append(_source_of(source.contents))

        self._ask(self.pa.pa_context_get_server_info, OnServer(on_server), patience_s)
        self._ask(self.pa.pa_context_get_source_info_list, OnSource(on_source), patience_s)
        return sorted(sources, key=lambda each: (each.monitor_of or each.name) not in defaults)

    def check(self, went_well: bool) -> None:
        if not went_well:
            raise OSError(_text(self.pa.pa_strerror(self.pa.pa_context_errno(self.context))))

    def _ask(self, request: Any, on_answer: object, patience_s: float) -> None:
        pa, operation = self.pa, request(self.context, on_answer, None)
        self.check(bool(operation))
        try:
            self.wait_for(lambda: pa.pa_operation_get_state(operation), _OPERATION_DONE, patience_s)
        finally:
            pa.pa_operation_cancel(operation)  # a late answer would call what has been freed
            pa.pa_operation_unref(operation)


def _source_of(info: SourceInfo) -> PulseSource:
    return PulseSource(
        name=_text(info.name),
        description=_text(info.description),
        rate=info.sample_spec.rate,
        channels=info.sample_spec.channels,
        is_muted=bool(info.mute),
        monitor_of=_text(info.monitor_of_sink_name),
    )


def _text(value: bytes | None) -> str:
    return (value or b"").decode(errors="replace")
