"""Writes English in American or in British spelling. Models mix the two."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from dictation.text.language import FOLDER
from dictation.text.style import Spelling
from dictation.text.tokens import Token

PAIRS = FOLDER / "en" / "spellings.txt"

_WORDS = re.compile(r"[A-Za-z]+(?:-[A-Za-z]+)*(?:['’]s)?")
_LONGEST_LIKELY_NAME = 4  # "Gray called."


def with_spelling(words: Sequence[Token], spelling: Spelling) -> list[Token]:
    """Names, hotwords, addresses and identifiers stay as they are."""
    if spelling is Spelling.HEARD:
        return list(words)
    variants = _variants(spelling)

    def respelt(found: re.Match[str]) -> str:
        other = variants.get(found[0].lower(), found[0])
        return other if found[0].islower() else other[0].upper() + other[1:]

    return [
        replace(word, text=re.sub("[A-Za-z]+", respelt, word.text))
        if word.key and _WORDS.fullmatch(word.text) and not _may_be_name(words, index)
        else word
        for index, word in enumerate(words)
    ]


def _may_be_name(words: Sequence[Token], index: int) -> bool:
    text = words[index].text
    if text.islower():
        return False
    if not text[1:].islower() or (index and not words[index - 1].ends_sentence):
        return True
    goes_on = any(word.text.istitle() and len(word.text) > 1 for word in words[index + 1 :][:1])
    return goes_on or len(text) <= _LONGEST_LIKELY_NAME


@cache
def _variants(spelling: Spelling) -> dict[str, str]:
    pairs = map(str.split, PAIRS.read_text("utf-8").splitlines())
    if spelling is Spelling.BRITISH:
        return {american: british for american, british in pairs}  # noqa: C416
    return {british: american for american, british in pairs}
