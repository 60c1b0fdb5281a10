"""What the judge is told of a possible correction."""

import math
from collections.abc import Sequence

from dictation.text.polishing.corrections import kinds
from dictation.text.polishing.corrections.context import Context, Retraction, same
from dictation.text.proposals import Features, Proposal
from dictation.text.tokens import Token, as_text


def proposal_for(
    kind: str, context: Context, retraction: Retraction, without_judge: bool
) -> Proposal:
    start, said = retraction.start, context.said
    dropped, written, after = [*said[start:], *context.cue_words], [], context.rest
    if retraction.end < len(said):
        dropped, written, after = dropped + after, context.repaired_in_place(retraction)[start:], []
    facts = _of_match(context, retraction)
    if kind == "question" and not written:
        facts = {**facts, **_of_question(context, retraction)}
    return Proposal(
        kind=kind,
        before=as_text(said[:start]),
        said=" " + as_text(dropped),
        written=" " + as_text(written) if written else "",
        after=" " + as_text(after),
        facts=facts,
        without_judge=without_judge,
    )


def _of_match(context: Context, retraction: Retraction) -> Features:
    cue, (start, end, points) = context.cue, retraction
    kind = kinds.kind_of(context.said, start, context.language, opens=True)
    is_same_kind = bool(kind) and kind == kinds.kind_of(context.rest, 0, context.language)
    return {
        f"cue of {max(cue.points, 0)} points": 1,
        "cue word": cue.has_cue_word,
        "pause before": cue.pauses[0],
        "no match" if points is None else f"match of {min(max(points, -1), 3)} points": 1,
        "earlier value": end < len(context.said),
        "a name for a name": is_same_kind and kind == kinds.NAME,
        "a value for a value": is_same_kind and kind != kinds.NAME,
        "begins with a pronoun": context.rest[0].key in context.grammar.pronouns,
        "log of words gained": math.log1p(max(len(context.repair) - (end - start), 0)),
    }


def _of_question(context: Context, retraction: Retraction) -> Features:
    """Only for questions are there enough real corrections to weigh this much."""
    start = retraction.start
    said, rest, repair, grammar = context.said, context.rest, context.repair, context.grammar
    left, span = said[:start], said[start:]
    classes = (grammar.prepositions, grammar.articles, grammar.auxiliaries, grammar.question_words)
    asked = sum(word.key in grammar.question_words for word in [*left, *rest])
    named = {word.key for word in rest if not context.is_function_word(word)}
    return {
        "cue of one word": len(context.cue_words) == 1,
        "a bare no": len(context.cue_words) == 1 and context.cue_words[0].key in grammar.no,
        "after a small word": context.is_function_word(said[-1]),
        "pause after": context.cue.pauses[1],
        "from the start": not start,
        "from the start, for a question": not start and context.question_word(rest) is not None,
        "from the start, for few words": not start and len(rest) < len(span) / 2,
        "log of words dropped": math.log(len(span)),
        "as long as the repair": len(span) == len(repair),
        "log of words lost": math.log1p(max(len(span) - len(rest), 0)),
        "same first word": same(span[0], rest[0]),
        "same last word": same(span[-1], repair[-1]),
        "same class": any({span[0].key, rest[0].key} <= words for words in classes),
        "one small word": context.is_function_word(span[0]) != context.is_function_word(rest[0]),
        "share said again": _share(span, {word.key for word in rest}),
        "words left twice": sum(word.key in named for word in left),
        "a word left twice in a row": bool(left) and same(left[-1], rest[0]),
        "crosses a pause": any(word.closing for word in span[:-1]),
        "no question word left": not asked,
        "two question words left": asked > 1,
    }


def _share(words: Sequence[Token], keys: set[str]) -> float:
    return sum(word.key in keys for word in words) / len(words)
