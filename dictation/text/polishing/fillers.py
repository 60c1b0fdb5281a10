"""Drops "um" and its commas."""

from collections.abc import Sequence
from dataclasses import replace

from dictation.text.language import Language
from dictation.text.polishing.numbers import is_number_word
from dictation.text.proposals import Decider
from dictation.text.tokens import Token

_MOST_CLAUSE_WORDS = 30
DASHES = "-–—"


def is_filler(words: Sequence[Token], index: int, language: Language) -> bool:
    word, fillers = words[index], language.fillers
    name = word.key.rstrip(DASHES)
    if name not in fillers.always and name not in fillers.between_commas:
        return any(_interrupts(words, start, index, language) for start in (index - 1, index))
    paused_before = not index or bool(words[index - 1].closing)
    following = words[index + 1].key if index + 1 < len(words) else ""
    is_quoted = word.opening and word.closing.strip(".,;:… ")
    is_name = word.text[1:].isupper() or (word.text.istitle() and not paused_before)
    is_subject = (
        not (index or word.closing or words[-1].closing.endswith("?"))
        and following in language.grammar.auxiliaries
    )
    if is_quoted or is_name or is_subject or (following in fillers.not_before and not word.closing):
        return False
    if name in fillers.always:
        return True
    return index > 0 and words[index - 1].closing == word.closing == ","


def _interrupts(words: Sequence[Token], start: int, index: int, language: Language) -> bool:
    """Whether `index` is in a "you know" that breaks into a phrase: "It's, you know, broken"."""
    if start < 1 or words[start - 1].closing != ",":
        return False
    grammar, last = language.grammar, words[start - 1].key
    end, _ = next(language.fillers.inside_phrases.at(words, start), (start, ""))
    if not index < end < len(words) or words[end - 1].closing != ",":
        return False
    leads_on = last in grammar.articles | grammar.prepositions | grammar.auxiliaries
    opens_clause = words[end].key in grammar.pronouns | grammar.conjunctions | grammar.subordinators
    return (leads_on or (last in grammar.pronouns and "'" in last)) and not opens_clause


def without_fillers(words: Sequence[Token], decider: Decider) -> list[Token]:
    language = decider.language
    kept: list[Token] = []
    dropped: list[Token] = []
    for index, word in enumerate(words):
        if is_filler(words, index, language):
            dropped.append(word)
            continue
        if dropped and begins_sentence(kept, len(kept)):
            word = in_place_of(dropped[0], word)
        elif dropped:
            closing = _mark_between(kept, dropped[-1], word, language)
            kept[-1] = replace(kept[-1], closing=closing)
            word = replace(word, opening=dropped[0].opening + word.opening)
        kept.append(word)
        dropped = []
    if dropped and not begins_sentence(kept, len(kept)):
        closing = kept[-1].closing.rstrip(",.…") + dropped[-1].closing.lstrip(",")
        kept[-1] = replace(kept[-1], closing=closing)
    return kept


def in_place_of(dropped: Token, word: Token) -> Token:
    """`word` begins the sentence that `dropped` began."""
    opening = word.opening if dropped.opening in word.opening else dropped.opening + word.opening
    word = replace(word, opening=opening, line_breaks=dropped.line_breaks or word.line_breaks)
    return word.capitalised() if dropped.text[0].isupper() else word


def begins_sentence(words: Sequence[Token], index: int) -> bool:
    return not index or words[index - 1].ends_sentence


def _mark_between(kept: Sequence[Token], filler: Token, after: Token, language: Language) -> str:
    """The commas go with the filler, unless the sentence needs one there anyway."""
    before = kept[-1]
    is_stop = filler.closing == "." and not language.grammar.is_function_word(before.key)
    if is_stop or filler.closing.strip(",.…"):
        return before.closing.rstrip(",") + filler.closing
    if before.closing != ",":
        return before.closing
    grammar, fillers = language.grammar, language.fillers
    clause = [before]
    for word in reversed(kept[-_MOST_CLAUSE_WORDS:-1]):
        if word.closing:
            break
        clause.insert(0, word)
    is_name = before.text.istitle() and not language.is_usually_small(before.text)
    is_in_list = (is_name and after.text.istitle() and after.key not in grammar.pronouns) or (
        is_number_word(before, language) and is_number_word(after, language)
    )
    is_opener = len(clause) == 1 and not grammar.is_function_word(before.key)
    ends_clause = (
        after.key in grammar.pronouns
        and not (grammar.is_function_word(before.key) or before.key in fillers.before_clause)
        and (len(clause) > 3 or clause[0].key in grammar.subordinators)
    )
    is_asked_for = after.key in fillers.comma_before or before.key in fillers.comma_after
    return "," if is_in_list or is_opener or ends_clause or is_asked_for else ""
