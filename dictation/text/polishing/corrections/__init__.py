"""Drops what the speaker took back: "on Tuesday, no wait, Wednesday".

A correction has a cue and a repair. The cue earns points for being unmistakable, and the words
before it for resembling the repair. With too few points together, nothing is proposed. So a match
of 0 points needs a sure cue, and one of 3 only a hesitation.

The judge cannot tell a correction from other good language, so `is_literal` rules that out first.
It can tell when an edit leaves bad language, and how far back a correction reaches.
"""

from collections.abc import Sequence
from dataclasses import replace

from dictation.text.language import Language
from dictation.text.polishing.corrections import kinds
from dictation.text.polishing.corrections.context import Context, Retraction, same
from dictation.text.polishing.corrections.cues import SURE, Cue, cue_at
from dictation.text.polishing.corrections.literal import is_literal
from dictation.text.polishing.corrections.proposing import proposal_for
from dictation.text.polishing.corrections.replacements import earlier_values, replacements
from dictation.text.polishing.corrections.restarts import restarts
from dictation.text.polishing.fillers import begins_sentence, in_place_of
from dictation.text.proposals import Decider
from dictation.text.tokens import Token

_MOST_UNMATCHED_WORDS = 12


def without_retracted(heard: Sequence[Token], decider: Decider) -> list[Token]:
    words, kept, index = list(heard), list[Token](), 0
    while index < len(words):
        cue = cue_at(words, index, kept, decider.language) if kept else None
        context = Context(kept, words, cue, decider.language) if cue else None
        if not (context and (retraction := _chosen(context, decider))):
            kept.append(words[index])
            index += 1
            continue
        if retraction.end == len(context.said):
            _mend_marks(words, context, retraction)
            start, index = context.offset + retraction.start, context.cue.end + 1
            kept[start:] = [_first_of_repair(kept, start, words, context)]
        else:
            kept[context.offset :] = context.repaired_in_place(retraction)
            index = context.rest_end
    return kept


def retracted_before(
    kept: Sequence[Token], words: Sequence[Token], repair: int, language: Language
) -> int | None:
    """Where in `kept` the words begin that those from `repair` on plainly stand in for."""
    if repair == len(words) or words[repair - 1].ends_sentence:
        return None
    context = Context(kept, words, Cue(repair, repair, points=2), language)
    points, start = max([*restarts(context), *replacements(context)], default=(-SURE, 0))
    return context.offset + start if points + context.cue.points >= SURE else None


def _chosen(context: Context, decider: Decider) -> Retraction | None:
    cue, end = context.cue, len(context.said)
    matches = sorted([*restarts(context), *replacements(context)])
    best = {start: Retraction(start, end, points) for points, start in matches}
    found = [*best.values(), *earlier_values(context)]
    # A speaker breaks off before a correction: "there is no wait on Tuesday" has none.
    cue_points = cue.points if cue.pauses[0] or context.asks else min(cue.points, 1)
    enough = [each for each in found if (each.points or 0) + cue_points >= SURE]
    # A question seldom goes on with an apology, so there a cue may reach back to any word.
    is_likely = enough or cue.points >= (1 if context.is_question and cue.has_cue_word else SURE)
    if context.asks and is_likely and context.language.corrections.reaches_anywhere_in_questions:
        starts = sorted({0, *range(max(end - _MOST_UNMATCHED_WORDS, 0), end)} - best.keys())
        kind, offered = "question", found + [Retraction(at, end, None) for at in starts]
    else:
        kind, offered = "correction", enough
    offered = [each for each in offered if not is_literal(context, each)]
    certain = [each for each in offered if _is_certain(context, each)]
    # Of two matches that are as good, the one that drops less is taken.
    plainest = max(certain, key=lambda each: (each.points, each.start), default=None)
    if plainest and not context.is_question:
        return plainest
    proposals = [proposal_for(kind, context, each, each is plainest) for each in offered]
    chosen = decider.choose(proposals)
    return None if chosen is None else offered[chosen]


def _is_certain(context: Context, retraction: Retraction) -> bool:
    """A match, and either a sure cue or a repair that cannot be a new clause."""
    cue, (start, end, points) = context.cue, retraction
    if points is None or points + cue.points < SURE:
        return False
    is_value = not cue.is_half_set_off and _is_value_and_phrase(context, start)
    if cue.is_unmistakable:
        return points > 0 or is_value or len(context.rest) == end - start == 1
    is_short = len(context.repair) <= end - start or end < len(context.said)
    return points > 0 and (is_short or is_value) and cue.pauses[0] and cue.has_cue_word


def _is_value_and_phrase(context: Context, start: int) -> bool:
    """A new value and no verb: "left, no, right at the church", "six, no, seven chairs"."""
    said, repair, language = context.said, context.repair, context.language
    kind = kinds.kind_of(said, start, language)
    if kind in ("", kinds.NAME) or kind != kinds.kind_of(repair, 0, language):
        return False
    unit = len(said) - kinds.run_end(said, start, kind, language)
    later = [word.key for word in repair[kinds.run_end(repair, 0, kind, language) + unit :]]
    has_phrase = not context.grammar.prepositions.isdisjoint(later[:1])
    # But not "Table for two, sorry, one moment".
    apologises = any(word.key in language.corrections.apologies for word in context.cue_words)
    is_counted = kind == kinds.NUMBER and len(later) == 1 and not apologises
    return (has_phrase or is_counted) and context.grammar.auxiliaries.isdisjoint(later)


def _mend_marks(words: list[Token], context: Context, retraction: Retraction) -> None:
    """A question keeps its mark, and the comma that closed the repair may have to go."""
    grammar, last = context.grammar, context.said[-1]
    end = context.rest_end - 1
    if retraction.start and last.closing.endswith("?") and words[end].closing in ("", "."):
        words[end] = replace(words[end], closing=last.closing)
    end = next((at for at in range(context.cue.end, end) if words[at].closing), end)
    following = words[end + 1].key if end + 1 < len(words) else ""
    is_main_clause = grammar.subordinators.isdisjoint(word.key for word in context.said)
    is_aside = last.closing == words[end].closing == "," and is_main_clause
    # "The left, I mean right, shoulder"
    is_adjective = (
        kinds.kind_of(context.said, retraction.start, context.language) not in ("", kinds.NAME)
        and context.said[retraction.start - 1].key in grammar.articles
    )
    if is_aside and (is_adjective or following in grammar.auxiliaries | grammar.prepositions):
        words[end] = replace(words[end], closing="")


def _first_of_repair(
    kept: Sequence[Token], start: int, words: Sequence[Token], context: Context
) -> Token:
    old, new = kept[start], words[context.cue.end]
    if begins_sentence(kept, start):
        return in_place_of(old, new)
    if same(old, new) and not new.is_fixed:
        new = replace(new, text=old.text)
    elif words[context.cue.end - 1].ends_sentence and context.language.is_usually_small(new.text):
        new = new.lowered()
    return replace(new, opening=old.opening or new.opening)
