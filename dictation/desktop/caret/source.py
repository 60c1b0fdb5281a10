"""What each system's accessibility interface has in common."""

import re
from typing import Protocol

from dictation.caret import MOST_CHARACTERS, MOST_IN_A_FIELD, Caret
from dictation.desktop.protocols import Focus
from dictation.text.edit import Span

OBJECT = "\N{OBJECT REPLACEMENT CHARACTER}"
"""Stands in an app's text for a picture, and in a browser's also for a link or a paragraph."""
WEB_TERMINAL = "xterm-helper-textarea"
"""The class of the hidden field in xterm.js, the terminal of VS Code and other web apps."""

# Firefox pads each emoji, to keep offsets in UTF-16.
_PADDING = "\N{ZERO WIDTH NO-BREAK SPACE}"
_LINE_BREAK = re.compile("\r\n?|[\v\u2028\u2029]")
_CHARACTER = re.compile(f"{_PADDING}*(?:\r\n|[^{_PADDING}]){_PADDING}*")


class CaretSource(Protocol):
    """One thread makes, calls and closes it. A `DictationError` means that it is of no more use.

    Its methods may raise TimeoutError. Its properties ask no app, and any thread may read them.
    """

    @property
    def password_had_focus(self) -> bool: ...

    @property
    def active_window(self) -> Focus | None:
        """Only needed where the desktop does not tell."""

    def read(self, whole: bool = False) -> Caret | None:
        """None unless the focus is in text that can be edited, and not in a terminal."""

    def select(self, span: Span) -> None:
        """An app may ignore this, so read the field afterwards."""

    def in_terminal(self) -> bool: ...

    def close(self) -> None: ...


def most_characters(whole: bool) -> int:
    return MOST_IN_A_FIELD if whole else MOST_CHARACTERS


def stretches(start: int, end: int, length: int, most: int) -> list[tuple[int, int]]:
    """What to read before, of and after a selection from `start` to `end`."""
    return [
        (max(0, start - most), start),
        (start, min(end, start + most)),
        (end, max(end, min(length, end + most))),
    ]


def caret_of(before: str, selected: str, after: str, most: int, *, is_cut: bool) -> Caret:
    """From an app's own text. `is_cut` says that more is selected."""
    before, selected, after = map(plain_text, (before, selected, after))
    is_cut = is_cut or len(selected) > most or OBJECT in selected
    return Caret(before[-most:], after[:most], selected[:most], is_selection_cut=is_cut)


def plain_text(text: str) -> str:
    """With a line feed for each kind of line break that apps use."""
    return _LINE_BREAK.sub("\n", text.replace(_PADDING, ""))


def indexes_of(span: Span, before: str, text: str) -> Span | None:
    """Where `span` is in an app's own `text`, which begins with `before`. None if outside it."""
    indexes = [0, *(each.end() for each in _CHARACTER.finditer(text))]
    start, end = (len(plain_text(before)) + offset for offset in span)
    return (indexes[start], indexes[end]) if 0 <= start <= end < len(indexes) else None


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
