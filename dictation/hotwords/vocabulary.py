"""The user's terms, prepared for one model."""

import copy
import math
from collections.abc import Iterable, Sequence

from dictation.decoding.tokens import TokenTable
from dictation.hotwords.bias import Bias
from dictation.hotwords.lexicon import Lexicon
from dictation.hotwords.sounds.dictionaries import load_dictionaries
from dictation.hotwords.sounds.index import Likeness, SoundIndex
from dictation.hotwords.sounds.pronouncing import can_be_said
from dictation.hotwords.term import Hotword
from dictation.letters import fold

ENGLISH = "en"
# A model may hear this many more words than a term has.
_EXTRA_WORDS, _MOST_WORDS = 3, 8
# A term of a shorter list is not said more often for that.
_SHORTEST_LIST = 100
# So many words are not taken for others, and the search must get their marks right too.
_WORDS_OF_PHRASE = 3
_NATS_PER_LOG_STRENGTH = 2.0


class Vocabulary:
    """In English, terms are weighed by their sound after a plain search.

    The search is biased in other languages, for phrases, for terms that are suppressed or in
    another script, and for `commands`, whose words are so ordinary that their spelling finds them.
    """

    def __init__(
        self,
        hotwords: Iterable[Hotword],
        table: TokenTable,
        boost: float,
        commands: Sequence[Hotword] = (),
    ) -> None:
        listed = list(hotwords)
        self.lexicon = Lexicon([*commands, *listed])
        self._table = table
        self._boost = boost
        self._sounded = [each for each in listed if self._is_sounded(each)]
        self._passing = SoundIndex(())
        # Shared with the copies that `with_passing` makes.
        self._indexes: list[SoundIndex] = []
        self._biases = {True: self._bias_of(Lexicon([*commands, *filter(self._is_biased, listed)]))}
        longest = max((each.term.count(" ") + 1 for each in self._sounded), default=1)
        self.most_words = min(longest + _EXTRA_WORDS, _MOST_WORDS)

    def with_passing(self, terms: Iterable[str]) -> "Vocabulary":
        """A copy with a few more terms, which is quick to make however long the list is."""
        added = [Hotword(term) for term in terms if not self._has(term)]
        if not added:
            return self
        other = copy.copy(self)
        other.lexicon = Lexicon(added, self.lexicon)
        other._passing = SoundIndex(filter(self._is_sounded, added))
        other._biases = {True: self._biases[True]}
        return other

    def prepare(self, language: str) -> None:
        """Do now what the first utterance in that language would wait for."""
        self.bias(language)
        if self.is_weighed(language):
            self._index()
            load_dictionaries()

    def is_weighed(self, language: str) -> bool:
        return language == ENGLISH and bool(self._boost and self.lexicon)

    def bias(self, language: str) -> Bias | None:
        if (is_english := language == ENGLISH) not in self._biases:
            self._biases[is_english] = self._bias_of(self.lexicon)
        return self._biases[is_english]

    def like(self, sounds: str, furthest: float) -> list[Likeness]:
        found = self._index().like(sounds, furthest) + self._passing.like(sounds, furthest)
        return sorted(found, key=lambda each: each.distance)

    def favour(self, hotword: Hotword) -> float:
        """The log of how much likelier it is than a term of normal strength among 1,000."""
        among = max(len(self._sounded), _SHORTEST_LIST) / 1000
        return _NATS_PER_LOG_STRENGTH * math.log(self._boost * hotword.strength) - math.log(among)

    def _index(self) -> SoundIndex:
        if not self._indexes:
            self._indexes.append(SoundIndex(self._sounded))
        return self._indexes[0]

    def _is_sounded(self, hotword: Hotword) -> bool:
        return self._boost * hotword.strength > 0 and can_be_said(hotword.term)

    def _is_biased(self, hotword: Hotword) -> bool:
        is_phrase = len(hotword.term.split()) >= _WORDS_OF_PHRASE
        return bool(hotword.strength) and (is_phrase or not self._is_sounded(hotword))

    def _has(self, term: str) -> bool:
        node = self.lexicon.node(fold(term).encode())
        return bool(node and node.hotword)

    def _bias_of(self, lexicon: Lexicon) -> Bias | None:
        return Bias(lexicon, self._table, self._boost) if self._boost and lexicon else None
