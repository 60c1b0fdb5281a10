"""Corrections that replace the last few words before the cue."""

from collections.abc import Iterator, Sequence

from dictation.text.language import Language
from dictation.text.polishing.corrections import kinds
from dictation.text.polishing.corrections.context import Context, Retraction, same
from dictation.text.tokens import Token

_MOST_RETRACTED_WORDS = 10
_SIGNS = "$£€¥₹%°"


def replacements(context: Context) -> Iterator[tuple[int, int]]:
    """The points of each match, and where in `context.said` it retracts from."""
    for start in range(max(len(context.said) - _MOST_RETRACTED_WORDS, 0), len(context.said)):
        if (points := _resemblance(context, start)) is not None:
            yield points - _doubt(context, start), start


def earlier_values(context: Context) -> Iterator[Retraction]:
    """For a repair that is only a value: "Give 50 mg twice daily, sorry, 15 mg"."""
    said, new, language = context.said, context.rest, context.language
    lead = int(len(new) > 1 and new[0].key in context.grammar.prepositions)
    kind = kinds.kind_of(new, lead, language)
    if not (kind and context.cue.has_cue_word) or (kind == kinds.NAME and not context.is_question):
        return
    value_end = kinds.run_end(new, lead, kind, language)
    unit = new[value_end:]
    if len(unit) > 1 or context.cue.is_half_set_off:
        return
    found = []
    for start in range(lead, len(said)):
        if kinds.kind_of(said, start, language, opens=True) != kind:
            continue
        end = kinds.run_end(said, start, kind, language)
        has_same_frame = _begins(said[start - lead :], new[:lead]) and _begins(said[end:], unit)
        if has_same_frame and not _is_inside_run(context, start, kind):
            found.append((start, end))
    if len(found) != 1:
        return
    ((start, end),) = found
    if kind == kinds.NUMBER:
        if not unit and kinds.keeps_scale(said[start:end], new[lead:], language):
            end -= 1
        if _is_uncertain_number(said[start:end], new[lead:value_end], language):
            return
    if end + len(unit) < len(said):
        yield Retraction(start - lead, end + len(unit), points=1)


def _is_uncertain_number(old: Sequence[Token], new: Sequence[Token], language: Language) -> bool:
    old_signs, new_signs = (set(_SIGNS) & set(words[0].text) for words in (old, new))
    is_clock = [":" in words[0].text for words in (old, new)]
    differ = old_signs != new_signs or is_clock[0] != is_clock[1]
    return differ or kinds.may_mend_only_the_end(old, new, language)


def _resemblance(context: Context, start: int) -> int | None:
    """How well the words from `start` up to the cue match the repair; None if not at all."""
    grammar, span, repair = context.grammar, context.said[start:], context.repair
    if (points := _same_kind(context, start, 0)) is not None:
        return points
    if same(span[0], repair[0]):
        points = _same_start(context, start)
        # "Yes on Monday, no on Tuesday"; "I need to leave, sorry to interrupt"
        is_doubtful = context.cue.is_half_set_off and not context.is_question
        return points - is_doubtful if points else points
    follows_preposition = start and context.said[start - 1].key in grammar.prepositions
    if len(repair) > 1 and repair[0].key in grammar.prepositions and not follows_preposition:
        is_name = kinds.kind_of(repair, 1, context.language) == kinds.NAME
        if not is_name and (points := _same_kind(context, start, 1)) is not None:
            return points  # "tomorrow, or rather, on Thursday"
    if repair[0].key in context.language.corrections.stressing:
        return None
    firsts = {span[0].key, repair[0].key}
    are_plain = not (context.is_function_word(span[0]) or context.is_function_word(repair[0]))
    classes = (grammar.prepositions, grammar.articles, grammar.auxiliaries, grammar.pronouns)
    are_alike = any(firsts <= words for words in classes)
    if len(span) > 1 and (are_plain or are_alike) and _begins(repair[1:], span[1:]):
        return 1 + context.is_question  # "public schools, I mean, private schools"
    if are_alike and (firsts.isdisjoint(grammar.pronouns) or len(repair) == 1):
        if len(span) == 1:
            return 1 + context.is_question
        is_one_phrase = len(span) <= 4 and not any(map(context.is_function_word, span[2:]))
        fits = context.is_question or len(repair) == len(span)
        if is_one_phrase and fits and firsts.isdisjoint(grammar.auxiliaries):
            return int(context.is_question)
    if len(span) == 1 and are_plain and not _is_of_a_kind(context, start):
        return _one_for_one(context, span[0])
    return None


def _is_of_a_kind(context: Context, start: int) -> bool:
    """Whether this word or the repair is a number, a day or the like."""
    pairs = ((context.said, start), (context.repair, 0))
    return any(kinds.kind_of(*pair, context.language) not in ("", kinds.NAME) for pair in pairs)


def _one_for_one(context: Context, old: Token) -> int | None:
    """For a plain word in place of another: "apples, no wait, pears"."""
    new = context.repair[0]
    endings = context.language.corrections.endings
    if any(old.key.endswith(ending) and new.key.endswith(ending) for ending in endings):
        return 2 if context.is_question else 0
    if context.is_question:
        return int(not context.cue.is_half_set_off)
    # In "the report, no wait, call Anna" it begins a clause.
    return 0 if len(context.repair) == 1 and len(context.said) > 1 else None


