"""The user's terms, arranged for look-up by prefix."""

from bisect import bisect, bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from dictation.hotwords.spellings import plural_ending, spellings
from dictation.hotwords.term import Hotword
from dictation.letters import fold, is_unspaced, joins_word

_ABOVE_ANY_UTF8 = b"\xff"
_LONGEST_SPAN = 200


@dataclass(frozen=True)
class Hit:
    """`text[start:end]` is one of the spellings of `hotword`, followed by a plural `ending`."""

    start: int
    end: int
    hotword: Hotword
    ending: str = ""


class Node(NamedTuple):
    """What is known of the spellings that start with some prefix."""

    strongest: float
    hotword: Hotword | None
    """The term that the prefix spells in full."""
    ending: str


class Lexicon:
    """A byte trie kept as a sorted list: a node is a prefix, and its subtree is a slice."""

    def __init__(self, hotwords: Iterable[Hotword], base: "Lexicon | None" = None) -> None:
        """It also has the terms of `base`, at no cost. Its own come first where they clash."""
        own: dict[bytes, Hotword] = {}
        borrowed: dict[bytes, Hotword] = {}
        self._base = base
        # Two terms can differ in case alone, as "mm" and "mM" do.
        self._by_term: dict[str, Hotword] = {}
        for hotword in hotwords:
            self._by_term[hotword.term] = hotword
            first, *others = spellings(hotword.term)
            own[first.encode()] = hotword
            for form in hotword.sounds_like:
                others += spellings(form)
            for spelling in others:
                borrowed[spelling.encode()] = hotword
        self._hotwords: dict[bytes, Hotword] = borrowed | own
        self._keys = sorted(self._hotwords)
        self._strengths = [self._hotwords[key].strength for key in self._keys]
        self.node = lru_cache(maxsize=65_536)(self._node)

    def __bool__(self) -> bool:
        return bool(self._keys or self._base)

    def named(self, term: str) -> Hotword | None:
        return self._by_term.get(term) or (self._base.named(term) if self._base else None)

    def goes_on(self, prefix: bytes) -> bool:
        """Whether a longer spelling starts with it."""
        following = self._keys[(at := bisect(self._keys, prefix)) : at + 1]
        has_own = any(each.startswith(prefix) for each in following)
        return has_own or bool(self._base and self._base.goes_on(prefix))

    def spellings_under(self, prefix: bytes) -> list[bytes]:
        others = self._base.spellings_under(prefix) if self._base else []
        return self._keys[self._subtree(prefix)] + others

    def _subtree(self, prefix: bytes) -> slice:
        first = bisect_left(self._keys, prefix)
        return slice(first, bisect_left(self._keys, prefix + _ABOVE_ANY_UTF8, first))

    def _node(self, prefix: bytes) -> Node | None:
        """None if no term, nor its plural, starts with `prefix`."""
        strengths = self._strengths[self._subtree(prefix)]
        whole, whole_ending = self._hotwords.get(prefix), ""
        for tail in ("s", "es", "e"):
            stem = prefix.removesuffix(tail.encode())
            singular = self._hotwords.get(stem) if stem != prefix else None
            if singular and (ending := plural_ending(singular)).startswith(tail):
                strengths.append(singular.strength)
                if whole is None and tail == ending:
                    whole, whole_ending = singular, ending
        if below := self._base.node(prefix) if self._base else None:
            strengths.append(below.strongest)
            if below.hotword and (whole is None or (whole_ending and not below.ending)):
                whole, whole_ending = below.hotword, below.ending
        return Node(max(strengths), whole, whole_ending) if strengths else None

    def find(self, text: str) -> Iterator[Hit]:
        """The whole terms in `text`. Of two that overlap, the earlier wins, then the longer."""
        folded = fold(text)
        start = 0
        while start < len(folded):
            hit = self._longest_at(folded, start) if _is_boundary(folded, start) else None
            if hit and (exact := self.named(text[hit.start : hit.end])):
                hit = Hit(hit.start, hit.end, exact)
            if hit:
                yield hit
            start = hit.end if hit else start + 1

    def without_terms(self, text: str) -> str:
        for hit in reversed(list(self.find(text) if self else ())):
            text = text[: hit.start] + text[hit.end :]
        return text

    def may_span_end(self, text: str) -> bool:
        """Whether a term could start in `text` and go on in the next word."""
        folded = fold(text[-_LONGEST_SPAN:])
        gap = "" if is_unspaced(folded[-1:] or " ") else " "
        starts = (start for start in range(len(folded)) if _is_boundary(folded, start))
        return any(self.node((folded[start:] + gap).encode()) for start in starts)

    def _longest_at(self, folded: str, start: int) -> Hit | None:
        longest = None
        for end in range(start + 1, len(folded) + 1):
            node = self.node(folded[start:end].encode())
            if node is None:
                break
            if node.hotword and (_is_boundary(folded, end) or _has_number(folded, start, end)):
                longest = Hit(start, end, node.hotword, node.ending)
        return longest


def _is_boundary(text: str, index: int) -> bool:
    return index in (0, len(text)) or not (joins_word(text[index - 1]) and joins_word(text[index]))


def _has_number(text: str, start: int, end: int) -> bool:
    """Whether a model joined one to a term, as in "node.js20". "user1" may be meant so."""
    return "." in text[start:end] and text[end - 1].isalpha() and text[end].isdigit()
