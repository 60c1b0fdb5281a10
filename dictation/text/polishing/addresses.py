"""Reads e-mail addresses, web addresses and file names: "info at example dot com"."""

import re
from collections.abc import Iterator, Sequence

from dictation.text.language import Language, Words
from dictation.text.polishing.numbers import Match, digit_groups
from dictation.text.tokens import Token

DOMAINS = Words.of(
    """com org net edu gov io ai co app dev info biz eu uk us ca au nz ie de at ch fr be es mx ar cl
    it nl se no dk fi pl pt br ru jp cn in tv me fm ly xyz tech"""
)
EXTENSIONS = Words.of(
    """pdf txt doc docx xls xlsx ppt pptx odt csv tsv json xml yaml yml toml ini cfg md html css js
    ts py rs go java c cpp h sh sql log zip tar gz png jpg jpeg gif svg mp3 mp4 wav mov exe"""
)
_PROVIDERS = re.compile(r"(?:gmail|googlemail|outlook|hotmail|yahoo|icloud|proton\w*|aol|gmx)\.")

_HOST = r"(?:[^\W_]+(?:-[^\W_]+)*\.)+(?P<ending>[^\W_]+)"
_NAME = r"[^\W_]+(?:[-._+][^\W_]+)*"
_MAIL = re.compile(rf"(?P<name>{_NAME})@(?P<host>{_HOST})")
_WEB = re.compile(rf"(?P<scheme>https?://)?{_HOST}(?::\d+)?(?:/{_NAME})*(?:\?\w+=\w+)?")
_FILE = re.compile(rf"{_NAME}\.(?P<ending>[^\W_]+)")
_LINKS = (".", "/", "_")
_MOST_WORDS = 60


def addresses(
    words: Sequence[Token], start: int, language: Language, *, doubtful: bool
) -> Iterator[Match]:
    """Longest first: either those that are certain, or those that may be ordinary words."""
    if start and not words[start - 1].closing and _sign_at(words, start - 1, language) in _LINKS:
        return
    for end, text in reversed(list(_joined(words, start, language))):
        written = _written(text, words, start, end, language)
        is_whole = written and not _goes_on(words, end, language)
        if is_whole and doubtful == _is_doubtful(written, words[start:end], len(words), language):
            yield end, written


def _sign_at(words: Sequence[Token], index: int, language: Language) -> str:
    return next((sign for _, sign in language.addresses.spoken.at(words, index)), "")


def _goes_on(words: Sequence[Token], end: int, language: Language) -> bool:
    """Half an address is worse than none."""
    if end == len(words) or words[end - 1].closing:
        return False
    if len(words[end - 1].key) == len(words[end].key) == 1:
        return not language.grammar.is_function_word(words[end].key)
    has_more = end + 1 < len(words) and not words[end].closing and words[end + 1].text.islower()
    return has_more and _sign_at(words, end, language) in _LINKS


def _joined(words: Sequence[Token], start: int, language: Language) -> Iterator[Match]:
    """Ever more of the words, written together. Two whole words need a sign between them."""
    text, end, has_word, has_sign = "", start, False, False
    while end < min(len(words), start + _MOST_WORDS):
        word = words[end]
        after, part = next(language.addresses.spoken.at(words, end), (end + 1, word.text))
        groups = digit_groups(words, end, language)
        if part != word.text and not part[-1].isalnum():
            if not text:
                return
            has_word, has_sign = False, True
        elif groups and len(word.key) > 1 and word.key not in language.numbers.zeros:
            after, part = groups[-1][0], "".join(digits for _, digits in groups)
        elif word.is_snippet or not re.fullmatch(r"[\w.@:/+-]+", part):
            return
        elif len(part) > 1 and not part.isdigit():
            is_initial = len(text) == 1 and not language.grammar.is_function_word(text.lower())
            if has_word or (text[-1:].isalpha() and not is_initial):
                return
            has_word = True
        elif has_word and part.isalpha():
            return
        text, end = text + part, after
        if has_sign and part[-1].isalnum():
            yield end, text
        if end == start + 1 and _is_dot_between_names(words, start, language):
            text, has_word, has_sign = text + ".", False, True
        elif words[end - 1].closing:
            return


