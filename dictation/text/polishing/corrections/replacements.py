"""Corrections that replace the last few words before the cue."""

from collections.abc import Iterator, Sequence

from dictation.text.polishing.corrections import kinds
from dictation.text.polishing.corrections.case import Case, same
from dictation.text.tokens import Token

_MOST_RETRACTED_WORDS = 10
_SIGNS = "$£€¥₹%°"


def replacements(case: Case) -> Iterator[tuple[int, int]]:
    """The points of each match, and where in `case.said` it retracts from."""
    for start in range(max(len(case.said) - _MOST_RETRACTED_WORDS, 0), len(case.said)):
        if (points := _resemblance(case, start)) is not None:
            yield points - _doubt(case, start), start


def _resemblance(case: Case, start: int) -> int | None:
    """How well the words from `start` up to the cue match the repair; None if not at all."""
    grammar, span, repair = case.grammar, case.said[start:], case.repair
    if (points := _same_kind(case, start, 0)) is not None:
        return points
    if same(span[0], repair[0]):
        points = _same_start(case, start)
        # "Yes on Monday, no on Tuesday"; "I need to leave, sorry to interrupt"
        is_doubtful = case.cue.is_half_set_off and not case.is_question
        return points - is_doubtful if points else points
    if repair[0].key in case.language.corrections.stressing:
        return None
    firsts = {span[0].key, repair[0].key}
    are_plain = not (case.is_function_word(span[0]) or case.is_function_word(repair[0]))
    classes = (grammar.prepositions, grammar.articles, grammar.auxiliaries, grammar.pronouns)
    are_alike = any(firsts <= words for words in classes)
    if len(span) > 1 and (are_plain or are_alike) and _begins(repair[1:], span[1:]):
        return 1 + case.is_question  # "public schools, I mean, private schools"
    if are_alike and (firsts.isdisjoint(grammar.pronouns) or len(repair) == 1):
        if len(span) == 1:
            return 1 + case.is_question
        is_one_phrase = len(span) <= 4 and not any(map(case.is_function_word, span[2:]))
        fits = case.is_question or len(repair) == len(span)
        if is_one_phrase and fits and firsts.isdisjoint(grammar.auxiliaries):
            return int(case.is_question)
    if len(span) == 1 and are_plain and not _is_of_a_kind(case, start):
        return _one_for_one(case, span[0])
    return None


def _is_of_a_kind(case: Case, start: int) -> bool:
    """Whether this word or the repair is a number, a day or the like."""
    pairs = ((case.said, start), (case.repair, 0))
    return any(kinds.kind_of(*pair, case.language) not in ("", kinds.NAME) for pair in pairs)


def _one_for_one(case: Case, old: Token) -> int | None:
    """For a plain word in place of another: "apples, no wait, pears"."""
    new = case.repair[0]
    endings = case.language.corrections.endings
    if any(old.key.endswith(ending) and new.key.endswith(ending) for ending in endings):
        return 2 if case.is_question else 0
    if case.is_question:
        return int(not case.cue.is_half_set_off)
    # In "the report, no wait, call Anna" it begins a clause.
    return 0 if len(case.repair) == 1 and len(case.said) > 1 else None


def _same_kind(case: Case, start: int, repair_start: int) -> int | None:
    language, said, repair = case.language, case.said, case.repair
    kind = kinds.kind_of(said, start, language, opens=True)
    if not kind or kind != kinds.kind_of(repair, repair_start, language):
        return None
    end = kinds.run_end(said, start, kind, language)
    repair_end = kinds.run_end(repair, repair_start, kind, language)
    old, new = said[start:end], repair[repair_start:repair_end]
    if kind == kinds.NAME and case.grammar.nouns_are_capitalised:
        if len(old) > len(new):
            return None
    elif _is_inside_run(case, start, kind):
        return None
    is_bare_number = kind == kinds.NUMBER and end == len(said)
    if is_bare_number and kinds.may_mend_only_the_end(old, new, language):
        return None
    has_sign = [not set(_SIGNS).isdisjoint(words[0].text) for words in (old, new)]
    if has_sign == [True, False] and not kinds.begins_with_unit(repair[repair_end:], language):
        return None  # "$20, no wait, 30" would lose its currency
    if not _is_replaced_too(case, said[end:], repair[repair_end:]):
        return None
    if kind == kinds.NAME and case.cue.is_half_set_off:
        return int(repair_end == len(repair) or case.is_question)
    return 2


def _is_inside_run(case: Case, start: int, kind: str) -> bool:
    said, language = case.said, case.language
    return any(
        kinds.kind_of(said, at, language, opens=True) == kind
        and kinds.run_end(said, at, kind, language) > start
        for at in range(max(start - 2, 0), start)
    )


def _is_replaced_too(case: Case, rest: Sequence[Token], repair_rest: Sequence[Token]) -> bool:
    """Whether the words after a name or number are said again, or others of their kinds."""
    language = case.language
    if 0 < len(rest) <= 2 and kinds.begins_with_unit(rest, language):
        return kinds.begins_with_unit(repair_rest, language)
    return len(repair_rest) >= len(rest) and all(
        same(rest[at], repair_rest[at])
        or "" != kinds.kind_of(rest, at, language) == kinds.kind_of(repair_rest, at, language)
        for at in range(len(rest))
    )


def _same_start(case: Case, start: int) -> int | None:
    """For a repair that repeats the first word."""
    grammar, span, repair = case.grammar, case.said[start:], case.repair
    if len(span) == 1 or len(repair) == 1:
        return 2 if len(span) == 1 and case.is_function_word(span[0]) else None
    last = span[-1].key
    if last in grammar.articles or (len(span) == 2 and last in grammar.auxiliaries):
        return 2  # it was broken off
    kind = kinds.kind_of(span, 1, case.language)
    is_same_kind = bool(kind) and kind == kinds.kind_of(repair, 1, case.language)
    if is_same_kind and _same_kind(case, start + 1, 1) is not None:
        return 2
    later = {word.key for word in repair[1:]}
    if case.is_question:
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
    small = (at for at in range(2, len(repair)) if case.is_function_word(repair[at]))
    return int(next(small, len(repair)) <= len(span) <= 4)


def _doubt(case: Case, start: int) -> int:
    """The repair may be a new clause: "I can't on Tuesday, sorry, Wednesday is fine"."""
    of_clause = case.grammar.auxiliaries | case.grammar.pronouns
    span = case.said[start:]
    is_new_clause = (
        start > 0
        and not case.is_question
        and not any(word.key in of_clause for word in span)
        and (
            case.repair[0].key in of_clause
            or any(w.key in case.grammar.auxiliaries for w in case.repair[: len(span) + 2])
        )
    )
    is_new_sentence = span[-1].ends_sentence and len(case.repair) > len(span)
    is_addressed = span[-1].ends_sentence and start > 0 and case.said[start - 1].closing == ","
    crosses_pause = any(word.closing for word in span[:-1])
    return 2 * (is_new_clause or is_new_sentence) + is_addressed + crosses_pause


def _begins(words: Sequence[Token], start: Sequence[Token]) -> bool:
    return len(words) >= len(start) and all(map(same, words, start))
