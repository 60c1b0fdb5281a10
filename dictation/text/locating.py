"""Works out which part of a field a command means, and what it would put there."""

import re
from collections.abc import Sequence
from dataclasses import replace

from dictation.errors import DictationError
from dictation.text.commanding import Command, Named, Phrase, Verbatim
from dictation.text.commands import Action
from dictation.text.edit import Span
from dictation.text.field import Field
from dictation.text.finding import find, nearest_first
from dictation.text.fitting import Place, fit
from dictation.text.polishing import polish
from dictation.text.readings import bare_words
from dictation.text.revising import span_of, units_of
from dictation.text.sentences import opens_sentence
from dictation.text.style import Style
from dictation.text.tokens import Token, as_text


def locate(command: Command, field: Field, style: Style) -> tuple[Named, Span] | None:
    """The match nearest before the caret, or else after it."""
    for named in command.targets:
        places = nearest_first(
            find(wordings(named.words, style), field.text, style), span_of(field)[1]
        )
        ends = find(wordings(named.last, style), field.text, style) if places and named.last else []
        for start, end in places:
            last = next((last for first, last in ends if first >= end), 0) if named.last else end
            if last:
                return named, (start, last)
    return None


def wordings(words: Sequence[Token], style: Style) -> list[str]:
    """As they were said, and as dictation would have written them."""
    bare = _bare(words)
    return list(dict.fromkeys([as_text(bare), as_text(polish(bare, style))]))


def units_meant(command: Command, field: Field, language: str) -> Span:
    """Those of "the last three words", "the next sentence" or "this paragraph"."""
    (start, end), spans = span_of(field), units_of(field.text, command.unit, language)
    if command.unit == "word" and command.action in (Action.SELECT, Action.MOVE):
        spans = bare_words(field.text)
    if not command.direction or command.action is Action.GO_TO:
        meant = [span for span in spans if span[0] <= start][-1:] or spans[:1]
    elif command.direction in ("back", "up"):
        meant = [(a, min(b, start)) for a, b in spans if a < start][-command.count :]
    elif command.action is Action.MOVE:
        meant = [(a, b) for a, b in spans if b > end][: command.count]
    else:
        meant = [(a, b) for a, b in spans if a >= end and b > end][: command.count]
    if not meant:
        side = {"back": "before", "up": "before", "": "at"}.get(command.direction, "after")
        raise DictationError(
            f"No text is known {side} the cursor, so nothing is changed.",
            "Keys still work, such as “press backspace”.",
        )
    return meant[0][0], meant[-1][1]


def in_place_of(new: Phrase | Verbatim, text: str, span: Span, style: Style) -> str:
    """With the capital that its place asks for."""
    old = text[slice(*span)]
    if isinstance(new, Verbatim):
        written, keeps_capital = new.text, new.is_spelt
    else:
        said = Phrase(polish(new.pieces, style))
        written, keeps_capital = fit(said, Place(), replace(style, prose=True)).before, False
    if keeps_capital and old.isupper() and len(old) > 1:
        return written.upper()
    if old[:1].isupper() and (keeps_capital or opens_sentence(text, span[0], style.language)):
        return written[:1].upper() + written[1:]
    return written


def recased(action: Action, text: str) -> str:
    if action is Action.CAPITALISE:
        words = text.lower() if text.isupper() else text
        return re.sub(r"(?<![\w'’.@])[^\W\d]", lambda letter: letter[0].upper(), words)
    return text.upper() if action is Action.ALL_CAPS else text.lower()


def _bare(words: Sequence[Token]) -> list[Token]:
    first, *rest = words
    bare = [replace(first, opening=""), *rest]
    return [*bare[:-1], replace(bare[-1], closing="")]
