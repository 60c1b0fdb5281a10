"""How common a word is in a language, from the wordfreq library's lists."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from dictation.text.word_data import frequencies_in, frequency_list, mapped

# These cover "will", "mark" and "apple", but not "swift" or "python".
EVERYDAY_WORDS = 5000
# The library has none for these. Their commonest words are enough to tell them from the others.
_SHORT_LISTS = {
    "et": "ja on ei et ta see oli ka kui ma mis aga oma siis nii või ning seda kes mida kas veel "
    "nad me sa selle kuid juba pole ole väga mitte nagu kõik üks ainult nüüd oleks olen tema mina "
    "meie kus sest välja midagi miks kuidas saab pärast vaid üle tuleb olid jah palun tere aitäh",
    "mt": "il l u li ta' tal ma fil għal dan minn biex f kien jew din hu lil fuq ma' jekk kif meta "
    "wkoll xi aktar kollha għandu hemm se qed mill lill bil għall fl huwa hija kienet dawn iżda "
    "imma mhux jien aħna għax wara bħala issa ħafna kull sena biss fejn ħaġa iva le grazzi bonġu",
}


def is_everyday(word: str, language: str) -> bool:
    """A language that has no list is judged by the English one, for the terms that it borrows."""
    return word.casefold() in (everyday_ranks(language) or everyday_ranks("en"))


@cache
def everyday_ranks(language: str) -> dict[str, int]:
    """Like `word_ranks` for the commonest words only, so it can be cached for many languages."""
    return {word: rank for rank, word in enumerate(_words(language, EVERYDAY_WORDS))}


@lru_cache(maxsize=4)
def word_ranks(language: str) -> dict[str, int]:
    """The case-folded words that come at least once in a million, the commonest at 0.

    Empty if there is no list for the language.
    """
    return {word: rank for rank, word in enumerate(_words(language))}


def _words(language: str, most: int = -1) -> list[str]:
    if not (source := frequency_list(language, "small")):
        return _SHORT_LISTS.get(language, "").split()

    def build() -> NDArray[np.uint8]:
        return np.frombuffer("\n".join(w for w, _ in frequencies_in(source)).encode(), np.uint8)

    words = mapped(f"ranks-{language}", [source], build).tobytes().decode().split("\n", most)
    return words if most < 0 else words[:most]
