"""What each system's way of reading the caret has in common."""

import re
from typing import Protocol

from dictation.caret import MOST_CHARACTERS, Caret


class CaretSource(Protocol):
    """One thread makes, reads and closes it. A `DictationError` means that it is of no more use."""

    @property
    def password_had_focus(self) -> bool:
        """Any thread may ask. It is what is known without asking the app."""

    def read(self) -> Caret | None:
        """None unless the focus is in text that can be edited, and not in a terminal.

        It may raise TimeoutError.
        """

    def close(self) -> None: ...


def stretches(start: int, end: int, length: int) -> list[tuple[int, int]]:
    """What to read of a text that is selected from `start` to `end`, in `Caret`'s order."""
    return [
        (max(0, start - MOST_CHARACTERS), start),
        (end, max(end, min(length, end + MOST_CHARACTERS))),
        (start, min(end, start + MOST_CHARACTERS)),
    ]


def caret_of(before: str, after: str, selected: str) -> Caret:
    """With a line feed for each kind of line break that apps use."""
    before, after, selected = map(_with_line_feeds, (before, after, selected))
    return Caret(before[-MOST_CHARACTERS:], after[:MOST_CHARACTERS], selected[:MOST_CHARACTERS])


def _with_line_feeds(text: str) -> str:
    return re.sub("\r\n?|[\v\u2028\u2029]", "\n", text)
