"""The volumes of programs in Windows' mixer, for the default speaker."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from comtypes import COMError
from pycaw.utils import AudioUtilities

from dictation.desktop.media.volumes import Levels, Stream

_SYSTEM_SOUNDS = 0


class WindowsMixer:
    factor = 0.178
    step = 0.001

    def __init__(self, own_process: int) -> None:
        self._spared = (own_process, _SYSTEM_SOUNDS)

    def streams(self) -> list[Stream]:
        with _sessions() as sessions:
            return [
                Stream(
                    each.InstanceIdentifier,
                    each.Identifier,
                    (each.SimpleAudioVolume.GetMasterVolume(),),
                )
                for each in sessions
                if each.ProcessId not in self._spared
            ]

    def set_levels(self, stream: Stream, levels: Levels) -> None:
        with _sessions() as sessions:
            for each in sessions:
                if each.InstanceIdentifier == stream.id:
                    each.SimpleAudioVolume.SetMasterVolume(levels[0], None)

    def is_captioned(self) -> bool:
        return False  # Windows does not tell who listens to the speakers

    def close(self) -> None:
        pass


@contextmanager
def _sessions() -> Iterator[list[Any]]:
    try:
        yield AudioUtilities.GetAllSessions()
    except COMError as error:
        raise OSError("Windows' mixer does not answer") from error
