"""Writes a language's list of words that are usually written without a capital.

Usage: python scripts/small_words.py TOKENIZER_JSON_OF_WHISPER LANGUAGE...

Whisper's tokens are numbered by frequency, so "store" comes before "Store", and "John" before
"john". wordfreq says which tokens are words of the language.
"""

import sys
import textwrap
from pathlib import Path

from wordfreq import zipf_frequency

from dictation.decoding.tokens import read_pieces
from dictation.text.language import FOLDER, load_language

LEAST_ZIPF = 3.2
EVERYDAY_ZIPF = 5.8
WRITE_DAYS_SMALL = ("es", "fr")


def is_word(word: str, code: str) -> bool:
    own = zipf_frequency(word, code)
    if code == "en" or own >= EVERYDAY_ZIPF:
        return own >= LEAST_ZIPF and word != "i"
    # English "hand" and "problem" say nothing of the German nouns.
    lead = 1 if load_language(code).grammar.nouns_are_capitalised else -1
    return own >= LEAST_ZIPF and own >= zipf_frequency(word, "en") + lead


def small_days(code: str) -> set[str]:
    """Whisper has a token for few of them. Months are left out, since several are also names."""
    days = load_language(code).corrections.kinds["day"] if code in WRITE_DAYS_SMALL else ()
    return set(filter(str.isalpha, days))


def main(tokenizer: str, *codes: str) -> None:
    commonest: dict[str, str] = {}
    for piece in read_pieces(Path(tokenizer)):
        text = piece.decode(errors="replace")
        if text.startswith(" ") and text[1:].isalpha():
            commonest.setdefault(text[1:].lower(), text[1:])
    for code in codes:
        small = {word for word in commonest.values() if word.islower() and is_word(word, code)}
        words = sorted(small | small_days(code))
        text = textwrap.fill(" ".join(words), 100) + "\n"
        (FOLDER / code / "small-words.txt").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
