"""The user's terms, arranged for look-up by prefix."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from dictation.decoding.spelling import fold, joins_word, spellings
from dictation.hotword import Hotword

_ABOVE_ANY_UTF8 = b"\xff"


@dataclass(frozen=True)
class Hit:
    """`text[start:end]` is one of the spellings of `hotword`."""

    start: int
    end: int
    hotword: Hotword


class Lexicon:
    """A byte trie kept as a sorted list: a node is a prefix, and its subtree is a slice."""

    def __init__(self, hotwords: Iterable[Hotword]) -> None:
        own: dict[bytes, Hotword] = {}
        borrowed: dict[bytes, Hotword] = {}
        self.term_count = 0
        for hotword in hotwords:
            self.term_count += 1
            first, *others = spellings(hotword.term)
            own[first.encode()] = hotword
            for form in hotword.sounds_like:
                others += spellings(form)
            for spelling in others:
                borrowed[spelling.encode()] = hotword
        self._hotwords = borrowed | own
        self._keys = sorted(self._hotwords)
        self._strengths = [self._hotwords[key].strength for key in self._keys]
        self.strongest_under = lru_cache(maxsize=65_536)(self._strongest_under)

    def __bool__(self) -> bool:
        return bool(self._keys)

    def get(self, spelling: bytes) -> Hotword | None:
        return self._hotwords.get(spelling)

    def _strongest_under(self, prefix: bytes) -> float | None:
        """The highest strength of the terms that start with `prefix`; None if none does."""
        first = bisect_left(self._keys, prefix)
        last = bisect_left(self._keys, prefix + _ABOVE_ANY_UTF8, first)
        return max(self._strengths[first:last], default=None)

    def find(self, text: str) -> Iterator[Hit]:
        """The whole terms in `text`. Of two that overlap, the earlier wins, then the longer."""
        folded = fold(text)
        start = 0
        while start < len(folded):
            hit = self._longest_at(folded, start) if _is_boundary(folded, start) else None
            if hit:
                yield hit
            start = hit.end if hit else start + 1

    def _longest_at(self, folded: str, start: int) -> Hit | None:
        longest = None
        for end in range(start + 1, len(folded) + 1):
            prefix = folded[start:end].encode()
            if self.strongest_under(prefix) is None:
                break
            if (hotword := self.get(prefix)) and _is_boundary(folded, end):
                longest = Hit(start, end, hotword)
        return longest


def _is_boundary(text: str, index: int) -> bool:
    return index in (0, len(text)) or not (joins_word(text[index - 1]) and joins_word(text[index]))
