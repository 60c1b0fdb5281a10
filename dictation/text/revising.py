"""Changes to the text of a field, wherever its caret is. Spans count from the start of the text."""

import re
from itertools import pairwise

from wcwidth import iter_graphemes

from dictation.letters import is_unspaced
from dictation.text.edit import Edit, Span
from dictation.text.field import Field, shared_start
from dictation.text.sentences import STOPS, ends_sentence, opens_sentence, sentence_starts
from dictation.text.spacing import gap

_UNITS = {
    "word": re.compile(r"\S+(?:[ \xa0\u202f][?!;:»])?"),
    "line": re.compile(r"(?m)^.*$"),
    "paragraph": re.compile(r"(?m)^.*\S.*$"),
    "document": re.compile(r"(?s)\A.*"),
}
_PAUSES = ",;:"
_MARKS = re.compile(rf"[ \xa0\u202f]?[{STOPS}{_PAUSES}…]+")
_PAIRS = ("()", "[]", "“”", "„“", '""')


def span_of(field: Field) -> Span:
    """That of its selection, or its caret."""
    return len(field.before), len(field.before) + len(field.selected)


def selecting(text: str, span: Span) -> Field:
    return Field(text[: span[0]], text[slice(*span)], text[span[1] :])


def units_of(text: str, unit: str, language: str) -> list[Span]:
    if unit == "character":
        starts = [0]
        for letter in iter_graphemes(text):
            starts.append(starts[-1] + len(letter))
        return list(pairwise(starts))
    if unit == "sentence":
        sentences = pairwise([*sentence_starts(text, language), len(text)])
        return [(a, a + len(bare)) for a, b in sentences if (bare := text[a:b].rstrip())]
    spans = [found.span() for found in _UNITS[unit].finditer(text)]
    if unit != "word" or text.isascii():
        return spans
    # In a script without spaces, each letter counts as a word.
    cuts = ([at for at in range(a + 1, b) if _is_unspaced_letter(text[at])] for a, b in spans)
    return [
        each for (a, b), own in zip(spans, cuts, strict=True) for each in pairwise([a, *own, b])
    ]


def _is_unspaced_letter(character: str) -> bool:
    return character.isalpha() and is_unspaced(character)


def replaced(field: Field, span: Span, new: str) -> Field:
    """The caret keeps its place in the text, and nothing stays selected."""
    (start, end), caret = span, span_of(field)[1]
    if caret > start:
        caret = max(caret, end) + len(new) - (end - start)
    return selecting(field.text[:start] + new + field.text[end:], (caret, caret))


def deleted(field: Field, span: Span, language: str) -> Field:
    """With the spaces, marks and capital that the words would leave behind mended."""
    text, (start, end) = field.text, span
    gone, opens = text[start:end], opens_sentence(text, start, language)
    if gone and text[start - 1 : start] in ("", "\n") and text.startswith("\n", end):
        end += 2 if text.startswith("\n\n", end) and text[:start][-2:] in ("", "\n\n") else 1
        return replaced(field, (start, end), "")
    if text[start - 1 : start] + text[end : end + 1] in _PAIRS:
        start, end = start - 1, end + 1
    if marks := _MARKS.match(text, end):
        if opens:
            end, gone = marks.end(), gone + marks[0]
        elif (left := text[:start].rstrip(" ")).endswith(tuple(_PAUSES)):
            start = len(left[:-1].rstrip("\xa0\u202f"))
    left, right = text[:start].rstrip(" "), text[end:].lstrip(" ")
    if not left or left.endswith("\n"):
        left, joint = text[:start], ""  # an indent stays
    elif _MARKS.match(right) or right.startswith(tuple(")]”")) or left.endswith(tuple("([„¿¡")):
        joint = ""
    else:
        joint = gap(left, right) if len(left) + len(right) < len(text) - (end - start) else ""
    new = replaced(field, (len(left), len(text) - len(right)), joint)
    if len(left) < span_of(field)[1] <= end and not new.before.endswith("\n"):
        new = selecting(new.text, (len(left), len(left)))
    next_word = re.match(r"[^\W\d_]+(?![\w@/]|\.\w)", right)
    had_capital = gone.lstrip('¿¡“„«"( ')[:1].isupper() and not ends_sentence(gone)
    if opens and had_capital and next_word and next_word[0].islower():
        at = len(left) + len(joint)
        new = replaced(new, (at, at + 1), right[0].upper())
    return new


def edit_between(old: Field, new: Field, *, can_select: bool) -> Edit | None:
    """Without `can_select`, the rest of the line is typed again. None if that would not do."""
    caret = len(old.before)
    if old.text == new.text:
        start, end = span_of(new)
        return Edit(select=(start - caret, end - caret))
    start = shared_start(old.text, new.text)
    kept = shared_start(old.text[start:][::-1], new.text[start:][::-1])
    if old.after == new.after and not (old.selected or new.selected):
        same = shared_start(old.before, new.before)
        edit = Edit(erase=old.before[same:], write=new.before[same:])
        if not can_select:
            return None if "\n" in edit.erase else edit
        if not any(map(str.isalnum, old.text[len(old.text) - kept : caret])):
            return edit
    if not can_select:
        return None
    # Whole words are written, so that no letter is parted from its accent.
    while start and not old.text[start - 1].isspace():
        start -= 1
    while kept and not (old.text[-kept].isspace() or old.text[: -kept or None][-1:].isspace()):
        kept -= 1
    end, written_end = len(old.text) - kept, len(new.text) - kept
    first, last = (at - written_end for at in span_of(new))
    return Edit(
        select=(start - caret, end - caret),
        erase=old.text[start:end],
        write=new.text[start:written_end],
        then_select=(first, last) if first or last else None,
    )
