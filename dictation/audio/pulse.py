"""The sources of PulseAudio, or of PipeWire in its guise. Importing this needs libpulse."""

import threading
from contextlib import suppress
from typing import Any

import pulsectl
from pulsectl import _pulsectl as libpulse


class _Source(pulsectl.PulseSourceInfo):  # type: ignore[misc]
    def _init_from_struct(self, struct: Any) -> None:
        # pulsectl's own `sample_spec` points into memory that is freed after this callback.
        self.rate = struct.sample_spec.rate


class _Pulse(pulsectl.Pulse):  # type: ignore[misc]
    source_list = pulsectl.Pulse._pulse_get_list(
        libpulse.PA_SOURCE_INFO_CB_T, libpulse.pa.context_get_source_info_list, _Source
    )


def list_sources() -> list[Any] | None:
    """Of the microphones and of the monitors, the default is first. None if no server answers."""
    try:
        with _Pulse("Dictation") as pulse:
            server = pulse.server_info()
            return sorted(
                pulse.source_list(),
                key=lambda source: (
                    not source.monitor_of_sink_name and source.name != server.default_source_name,
                    source.monitor_of_sink_name != server.default_sink_name,
                ),
            )
    except pulsectl.PulseError:
        return None


def watch_for_removal(name: str, removed: threading.Event, closing: threading.Event) -> None:
    """Runs until either event is set. When a source goes, the server quietly gives us another."""

    def on_event(event: Any) -> None:
        if event.t == "remove" and event.index == index:
            removed.set()
            raise pulsectl.PulseLoopStop

    with suppress(pulsectl.PulseError, pulsectl.PulseDisconnected), _Pulse("Dictation") as pulse:
        pulse.event_mask_set("source")
        index = next((source.index for source in pulse.source_list() if source.name == name), None)
        if index is None:
            removed.set()
        pulse.event_callback_set(on_event)
        while not (removed.is_set() or closing.is_set()):
            pulse.event_listen(timeout=1)
