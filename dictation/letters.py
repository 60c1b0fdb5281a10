"""Letter case, scripts, and where words begin and end."""

import re
import unicodedata
from functools import lru_cache

# Thai, Lao, Tibetan, Myanmar, Khmer, and the scripts of Chinese and Japanese.
_UNSPACED = re.compile(
    "[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u2e80-\u312f\u3190-\u9fff"
    "\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff]"
)
_ALIKE = {"’": "'", "ʼ": "'", "-": " ", "‐": " ", "‑": " "}
_SCRIPTS = {"bg": "CYRILLIC", "ru": "CYRILLIC", "uk": "CYRILLIC", "el": "GREEK"}


@lru_cache(maxsize=8192)
def fold_character(character: str) -> str:
    """Fold its case to a single character, so that offsets in folded text stay valid."""
    if character.isspace():
        return " "
    return _ALIKE.get(character) or character.lower()[0].replace("ς", "σ").replace("ё", "е")


def fold(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text.lower().replace("-", " ")
    return "".join(map(fold_character, text))


@lru_cache(maxsize=8192)
def is_unspaced(character: str) -> bool:
    """Whether the character's script is written without spaces between words."""
    return bool(_UNSPACED.match(character))


@lru_cache(maxsize=8192)
def joins_word(character: str) -> bool:
    """Whether no word can begin or end between this character and another like it."""
    return unicodedata.category(character)[0] in "LMN" and not is_unspaced(character)


def script_of(language: str) -> str:
    """The script of a European language, as `scripts_in` names it."""
    return _SCRIPTS.get(language, "LATIN")


def scripts_in(text: str) -> set[str]:
    """The scripts of the text's letters, such as LATIN or CYRILLIC."""
    letters = filter(str.isalpha, set(unicodedata.normalize("NFKD", text)))
    return {unicodedata.name(letter, "").partition(" ")[0] for letter in letters}
