"""A model of a text field: what an edit does to its text and its selection."""

import unicodedata
from dataclasses import dataclass, replace
from itertools import accumulate

from rapidfuzz.distance import Prefix
from wcwidth import iter_graphemes, iter_graphemes_reverse

from dictation.caret import Caret
from dictation.chord import BACKSPACE, DELETE, ENTER, SPACE, TAB, Chord
from dictation.errors import DictationError
from dictation.text.edit import Edit, Span

_TYPED_BY = {ENTER: "\n", TAB: "\t", SPACE: " "}
_COMPARED_CHARACTERS = 40  # every app that shows its text gives at least this many
# GTK erases a letter of these scripts whole. In others it takes the accent off first.
_ERASED_WHOLE = ("LATIN", "CYRILLIC", "GREEK", "HIRAGANA", "KATAKANA", "HANGUL")


@dataclass(frozen=True)
class Field:
    """Either side may hold only the text nearest to the caret."""

    before: str = ""
    selected: str = ""
    after: str = ""

    @classmethod
    def at(cls, caret: Caret) -> "Field":
        return cls(caret.before, caret.selected, caret.after)

    @property
    def text(self) -> str:
        return self.before + self.selected + self.after

    @property
    def caret(self) -> Caret:
        return Caret(self.before, self.after, self.selected)

    def __str__(self) -> str:
        return f"{self.before}⟦{self.selected}⟧{self.after}"

    def apply(self, edit: Edit) -> "Field":
        """Raises `DictationError` if the edit was made for another text."""
        field = self.select(edit.select) if edit.select else self
        field = field._erase(edit.erase) if edit.erase else field
        field = field._write(edit.write) if edit.write else field
        field = field.select(edit.then_select) if edit.then_select else field
        for key in edit.keys:
            field = field._press(key)
        return field

    def select(self, span: Span) -> "Field":
        text, (start, end) = self.text, (len(self.before) + offset for offset in span)
        if not 0 <= start <= end <= len(text):
            raise text_changed()
        return Field(text[:start], text[start:end], text[end:])

    def matches(self, caret: Caret) -> bool:
        """Whether an app that reports `caret` shows this. Some report only the caret's line."""
        ours, theirs = (Field(*map(_with_plain_spaces, _parts(each))) for each in (self, caret))
        a, b = (each.before[-_COMPARED_CHARACTERS:] for each in (ours, theirs))
        after = {each.after.partition("\n")[0][:_COMPARED_CHARACTERS] for each in (ours, theirs)}
        ends_alike = a == b or a.endswith("\n" + b) or b.endswith("\n" + a)
        return ends_alike and len(after) == 1 and ours.selected == theirs.selected

    def _erase(self, text: str) -> "Field":
        text = _with_plain_spaces(text)
        if self.selected:
            if _with_plain_spaces(self.selected) == text:
                return replace(self, selected="")
        elif _with_plain_spaces(self.before[-len(text) :]) == text:
            return replace(self, before=self.before[: -len(text)])
        raise text_changed()

    def _write(self, text: str) -> "Field":
        return Field(self.before + text, "", self.after)

    def _press(self, key: Chord) -> "Field":
        """What other keys do is up to the app."""
        if key in _TYPED_BY:
            return self._write(_TYPED_BY[key])
        if key in (BACKSPACE, DELETE) and self.selected:
            return replace(self, selected="")
        if key == BACKSPACE:
            last = next(iter_graphemes_reverse(self.before), "")
            return replace(self, before=self.before.removesuffix(last))
        if key == DELETE:
            first = next(iter_graphemes(self.after), "")
            return replace(self, after=self.after.removeprefix(first))
        return self


def shared_start(old: str, new: str) -> int:
    """How many characters begin both texts, without cutting an accent or an emoji in two."""
    same = Prefix.similarity(old, new)
    while not all(_is_boundary(text, same) for text in (old, new)):
        same -= 1
    return same


def erases_by_character(text: str) -> bool:
    """Whether every app takes one Backspace for each character of `text`.

    For a letter with a separate accent, or an emoji in several parts, some take one in all.
    """
    return all(map(_is_plain, iter_graphemes("a" + text)))  # a first mark joins what is before it


def text_changed() -> DictationError:
    return DictationError(
        "The text at the caret has changed, so it is left as it is.", "Say it again."
    )


def _is_plain(cluster: str) -> bool:
    if len(cluster) > 1:
        return False
    has_accent = not unicodedata.is_normalized("NFD", cluster)
    return not has_accent or unicodedata.name(cluster, "").startswith(_ERASED_WHOLE)


def _is_boundary(text: str, at: int) -> bool:
    # What follows a space is split the same way, whatever came before it.
    start = max(text.rfind(" ", 0, at), text.rfind("\n", 0, at), 0)
    return at in accumulate(map(len, iter_graphemes(text, start, at + 1)), initial=start)


def _parts(field: Field | Caret) -> tuple[str, str, str]:
    return field.before, field.selected, field.after


def _with_plain_spaces(text: str) -> str:
    """Browsers and Qt swap the two kinds of space as they please."""
    return text.replace("\xa0", " ")
