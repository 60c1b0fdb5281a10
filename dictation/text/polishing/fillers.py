"""Drops "um", stutters and repeated starts."""

from collections.abc import Sequence
from dataclasses import replace

from dictation.text.language import Language
from dictation.text.polishing.numbers import is_number_word
from dictation.text.tokens import Token

_MOST_REPEATED_WORDS = 5
_MOST_CLAUSE_WORDS = 30
_BREAKS = "-–—"
_HESITATIONS = ("", ",", "...", "…")
_START = "^"


def is_filler(words: Sequence[Token], index: int, language: Language) -> bool:
    word, fillers = words[index], language.fillers
    name = word.key.rstrip(_BREAKS)
    if name not in fillers.always and name not in fillers.between_commas:
        return False
    paused_before = not index or bool(words[index - 1].closing)
    following = words[index + 1].key if index + 1 < len(words) else ""
    is_quoted = word.opening and word.closing.strip(".,;:!?… ")
    is_name = word.text[1:].isupper() or (word.text.istitle() and not paused_before)
    if is_quoted or is_name or (following in fillers.not_before and not word.closing):
        return False
    if name in fillers.always:
        return True
    return index > 0 and words[index - 1].closing == word.closing == ","


def without_fillers(words: Sequence[Token], language: Language) -> list[Token]:
    kept: list[Token] = []
    dropped: list[Token] = []
    for index, word in enumerate(words):
        if is_filler(words, index, language):
            dropped.append(word)
            continue
        if dropped and _begins_sentence(kept, len(kept)):
            word = in_place_of(dropped[0], word)
        elif dropped:
            closing = _mark_between(kept, dropped[-1], word, language)
            kept[-1] = replace(kept[-1], closing=closing)
            word = replace(word, opening=dropped[0].opening + word.opening)
        kept.append(word)
        dropped = []
    if dropped and not _begins_sentence(kept, len(kept)):
        closing = kept[-1].closing.rstrip(",.…") + dropped[-1].closing.lstrip(",")
        kept[-1] = replace(kept[-1], closing=closing)
    return kept


def in_place_of(dropped: Token, word: Token) -> Token:
    """`word` begins the sentence that `dropped` began."""
    opening = word.opening if dropped.opening in word.opening else dropped.opening + word.opening
    word = replace(word, opening=opening, line_breaks=dropped.line_breaks or word.line_breaks)
    return word.capitalised() if dropped.text[0].isupper() else word


def _begins_sentence(words: Sequence[Token], index: int) -> bool:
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


def without_repeats(words: Sequence[Token], language: Language) -> list[Token]:
    kept: list[Token] = []
    for index, heard in enumerate(words):
        word = _without_stammer(heard, language)
        if kept and _is_fragment_of(kept[-1], word):
            word = in_place_of(kept.pop(), word)
        kept.append(word)
        # What is said twice and then left, as "there, there," is, was meant.
        goes_on = not word.closing and index + 1 < len(words)
        while goes_on and (length := _repeat_length(kept, language)):
            first = kept[-2 * length]
            del kept[-2 * length : -length]
            kept[-length] = replace(kept[-length], text=first.text, opening=first.opening)
    return kept


def _repeat_length(words: Sequence[Token], language: Language) -> int:
    """How many words at the end say again those before them by mistake."""
    lengths = range(1, min(len(words) // 2, _MOST_REPEATED_WORDS) + 1)
    return next((length for length in lengths if _ends_in_repeat(words, length, language)), 0)


def _without_stammer(word: Token, language: Language) -> Token:
    """ "I-I" and "b-but", but not "re-read"."""
    *starts, last = word.key.split("-")
    if not starts or not language.grammar.is_function_word(last):
        return word
    if not all(start and last.startswith(start) for start in starts):
        return word
    if last in language.fillers.may_double:  # "so-so"
        return word
    return in_place_of(word, replace(word, text=word.text[-len(last) :]))


def _is_fragment_of(fragment: Token, word: Token) -> bool:
    start = fragment.key.rstrip(_BREAKS)
    return start != fragment.key and start.isalpha() and word.key.startswith(start)


def _ends_in_repeat(words: Sequence[Token], length: int, language: Language) -> bool:
    start = len(words) - 2 * length
    first, second = words[start:-length], words[-length:]
    if not all(one.key and one.key == other.key for one, other in zip(first, second, strict=True)):
        return False
    if any(word.closing not in _HESITATIONS for word in words[start:]):
        return False
    if any(w.opening for w in words[start + 1 :]) or any(
        is_number_word(w, language) for w in first
    ):
        return False
    previous = _START if _begins_sentence(words, start) else words[start - 1].key
    if length == 1:
        return _is_stutter(previous, first[0], second[0], language)
    grammar = language.grammar
    is_chain = any(word.key in grammar.conjunctions for word in first[1:]) or (
        previous == first[-1].key  # "on and on and on"
    )
    is_two_clauses = previous in grammar.subordinators and first[-1].closing  # "if I can, I can"
    return grammar.is_function_word(first[0].key) and not (is_chain or is_two_clauses)


def _is_stutter(previous: str, first: Token, second: Token, language: Language) -> bool:
    """Not "very, very" or "had had"."""
    grammar, fillers = language.grammar, language.fillers
    if previous != _START and first.text != second.text:  # "the The Times"
        return False
    is_letter = len(first.key) == 1 and previous not in (_START, first.key)
    if is_letter and (len(previous) == 1 or first.text == "A"):
        return False  # letters that are spelt
    if first.closing and first.key in grammar.auxiliaries and previous != _START:
        return previous in grammar.pronouns  # "The question is, is it true?"
    if previous in fillers.doubles_after.get(first.key, ()):
        return False
    if first.key in fillers.may_double:
        opens_clause = previous == _START or previous in grammar.conjunctions
        return opens_clause and first.key in grammar.pronouns
    is_verb = previous in fillers.before_verbs and first.text.islower() and not first.closing
    return is_verb or grammar.is_function_word(first.key)
