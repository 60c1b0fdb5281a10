"""The log odds that a listed term was said where the model wrote something else.

There are two ways to win. A model that knows a term can support it almost as well as its own words.
One that does not spells what it hears, and then the likeness of the sounds counts most. The weights
come from a logistic fit; docs/hotwords.md says on what. All amounts are nats.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import Levenshtein

from dictation.hotwords.sounds.dictionaries import commonness, look_alikes
from dictation.hotwords.sounds.distance import distance, outline
from dictation.hotwords.sounds.index import FURTHEST, Likeness
from dictation.hotwords.sounds.pronouncing import as_english
from dictation.hotwords.spellings import spellings
from dictation.hotwords.stretches import Stretch
from dictation.letters import fold

LEAST_SUPPORT = -25.0
"""Below this, the model says only that it would never spell the term so."""

_BY_SOUND = 2.2
_PER_DISTANCE_SHARE = -20.5
_PER_FIRST_SOUND = -1.85
_PER_LOG_SOUNDS, _MOST_SOUNDS = 2.75, 12
_PER_SUPPORT = 0.15
_PER_LOG_DOUBT, _LEAST_DOUBT, _MOST_DOUBT = 0.25, 0.02, 4.0
_PER_LOG_DOUBT_OF_WORD = 1.0
_PLAIN_EDGE = -3.0
_BOTH_NAMES = 2.2
# A model that knew the term would have written it.
_PER_TERM_COMMONNESS = -1.0
# Sound alone seldom replaces a word that is in use. A run of them may make no sense: "engine X".
_PER_COMMONNESS, _PER_COMMONNESS_OF_RUN = -1.5, -0.8

_BY_MODEL = 8.8
_BY_MODEL_PER_DISTANCE_SHARE = -5.6
_BY_MODEL_PER_COMMONNESS = -0.35

# On the Zipf scale: words such as "the", "window", "chimney", "comma" and "aplomb".
_SMALL, _EVERYDAY, _ORDINARY, _FAMILIAR, _IN_USE = 6.0, 4.8, 3.5, 3.0, 2.5
# What a model charges for rarity alone, for each step of that scale.
_RARITY = 1.5
_HEAD_START = 1.0
# Between two words that it knows, a model this unsure lets the list decide.
_TOSS_UP = 2.5
_PER_SURPLUS_SOUND = -5.0

# A real word that explains the sound better keeps a term out, unless the model is this torn.
_TORN = -3.0
_ANOTHER_WORD = 0.65
_LONG_WORD = 7
_RIVALS = 2
_MUCH_NEARER, _NEAR_SHARE = 0.2, 0.25

_SURE, _FAIRLY_SURE, _DOUBTFUL = -0.1, -0.3, -0.7
# As a distance for each sound.
_SAME_SOUND, _NEAR_SOUND = 0.06, 0.3

Support = Callable[[str], float]
"""For a folded spelling: by how much the model prefers it to its own words. Seldom above 0."""

_ENDING = re.compile("'?s?'?$")


def furthest_for(stretch: Stretch) -> float:
    """How far to look for terms. Most words are ordinary and sure, and are passed over quickly."""
    is_ordinary = not stretch.is_name and _commonness_of(stretch.text) >= _ORDINARY
    has_plain_edge = _has_plain_edge(stretch)
    if (is_ordinary or has_plain_edge) and stretch.log_prob > _SURE:
        return _SAME_SOUND
    if has_plain_edge or (is_ordinary and stretch.log_prob > _DOUBTFUL):
        return _NEAR_SOUND
    return FURTHEST


@dataclass(frozen=True)
class Odds:
    stretch: Stretch
    likeness: Likeness
    favour: float
    """The log of how much likelier the term is than one of normal strength among 1,000."""

    @cached_property
    def spelling(self) -> str:
        """The one of the term's that the model is asked about."""
        hotword, heard = self.likeness.hotword, fold(self.stretch.text)
        forms = (each for form in (hotword.term, *hotword.sounds_like) for each in spellings(form))
        return min(forms, key=lambda each: Levenshtein.distance(each, heard))

    def given(self, support_for: Support) -> float:
        support = support_for(self.spelling)
        lead = self.at_most(support)
        return min(lead, self._against_real_word(support, support_for)) if lead > 0 else lead

    def at_most(self, support: float) -> float:
        """With that support for the term, and whatever other words there are."""
        return max(self._by_sound + _PER_SUPPORT * support, self._bonus + support)

    def least_support_for(self, lead: float) -> float:
        return max(LEAST_SUPPORT, min((lead - self._by_sound) / _PER_SUPPORT, lead - self._bonus))

    @cached_property
    def _bonus(self) -> float:
        """What the model's support is raised by."""
        if self._is_other_form:
            return max(_HEAD_START, min(_TOSS_UP, self.favour + self._rarity))
        bonus = (
            _BY_MODEL
            + self.favour
            + _BY_MODEL_PER_DISTANCE_SHARE * self._distance_share
            + _BY_MODEL_PER_COMMONNESS * self._term_commonness
        )
        if self._are_both_known:
            torn = _TOSS_UP + min(0.0, self.favour) if self._term_commonness < _EVERYDAY else 0.0
            bonus = min(bonus, max(torn, self.favour + self._rarity))
        return max(0.0, bonus + self._leftover, min(bonus, _TOSS_UP))

    @cached_property
    def _by_sound(self) -> float:
        if self._is_other_form or self._are_both_known:
            return -math.inf
        stretch, heard, term = self.stretch, self._heard, self.likeness.sounds
        known = 0.0 if self._are_both_names else _commonness_of(stretch.text)
        doubt = math.log(_LEAST_DOUBT + min(-stretch.log_prob, _MOST_DOUBT))
        per_commonness = _PER_COMMONNESS_OF_RUN if len(stretch.words) > 1 else _PER_COMMONNESS
        return (
            _BY_SOUND
            + self.favour
            + _PER_DISTANCE_SHARE * self._distance_share
            + _PER_FIRST_SOUND * distance(heard[0], term[0])
            + _PER_LOG_SOUNDS * math.log(min(len(heard), len(term), _MOST_SOUNDS))
            + self._leftover
            + _PER_LOG_DOUBT * doubt
            + _PER_LOG_DOUBT_OF_WORD * min(doubt, 0.0) * (known > 0)
            + _PLAIN_EDGE * _has_plain_edge(stretch)
            + _PER_TERM_COMMONNESS * self._term_commonness
            + _BOTH_NAMES * self._are_both_names
            + per_commonness * max(0.0, known - _IN_USE)
        )

    def _against_real_word(self, support: float, support_for: Support) -> float:
        """The lead over a word that sounds unlike the term, and more like what was heard."""
        words, is_unlike = self.stretch.words, self._is_unlike_term(self._heard)
        if len(words) == 1 and _commonness_of(words[0]) >= _IN_USE:
            return support + self._rarity - _TORN if is_unlike else math.inf
        if support >= _TORN:
            return math.inf
        if is_unlike and any(_commonness_of(w) and len(as_english(w)) >= _LONG_WORD for w in words):
            return support - _TORN
        has_rival = any(support_for(word) >= support + _TORN for word in self._nearer_words())
        return support - _TORN if has_rival else math.inf

    def _nearer_words(self) -> list[str]:
        """The nearest first."""
        nearer = min(self.likeness.distance - _MUCH_NEARER, _NEAR_SHARE * len(self._heard))
        if len(self.likeness.sounds) < _LONG_WORD or nearer <= 0:
            return []
        others = look_alikes("".join(filter(str.isalpha, self.stretch.text.lower())))
        ranked = sorted((distance(self._heard, as_english(word)), word) for word in others)
        return [w for apart, w in ranked if apart < nearer and self._is_unlike_term(as_english(w))][
            :_RIVALS
        ]

    def _is_unlike_term(self, sounds: str) -> bool:
        """The vowels of a long word tell little: neither the rules nor the ear are sure."""
        term = self.likeness.sounds
        if len(term) >= _LONG_WORD and outline(sounds) == outline(term):
            return False
        return distance(sounds, term) >= _ANOTHER_WORD

    @cached_property
    def _heard(self) -> str:
        return as_english(self.stretch.text)

    @cached_property
    def _leftover(self) -> float:
        """A model seldom hears a syllable that was not said: "valganciclovir", "valaciclovir"."""
        surplus = len(outline(self._heard)) - len(outline(self.likeness.sounds))
        return _PER_SURPLUS_SOUND * max(0, surplus - 1)

    @property
    def _distance_share(self) -> float:
        return self.likeness.distance / max(len(self._heard), len(self.likeness.sounds))

    @cached_property
    def _term_commonness(self) -> float:
        return _commonness_of(self.spelling)

    @property
    def _rarity(self) -> float:
        return _RARITY * (_commonness_of(self.stretch.text) - self._term_commonness)

    @property
    def _are_both_names(self) -> bool:
        return self.stretch.is_name and not self.likeness.hotword.term.islower()

    @cached_property
    def _are_both_known(self) -> bool:
        """Then the model's sense of the context decides: "see sharp" or "C sharp"."""
        is_in_use = _commonness_of(self.stretch.text) >= _IN_USE and not self._are_both_names
        return is_in_use and self._term_commonness >= _FAMILIAR

    @cached_property
    def _is_other_form(self) -> bool:
        """The model knows better than the list whether it is "river", "rivers" or "river's"."""
        heard = fold(self.stretch.text)
        is_same_stem = _ENDING.sub("", heard) == _ENDING.sub("", self.spelling)
        return is_same_stem and commonness(heard) > 0


def _has_plain_edge(stretch: Stretch) -> bool:
    """Whether it starts or ends with a small word that is surely just that. "A" may be anything."""
    edges = ((stretch.words[end].lower(), stretch.log_probs[end]) for end in (0, -1))
    return len(stretch.words) > 1 and any(
        log_prob > _FAIRLY_SURE and word != "a" and commonness(word) > _SMALL
        for word, log_prob in edges
    )


def _commonness_of(text: str) -> float:
    """That of its rarest word."""
    return min(map(commonness, fold(text).split()))
