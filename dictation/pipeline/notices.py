"""Warnings, with what the app needs to know of them. To the API they are plain events."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from dictation.pipeline.events import Event
from dictation.transcript import SAMPLE_RATE, Segment, Word

_MARK_SHOWS_S = 2.0


class Trouble(Enum):
    NO_SIGNAL = auto()
    """There has been nothing but zeros."""
    FELL_SILENT = auto()
    """Zeros after sound: a mute switch, or only a noise gate between two sentences."""
    NO_INPUT = auto()
    LAGGING = auto()
    NO_PARTIALS = auto()
    """The model failed on an unfinished utterance."""
    MISSED = auto()
    """Speech was heard, but not recognised."""


@dataclass(frozen=True, kw_only=True)
class Notice(Event):
    type: Literal["warning"] = "warning"
    trouble: Trouble
    is_over: bool = False
    """If so, it lasted from `start` to `end`."""

    @property
    def is_lag(self) -> bool:
        return self.trouble is Trouble.LAGGING and not self.is_over

    @property
    def mark(self) -> Segment | None:
        """What stands for the gap in the text, if there is one."""
        if not self.is_over or self.trouble not in (Trouble.NO_INPUT, Trouble.MISSED):
            return None
        lack = "without sound" if self.trouble is Trouble.NO_INPUT else "not recognised"
        text = f"[{duration(self.end - self.start)} {lack}]"
        start, end = self.start, min(self.end, self.start + _MARK_SHOWS_S)
        words = tuple(Word(text=word, start=start, end=end, confidence=1) for word in text.split())
        return Segment(text=text, start=start, end=end, language="", words=words)


def begun(trouble: Trouble, text: str, at: int) -> Notice:
    return Notice(trouble=trouble, text=text, start=_seconds(at), end=_seconds(at))


def over(trouble: Trouble, text: str, start: int, end: int) -> Notice:
    """`text` has {} where the length of time belongs."""
    text = text.replace("{}", duration((end - start) / SAMPLE_RATE), 1)
    return Notice(
        trouble=trouble, text=text, start=_seconds(start), end=_seconds(end), is_over=True
    )


def duration(seconds: float) -> str:
    return f"{max(seconds, 1):.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"


def _seconds(samples: int) -> float:
    return round(samples / SAMPLE_RATE, 3)
