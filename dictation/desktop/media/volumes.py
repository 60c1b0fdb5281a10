"""Works out which volumes to turn down, and which to put back."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

Levels = tuple[float, ...]
"""One for each channel; 1 is full."""


@dataclass(frozen=True)
class Stream:
    id: str
    group: str
    """The name under which the system remembers its volume, for the program's next stream."""
    levels: Levels


@dataclass(frozen=True)
class Lowered:
    stream: Stream
    """As it was before."""
    levels: Levels


class Mixer(Protocol):
    """Failures raise OSError."""

    factor: float
    """On this system's scale, it takes off about 15 dB."""
    step: float
    """How far a level may be from the one that was set."""

    def streams(self) -> list[Stream]:
        """Those that may be turned down."""

    def set_levels(self, stream: Stream, levels: Levels) -> None:
        """Nothing happens if the stream has ended."""

    def is_captioned(self) -> bool:
        """Whether Dictation is listening to the speakers, in any process."""

    def close(self) -> None:
        """It opens again when it is used."""


def system_mixer(own_process: int) -> Mixer:
    """The sounds of `own_process` are left alone, where they can be told apart."""
    if sys.platform == "win32":
        from dictation.desktop.media.windows import WindowsMixer

        return WindowsMixer(own_process)
    if sys.platform == "darwin":
        from dictation.desktop.media.macos import MacMixer

        return MacMixer()
    from dictation.desktop.media.pulse import PulseMixer

    return PulseMixer(own_process)


def plan_lowering(mixer: Mixer) -> list[Lowered]:
    return [
        Lowered(stream, tuple(level * mixer.factor for level in stream.levels))
        for stream in mixer.streams()
    ]


def put_back(mixer: Mixer, lowered: Sequence[Lowered]) -> list[Lowered]:
    """Raise the streams that are still as we left them. Gives those whose program plays nothing.

    The system starts such a program's next stream at the lowered volume, so they are tried again.
    """
    streams = mixer.streams()
    for stream in streams:
        of_group = [each for each in lowered if each.stream.group == stream.group]
        own = [each for each in of_group if each.stream.id == stream.id]
        for each in own or of_group:
            if abs(max(each.levels) - max(stream.levels)) <= mixer.step:
                before = each.stream.levels
                if len(before) != len(stream.levels):
                    before = (max(before),) * len(stream.levels)
                mixer.set_levels(stream, before)
                break
    present = {stream.group for stream in streams}
    return [each for each in lowered if each.stream.group not in present]