def _same_kind(context: Context, start: int, repair_start: int) -> int | None:
    language, said, repair = context.language, context.said, context.repair
    kind = kinds.kind_of(said, start, language, opens=True)
    if not kind or kind != kinds.kind_of(repair, repair_start, language):
        return None
    end = kinds.run_end(said, start, kind, language)
    repair_end = kinds.run_end(repair, repair_start, kind, language)
    old, new = said[start:end], repair[repair_start:repair_end]
    if kind == kinds.NAME and context.grammar.nouns_are_capitalised:
        if len(old) > len(new):
            return None
    elif _is_inside_run(context, start, kind):
        return None
    is_bare_number = kind == kinds.NUMBER and end == len(said)
    if is_bare_number and kinds.may_mend_only_the_end(old, new, language):
        return None
    has_sign = [not set(_SIGNS).isdisjoint(words[0].text) for words in (old, new)]
    if has_sign == [True, False] and not kinds.begins_with_unit(repair[repair_end:], language):
        return None  # "$20, no wait, 30" would lose its currency
    if not _is_replaced_too(context, said[end:], repair[repair_end:]):
        return None
    if kind == kinds.NAME and context.cue.is_half_set_off:
        return int(repair_end == len(repair) or context.is_question)
    # With nothing after the new value, even "At two. Actually three." is plain.
    is_all = len(context.rest) - repair_end == len(said) - end and kind != kinds.NAME
    is_no = any(word.key in context.grammar.no for word in context.cue_words[:1])
    return 4 if is_all and context.cue.has_cue_word and context.cue.pauses[0] and not is_no else 2


def _is_inside_run(context: Context, start: int, kind: str) -> bool:
    said, language = context.said, context.language
    return any(
        kinds.kind_of(said, at, language, opens=True) == kind
        and kinds.run_end(said, at, kind, language) > start
        for at in range(max(start - 2, 0), start)
    )


def _is_replaced_too(context: Context, rest: Sequence[Token], repair_rest: Sequence[Token]) -> bool:
    """Whether the words after a name or number are said again, or others of their kinds."""
    language = context.language
    if 0 < len(rest) <= 2 and kinds.begins_with_unit(rest, language):
        return kinds.begins_with_unit(repair_rest, language)
    return len(repair_rest) >= len(rest) and all(
        same(rest[at], repair_rest[at])
        or "" != kinds.kind_of(rest, at, language) == kinds.kind_of(repair_rest, at, language)
        for at in range(len(rest))
    )


def _same_start(context: Context, start: int) -> int | None:
    """For a repair that repeats the first word."""
    grammar, span, repair = context.grammar, context.said[start:], context.repair
    if len(span) == 1 or len(repair) == 1:
        return 2 if len(span) == 1 and context.is_function_word(span[0]) else None
    last = span[-1].key
    if last in grammar.articles or (len(span) == 2 and last in grammar.auxiliaries):
        return 2  # it was broken off
    kind = kinds.kind_of(span, 1, context.language)
    is_same_kind = bool(kind) and kind == kinds.kind_of(repair, 1, context.language)
    if is_same_kind and _same_kind(context, start + 1, 1) is not None:
        return 2
    later = {word.key for word in repair[1:]}
    if context.is_question:
        if len(span) > len(repair) + 2:
            return None
        return 2 if len(span) <= 5 or same(span[1], repair[1]) else 1
    # "To Anna by Friday, sorry, to Maria" does not take back "by Friday".
    loses_phrase = any(word.key in grammar.prepositions - later for word in span[1:-1])
    if is_same_kind or loses_phrase or len(span) > len(repair) + 1:
        return None
    if span[0].key in grammar.pronouns:  # "I can't come, sorry, I have a meeting"
        shared = sum(word.key in later for word in span[1:])
        return 1 if shared >= max(len(span) - 2, 2) else 0 if shared else None
    if same(span[1], repair[1]) or (len(span) > 2 and last in later):
        return 2
    if any(word.key in grammar.auxiliaries for word in span):
        return 0  # "The shop is closed, sorry, the owner is ill"
    # "The bus, sorry, the kids overslept" has more than a new noun.
    small = (at for at in range(2, len(repair)) if context.is_function_word(repair[at]))
    return int(next(small, len(repair)) <= len(span) <= 4)


def _doubt(context: Context, start: int) -> int:
    """The repair may be a new clause: "I can't on Tuesday, sorry, Wednesday is fine"."""
    of_clause = context.grammar.auxiliaries | context.grammar.pronouns
    span = context.said[start:]
    is_new_clause = (
        start > 0
        and not context.is_question
        and not any(word.key in of_clause for word in span)
        and (
            context.repair[0].key in of_clause
            or any(w.key in context.grammar.auxiliaries for w in context.repair[: len(span) + 2])
        )
    )
    is_new_sentence = span[-1].ends_sentence and len(context.repair) > len(span)
    is_addressed = span[-1].ends_sentence and start > 0 and context.said[start - 1].closing == ","
    crosses_pause = any(word.closing for word in span[:-1])
    return 2 * (is_new_clause or is_new_sentence) + is_addressed + crosses_pause


def _begins(words: Sequence[Token], start: Sequence[Token]) -> bool:
    return len(words) >= len(start) and all(map(same, words, start))
