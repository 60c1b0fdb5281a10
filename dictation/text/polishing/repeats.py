"""Drops stutters and repeated starts: "we we should", "to the, to the station"."""

from collections.abc import Sequence
from dataclasses import replace

from dictation.text.language import Language
from dictation.text.polishing.fillers import DASHES, begins_sentence, in_place_of
from dictation.text.polishing.numbers import is_number_word
from dictation.text.proposals import NEAR_WORDS, Decider, Proposal
from dictation.text.tokens import Token, as_text

_MOST_REPEATED_WORDS = 5
_CLAUSE_WORDS = 6
_HESITATIONS = ("", ",", "...", "…")


def without_repeats(words: Sequence[Token], decider: Decider) -> list[Token]:
    kept: list[Token] = []
    for index, heard in enumerate(words):
        word = _without_stammer(heard, decider.language)
        if kept and _is_fragment_of(kept[-1], word, decider.language):
            word = in_place_of(kept.pop(), word)
        kept.append(word)
        # What is said twice and then left, as "there, there," is, was meant.
        after = () if word.closing else words[index + 1 : index + NEAR_WORDS]
        while after and (length := _repeat_length(kept, after, decider)):
            first = kept[-2 * length]
            del kept[-2 * length : -length]
            kept[-length] = replace(kept[-length], text=first.text, opening=first.opening)
    return kept


def _without_stammer(word: Token, language: Language) -> Token:
    """ "I-I" and "b-but", but not "re-read" or "so-so"."""
    *starts, last = word.key.split("-")
    if not starts or not language.grammar.is_function_word(last):
        return word
    if not all(start and last.startswith(start) for start in starts):
        return word
    if last in starts and last not in language.fillers.never_twice:
        return word
    return in_place_of(word, replace(word, text=word.text[-len(last) :]))


def _is_fragment_of(fragment: Token, word: Token, language: Language) -> bool:
    start = fragment.key.rstrip(DASHES)
    if len(start) > 1 and word.key in language.grammar.conjunctions:
        return False  # "un- und halbbewusst"
    return start != fragment.key and start.isalpha() and word.key.startswith(start)


def _repeat_length(words: Sequence[Token], after: Sequence[Token], decider: Decider) -> int:
    """How many words at the end say again those before them by mistake."""
    for length in range(1, min(len(words) // 2, _MOST_REPEATED_WORDS) + 1):
        start = len(words) - 2 * length
        if words[start].key == words[-length].key and _may_be_slip(words, start, decider.language):
            before = words[max(start - NEAR_WORDS, 0) : start]
            if _is_slip(before, words[start:-length], words[-length:], after, decider):
                return length
    return 0


def _may_be_slip(words: Sequence[Token], start: int, language: Language) -> bool:
    """Whether the words from `start` on are two copies, and not plainly meant to be."""
    grammar, both = language.grammar, words[start:]
    first, second = both[: len(both) // 2], both[len(both) // 2 :]
    if not all(one.key and one.key == other.key for one, other in zip(first, second, strict=True)):
        return False
    if any(word.closing not in _HESITATIONS or is_number_word(word, language) for word in both):
        return False
    if any(word.opening for word in both[1:]):
        return False
    previous = None if begins_sentence(words, start) else words[start - 1]
    is_chain = previous and len(first) > 1 and previous.key == first[-1].key
    if is_chain or (previous and first[0].text != second[0].text):
        return False  # "the The Times", "on and on and on"
    is_letter = len(first) == len(first[0].key) == 1
    if previous and is_letter and (first[0].text == "A" or _is_other_letter(previous, first[0])):
        return False  # letters that are spelt
    if not grammar.is_function_word(first[0].key):
        follows_subject = previous is not None and previous.key in grammar.pronouns
        return follows_subject and len(first) == 1 and not first[0].closing
    # Only a subordinate clause ends in a small word: "If you want to, to be safe, call".
    clause_openers = grammar.subordinators | grammar.question_words
    is_subordinate = any(
        word.key in clause_openers for word in words[max(start - _CLAUSE_WORDS, 0) : start]
    )
    if (
        len(first) == 1
        and first[0].closing
        and is_subordinate
        and first[0].key not in language.fillers.never_twice
    ):
        return False
    # In "When you open the door, the door will beep" one clause ends and another begins.
    is_broken_off = first[-1].key in grammar.articles | grammar.prepositions
    return (
        len(first) == 1
        or is_broken_off
        or not previous
        or bool(previous.closing)
        or not first[-1].closing
    )


def _is_other_letter(word: Token, letter: Token) -> bool:
    return len(word.key) == 1 and word.key != letter.key


def _is_slip(
    before: Sequence[Token],
    first: Sequence[Token],
    second: Sequence[Token],
    after: Sequence[Token],
    decider: Decider,
) -> bool:
    grammar = decider.language.grammar
    opens, has_pause = begins_sentence(before, len(before)), bool(first[-1].closing)
    is_one_word = len(first) == 1
    is_never_twice = is_one_word and first[0].key in decider.language.fillers.never_twice
    begins_clause = opens or bool(before[-1].closing) or before[-1].key == first[0].key
    if is_never_twice and (begins_clause or not has_pause):
        return True
    if not is_one_word and first[-1].key in grammar.articles:
        return True  # no clause ends so
    facts = {
        "one word": is_one_word,
        "opens": opens,
        "pause": has_pause,
        "after a small word": not opens and grammar.is_function_word(before[-1].key),
        "one word and a pause inside": is_one_word and has_pause and not opens,
        "article": first[-1].key in grammar.articles,
        "preposition": first[-1].key in grammar.prepositions,
        "pronoun": first[-1].key in grammar.pronouns,
        "auxiliary": first[-1].key in grammar.auxiliaries,
        f"word {first[0].key}": is_one_word and grammar.is_function_word(first[0].key),
    }
    once = as_text([*first[:-1], replace(first[-1], closing="")])
    proposal = Proposal(
        kind="repeat",
        before=f"{as_text(before)} {once}".lstrip(),
        said=f"{first[-1].closing} {as_text(second)}",
        written="",
        after=" " + as_text(after),
        facts=facts,
    )
    return decider.accepts(proposal)
