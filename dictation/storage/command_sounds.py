"""Gives the spoken commands what they need to know words by their sound."""

from dataclasses import dataclass

from dictation.hotwords.sounds.dictionaries import commonness
from dictation.hotwords.sounds.distance import distance
from dictation.hotwords.sounds.pronouncing import in_every_way

_RARE = 3.5  # on the Zipf scale: three times in a million words


@dataclass(frozen=True)
class LanguageSounds:
    code: str

    def ways_to_say(self, text: str) -> list[str]:
        return in_every_way(text, self.code)

    def distance(self, sounds: str, others: str) -> float:
        return distance(sounds, others)

    def is_rare(self, word: str) -> bool:
        return commonness(word.lower(), self.code) < _RARE
