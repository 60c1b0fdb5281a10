"""Finds the words with which a speaker takes something back: "no wait", "sorry", "I mean"."""

from collections.abc import Sequence
from dataclasses import dataclass

from dictation.text.language import Language
from dictation.text.polishing.fillers import is_filler
from dictation.text.tokens import Token

SURE = 3

_POINTS = {"sure": SURE, "sure_alone": SURE, "clear": 2, "plain": 1, "alone": 1, "weak": 0}
_MOST_WORDS = 10
_MOST_DENIED_WORDS = 4


@dataclass(frozen=True)
class Cue:
    start: int
    end: int
    points: int
    """Up to SURE. A mere hesitation has 0, and "or" by itself less."""
    has_cue_word: bool = True
    """It is more than fillers and padding."""
    is_half_set_off: bool = False
    """It is one word with a pause before it and none after, as in "Pepsi, no Coke"."""
    pauses: tuple[bool, bool] = (False, False)
    """Before it and after it."""
    is_unmistakable: bool = False
    """It has a phrase that is seldom anything else, such as "no wait", between two pauses."""


def cue_at(
    words: Sequence[Token], start: int, kept: Sequence[Token], language: Language
) -> Cue | None:
    """It may be several in a row, with fillers and padding: "or no, uh, make that"."""
    kinds: list[str] = []
    end = start
    while end < min(len(words), start + _MOST_WORDS):
        after, kind = _part_at(words, end, language)
        if kind == "denial":
            after = _end_of_denial(words, after, kept) if kinds else 0
        if not (kind and after):
            break
        kinds.append(kind)
        end = after
    if len(kinds) > 1 and kinds[-1] == "alone" and not words[end - 1].closing:
        kinds, end = kinds[:-1], end - 1  # it negates the next word
    if end == len(words) or not kinds:
        return None
    before = kept[-1]
    if set(kinds).isdisjoint(_POINTS):
        return None if before.ends_sentence else Cue(start, end, int("filler" in kinds) - 1, False)
    negations = language.grammar.negations
    is_negated = any(word.key in negations for word in kept[-_MOST_WORDS:])
    if is_negated and set(kinds) & set(_POINTS) == {"weak"}:
        return None  # "Not on Monday, instead, on Tuesday"
    pauses = (before.pauses_before(words[start]), words[end - 1].pauses_before(words[end]))
    if len(kinds) > 1:
        best = max(_POINTS.get(kind, 0) for kind in kinds)
        points = min(best + len(kinds) - 1 + all(pauses), SURE)
    else:
        points = _points_alone(kinds[0], pauses)
    if before.ends_sentence and "sure" not in kinds:  # "Is it Tuesday? No, Wednesday."
        points -= 1 if before.closing == "." else SURE + 1
    return Cue(
        start,
        end,
        points,
        is_half_set_off=end == start + 1 and pauses == (True, False),
        pauses=pauses,
        is_unmistakable=not {"sure", "sure_alone"}.isdisjoint(kinds) and all(pauses),
    )


def _points_alone(kind: str, pauses: tuple[bool, bool]) -> int:
    """For a cue of one phrase, with or without a pause before it and after it."""
    if kind == "sure":
        return SURE
    if kind == "sure_alone":
        return SURE if all(pauses) else int(pauses[0])
    if all(pauses):
        return min(_POINTS[kind] + 1, SURE - 1)
    if kind == "alone":
        return -SURE
    ends_clause = kind == "plain" and pauses == (False, True)  # "three said no, two said yes"
    return -1 if ends_clause else _POINTS[kind]


def _part_at(words: Sequence[Token], start: int, language: Language) -> tuple[int, str]:
    for end, kind in language.corrections.cues.at(words, start):
        if kind != "none":
            return end, kind
        if not any(word.closing for word in words[start : end - 1]):
            return end, ""
    return start + 1, "filler" if is_filler(words, start, language) else ""


def _end_of_denial(words: Sequence[Token], start: int, kept: Sequence[Token]) -> int:
    """For "Tuesday, no, not Tuesday, Wednesday". 0 if the last words are not said again here."""
    for length in range(min(len(kept), _MOST_DENIED_WORDS), 0, -1):
        if [word.key for word in words[start : start + length]] == [w.key for w in kept[-length:]]:
            return start + length
    return 0
