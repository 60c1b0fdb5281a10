"""Writes recognised hotwords as the user spells them."""

import re
from collections.abc import Callable

from dictation.hotwords.lexicon import Hit
from dictation.text.sentences import STOPS
from dictation.text.sentences import opens_sentence as opens_sentence

_ADDRESS = re.compile(r"(?<!\S)(?:\S+@\w|\w+://|www\.|[~.]*/\w)\S*\w")


def replaced_end(text: str, hit: Hit) -> int:
    """A snippet is written as it is stored, so it also replaces a stop that the model added."""
    snippet, rest = hit.hotword.replacement, text[hit.end :]
    marks = len(rest) - len(rest.lstrip(STOPS))
    is_alone = not hit.start and marks == len(rest)
    return hit.end + marks if snippet and (is_alone or snippet[-1] in STOPS) else hit.end


def respell(text: str, hit: Hit, is_everyday: Callable[[str], bool]) -> str | None:
    """What to write for `hit`. None for an everyday word, or a part of an address or a path."""
    heard = text[hit.start : hit.end]
    for address in _ADDRESS.finditer(text):
        if address.start() <= hit.start and hit.end <= address.end() and address[0] != heard:
            return None
    if hit.hotword.replacement:
        return hit.hotword.replacement
    term = hit.hotword.term + hit.ending
    # Listing "Will" or "IT" must not change every "will" and "it".
    recased = heard != term and heard.lower() == term.lower()
    if recased and is_everyday(heard.lower()) and (heard.islower() or hit.hotword.term.isupper()):
        return None
    # A term that is all in lower case still takes a capital at the start of a sentence.
    if opens_sentence(text, hit.start) and term.islower() and heard == term[0].upper() + term[1:]:
        return heard
    return term
