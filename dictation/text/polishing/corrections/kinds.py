"""Which words can stand in for each other: a day for a day, a name for a name."""

from collections.abc import Sequence

from dictation.text.language import Language
from dictation.text.polishing.numbers import amounts, is_number_word
from dictation.text.tokens import Token

NAME, NUMBER = "name", "number"

_UNIT_TABLES = ("unit", "sign", "currency", "meridiem", "counted")


def kind_of(words: Sequence[Token], index: int, language: Language, *, opens: bool = False) -> str:
    """Empty for most words. If the words `opens` a sentence, the first capital means little."""
    word = words[index]
    is_function_word = language.grammar.is_function_word(word.key)
    for kind, members in language.corrections.kinds.items():
        if word.key in members and word.text not in language.grammar.auxiliaries:  # "may"
            return kind
    if is_number_word(word, language, or_ordinal=True):
        return NUMBER
    is_plain = is_function_word or (opens and not index and language.is_usually_small(word.text))
    return NAME if word.is_fixed or (word.text[0].isupper() and not is_plain) else ""


def run_end(words: Sequence[Token], start: int, kind: str, language: Language) -> int:
    """The end of the words of one kind that begin here, such as a name of two words."""
    links = language.numbers.joiners | language.numbers.point
    end = start + 1
    while end < len(words) and not words[end - 1].closing:
        is_link = kind == NUMBER and words[end].key in links and end + 1 < len(words)
        if kind_of(words, end + is_link, language) != kind:
            break
        end += 1 + is_link
    return end


def begins_with_unit(words: Sequence[Token], language: Language) -> bool:
    tables = (language.words[name] for name in _UNIT_TABLES if name in language.words)
    return any(any(table.at(words, 0)) for table in tables)


def may_mend_only_the_end(old: Sequence[Token], new: Sequence[Token], language: Language) -> bool:
    """Whether a new number leaves a doubt: "three hundred twenty, no, thirty" is 30 or 330."""
    before, after = _figures(old, language), _figures(new, language)
    if not (before and after.isdigit()):
        return False
    if language.numbers.decimal_mark in before:
        return len(after) == 1
    return len(after) < len(before) and before[-len(after)] != "0"


def keeps_scale(old: Sequence[Token], new: Sequence[Token], language: Language) -> bool:
    """Whether the new number counts what the old did: "five thousand, sorry, six" is 6,000."""
    scales = language.numbers.round_words | language.numbers.scales.keys()
    has_scale = [word.key in scales for word in old]
    is_count = len(_figures(new, language)) in (1, 2) and not any(w.key in scales for w in new)
    return is_count and len(old) > 1 and has_scale[-1] and sum(has_scale) == 1


def _figures(words: Sequence[Token], language: Language) -> str:
    """Empty if they are not one plain amount."""
    whole = (figures for end, figures in amounts(words, 0, language) if end == len(words))
    return next(whole, "").replace(language.numbers.group_mark, "")
