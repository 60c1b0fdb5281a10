"""Drops what the speaker took back: "on Tuesday, no wait, Wednesday".

A correction has a cue and a repair. The cue earns points for being unmistakable, and the words
before it for resembling the repair. With too few points together, nothing is dropped. So a match
of 0 points needs a sure cue, and one of 3 only a hesitation.
"""

from collections.abc import Sequence
from dataclasses import replace

from dictation.text.language import Language
from dictation.text.polishing.corrections.case import Case, same
from dictation.text.polishing.corrections.cues import SURE, Cue, cue_at
from dictation.text.polishing.corrections.replacements import replacements
from dictation.text.polishing.corrections.restarts import restarts
from dictation.text.polishing.fillers import in_place_of
from dictation.text.tokens import Token


def without_retracted(words: Sequence[Token], language: Language) -> list[Token]:
    kept: list[Token] = []
    index = 0
    while index < len(words):
        cue = cue_at(words, index, kept, language) if kept else None
        start = _retracted_from(Case(kept, words, cue, language)) if cue else None
        if cue is None or start is None:
            kept.append(words[index])
            index += 1
        else:
            kept[start:] = [_first_of_repair(kept, start, words, cue, language)]
            index = cue.end + 1
    return kept


def retracted_before(
    kept: Sequence[Token], words: Sequence[Token], repair: int, language: Language
) -> int | None:
    """Where in `kept` the words begin that those from `repair` on plainly stand in for."""
    if repair == len(words) or words[repair - 1].ends_sentence:
        return None
    return _retracted_from(Case(kept, words, Cue(repair, points=2), language))


def _retracted_from(case: Case) -> int | None:
    """Of two matches that are as good, the one that drops less is taken."""
    points, start = max([*restarts(case), *replacements(case)], default=(-SURE, 0))
    return case.offset + start if points + case.cue.points >= SURE else None


def _first_of_repair(
    kept: Sequence[Token], start: int, words: Sequence[Token], cue: Cue, language: Language
) -> Token:
    old, new = kept[start], words[cue.end]
    if not start or kept[start - 1].ends_sentence:
        return in_place_of(old, new)
    if same(old, new) and not new.is_fixed:
        new = replace(new, text=old.text)
    elif words[cue.end - 1].ends_sentence and language.is_usually_small(new.text):
        new = new.lowered()
    return replace(new, opening=old.opening or new.opening)
