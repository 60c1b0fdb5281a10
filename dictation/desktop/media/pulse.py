"""The volumes of programs on PulseAudio or PipeWire."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pulsectl

from dictation.desktop.media.volumes import Levels, Stream

# Alerts are over at once, and a screen reader or a call must stay audible.
_SPARED_ROLES = ("event", "notification", "a11y", "accessibility", "phone", "communication")
_NO_CLIENT = 2**32 - 1
_PATIENCE_S = 5


class PulseMixer:
    factor = 0.562  # the scale is cubic
    step = 0.004

    def __init__(self, own_process: int) -> None:
        self._own_process = str(own_process)
        self._server: Any = None

    def streams(self) -> list[Stream]:
        with self._connected() as server:
            return [
                Stream(str(each.index), _group(each.proplist), tuple(each.volume.values))
                for each in server.sink_input_list()
                if self._is_media(each)
            ]

    def set_levels(self, stream: Stream, levels: Levels) -> None:
        with self._connected() as server, suppress(pulsectl.PulseOperationFailed):
            server.sink_input_volume_set(int(stream.id), pulsectl.PulseVolumeInfo(list(levels)))

    def is_captioned(self) -> bool:
        with self._connected() as server:
            monitors = {each.index for each in server.source_list() if each.monitor_of_sink_name}
            return any(
                each.source in monitors and each.proplist.get("application.name") == "Dictation"
                for each in server.source_output_list()
            )

    def close(self) -> None:
        if self._server:
            self._server.close()
            self._server = None

    def _is_media(self, stream: Any) -> bool:
        """An equaliser or a loopback only passes on sound, which would be turned down twice."""
        about = stream.proplist
        return (
            bool(stream.volume.values)
            and stream.client != _NO_CLIENT
            and "node.link-group" not in about
            and about.get("media.role", "").lower() not in _SPARED_ROLES
            and about.get("application.process.id") != self._own_process
        )

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        try:
            if self._server is None:
                self._server = pulsectl.Pulse("Dictation volumes", connect=False)
                self._server.connect(timeout=_PATIENCE_S)
            yield self._server
        except (pulsectl.PulseError, pulsectl.PulseDisconnected) as error:
            self.close()
            raise OSError("the sound server does not answer") from error


def _group(about: dict[str, str]) -> str:
    names = ("media.role", "application.id", "application.name", "media.name")
    return next((about[name] for name in names if name in about), "")