def _is_dot_between_names(words: Sequence[Token], start: int, language: Language) -> bool:
    """Models write "John dot Smith at example.com" as "John. Smith at example.com"."""
    names = words[start : start + 2]
    is_mailbox = names[0].closing == "." and _sign_at(words, start + 2, language) == "@"
    return (
        is_mailbox
        and names[0].ends_sentence
        and all(_is_first_name(each, language) for each in names)
    )


def _written(text: str, words: Sequence[Token], start: int, end: int, language: Language) -> str:
    """Empty if it is no address."""
    small, first = text.lower(), words[start]
    is_spelt = len(words[end - 1].key) == 1
    if found := _MAIL.fullmatch(small):
        is_domain = found["ending"] in DOMAINS or (is_spelt and 2 <= len(found["ending"]) <= 4)
        return small if is_domain and _is_mailbox(found, words, start, language) else ""
    if language.grammar.is_function_word(first.key) and re.split(r"\W", small)[0] == first.key:
        return ""  # "the dot com bubble"
    if end - start == 3 and _is_noun_phrase(words, start, end, language):
        return ""
    if found := _WEB.fullmatch(small):
        ending = found["ending"]
        if found["scheme"] or small.startswith("www."):
            return small if ending in DOMAINS or (is_spelt and ending.isalpha()) else ""
        is_last = end == len(words) or words[end - 1].closing or not small.endswith(ending)
        if ending in language.addresses.doubtful_endings and not is_last:
            return ""
        if ending in DOMAINS or (is_spelt and len(ending) == 2 and "/" in small):
            return small
    if (found := _FILE.fullmatch(text)) and (ending := found["ending"].lower()) in EXTENSIONS:
        is_last = end == len(words) or words[end - 1].closing
        if is_last or ending not in language.addresses.doubtful_endings:
            return text[: found.start("ending")] + ending
    return ""


def _is_first_name(word: Token, language: Language) -> bool:
    is_everyday = word.key in language.addresses.mail_words or language.is_usually_small(word.text)
    return word.text.istitle() and word.closing in ("", ".") and not is_everyday


def _is_noun_phrase(words: Sequence[Token], start: int, end: int, language: Language) -> bool:
    """For a name, a sign and an ending: "a failed dot com startup", "el mejor punto es"."""
    if not start or words[start - 1].key not in language.grammar.articles:
        return False
    goes_on = end < len(words) and not words[end - 1].closing
    ending = words[end - 1].key
    return ending in language.addresses.doubtful_endings or (ending == "com" and goes_on)


def _is_mailbox(
    address: re.Match[str], words: Sequence[Token], start: int, language: Language
) -> bool:
    """Whether the word before the "at" can be a mailbox."""
    name = address["name"]
    if not name.isalpha() or name != words[start].text.lower():
        return True
    if len(name) == 1:
        return name != "i"
    if language.grammar.is_function_word(name) or address["host"].startswith("www."):
        return False
    # "John Smith at example.com" is not smith@example.com
    return not (
        start and words[start].text.istitle() and _is_first_name(words[start - 1], language)
    )


def _is_doubtful(written: str, said: Sequence[Token], all_words: int, language: Language) -> bool:
    """ "Bookings at example.com" may be an address, and "available at example.com" is none."""
    name, _, host = written.partition("@")
    if not (host and name.isalpha() and name == said[0].text.lower() and len(said) > 2):
        return False
    is_everyday = language.is_usually_small(name.title())
    if len(said) == all_words and (name in language.addresses.mailboxes or not is_everyday):
        return False  # it was dictated by itself
    is_preposition = said[1].key in language.grammar.prepositions and said[2].key != "sign"
    return is_preposition and not _PROVIDERS.match(host)
