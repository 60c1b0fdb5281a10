"""Finds the words that the user has corrected, by comparing a text with what became of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from dictation.hotwords.names import is_ordinary
from dictation.hotwords.teaching import likeness
from dictation.text.readings import Span, bare_words
from dictation.text.sentences import opens_sentence

MOST_WORDS = 4
_POSSESSIVE = re.compile(r"['’]s$")
_FEWEST_UNCHANGED = 2


@dataclass(frozen=True)
class Correction:
    heard: str
    written: str
    lists: tuple[str, ...] = ()
    """Those of the app's profile, if it chooses any."""

    def is_of_a_term(self, language: str) -> bool:
        """Not "Tuesday" for "Monday", which is a change of mind or of style."""
        return not all(is_ordinary(word, language) for word in _Words(self.written).words)

    def without_added_words(self, language: str) -> "Correction":
        """The user may have typed on after the term, or put a word before it."""
        written = _Words(self.written)
        rare = [at for at, word in enumerate(written.words) if not is_ordinary(word, language)]
        if not rare or len(written.words) <= len(self.heard.split()):
            return self
        choices = (written.text(rare[0], rare[-1] + 1), self.written)
        return replace(self, written=max(choices, key=lambda text: likeness(text, self.heard)))


def correction_of(old: str, new: str) -> Correction | None:
    """Of two versions of a few words. Those that they share at their ends are left out."""
    before, after = _Words(old), _Words(new)
    changes = SequenceMatcher(None, before.words, after.words, autojunk=False).get_opcodes()
    changed = [change for change in changes if change[0] != "equal"]
    if not changed:
        return None
    first, last = changed[0], changed[-1]
    return _between(before.text(first[1], last[2]), after.text(first[3], last[4]))


def corrections_in(old: str, new: str, language: str) -> Iterator[Correction]:
    """`new` may have much else around it. There are none unless most of `old` is still there."""
    before, after = _Words(old), _Words(new)
    old_keys, new_keys = before.keys(), after.keys()
    anchor = SequenceMatcher(None, old_keys, new_keys, autojunk=False).find_longest_match()
    # Only there, or its commoner words would be matched all over the text.
    slack = 2 * MOST_WORDS
    offset = max(0, anchor.b - anchor.a - slack)
    near = new_keys[offset : anchor.b - anchor.a + len(old_keys) + slack]
    changes = SequenceMatcher(None, old_keys, near, autojunk=False).get_opcodes()
    unchanged = sum(end - start for kind, start, end, *_ in changes if kind == "equal")
    if unchanged < max(_FEWEST_UNCHANGED, len(old_keys) / 2):
        return
    for kind, start, end, new_start, new_end in changes:
        if kind != "replace":
            continue
        places = list(range(offset + new_start, offset + new_end))
        # At its ends, the sentences next to it are in the difference too.
        if start == 0:
            places = after.sentences(places)[-1]
        elif end == len(old_keys):
            places = after.sentences(places)[0]
        found = Correction(before.text(start, end), after.text(places[0], places[-1] + 1))
        if correction := _between(found.heard, found.without_added_words(language).written):
            yield correction


def _between(heard: str, written: str) -> Correction | None:
    if _POSSESSIVE.search(written):
        heard, written = _POSSESSIVE.sub("", heard), _POSSESSIVE.sub("", written)
    is_short = all(0 < len(text.split()) <= MOST_WORDS for text in (heard, written))
    is_one_line = len(f"{heard} {written}".splitlines()) == 1
    is_half_erased = heard.startswith(written)
    if is_short and is_one_line and not is_half_erased and any(map(str.isalpha, written)):
        return Correction(heard, written)
    return None


class _Words:
    def __init__(self, text: str) -> None:
        self._text = text
        self._spans: list[Span] = bare_words(text)
        self.words = [text[start:end] for start, end in self._spans]

    def keys(self) -> list[str]:
        """The first letter's case depends on where a word stands."""
        return [(word[0].lower() + word[1:]).replace("’", "'") for word in self.words]

    def text(self, first: int, end: int) -> str:
        return self._text[self._spans[first][0] : self._spans[end - 1][1]] if first < end else ""

    def sentences(self, places: Sequence[int]) -> list[list[int]]:
        sentences = [[places[0]]]
        for place in places[1:]:
            start = self._spans[place][0]
            between = self._text[self._spans[place - 1][1] : start]
            if opens_sentence(self._text, start) or between.strip() in (":", ";"):
                sentences.append([])
            sentences[-1].append(place)
        return sentences
