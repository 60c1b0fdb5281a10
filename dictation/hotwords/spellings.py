"""Which spellings count as the same term."""

import re
import unicodedata
from itertools import product

from dictation.hotwords.term import Hotword
from dictation.letters import fold

# Where a term such as PySide6 or Node.js may be written joined or apart.
_JOINT = re.compile(
    r"(?<=[^\W_])[-._/](?=[^\W_])|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z][a-z])(?=[A-Z][a-z])"
    r"|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z]{2})"
)
_MOST_JOINTS = 3
_MOST_COMMAS = 2
# Each symbol with the ways to say it. Parakeet has no token for any of them but the full stop.
_SPOKEN_SYMBOLS = {
    "#": (" sharp ", " hash "),
    "+": (" plus ",),
    "&": (" and ",),
    "@": (" at ",),
    "_": (" ", " underscore "),
    ".": (".", " dot "),
}
_UNSPOKEN_SYMBOLS = str.maketrans(dict.fromkeys('"();[]“”', " "))


def spellings(term: str) -> list[str]:
    """The folded ways in which a model may write `term`, starting with its own."""
    if term.isascii() and term.isalpha() and term[1:].islower():
        return [term.lower()]
    forms = [term, *_joined(_JOINT.split(term), ("", " "), _MOST_JOINTS)]
    # A comma is not said. Two words with a full stop between them may well be two sentences.
    pauses = (", ", " ", ". ") if len(term.split()) > 2 else (", ", " ")
    forms += _joined(term.split(", "), pauses, _MOST_COMMAS)
    forms += _as_spoken(term)
    if not term.isascii():
        forms += [_without_latin_accents(form) for form in forms]
    return list(dict.fromkeys(" ".join(fold(form).split()) for form in forms))


def _joined(parts: list[str], gaps: tuple[str, ...], most_mixed: int) -> list[str]:
    """With each choice of gaps or, if there are too many places, the same gap in all of them."""
    if len(parts) - 1 > most_mixed:
        return [gap.join(parts) for gap in gaps]
    return [
        "".join(part + gap for part, gap in zip(parts, (*chosen, ""), strict=True))
        for chosen in product(gaps, repeat=len(parts) - 1)
    ]


def _as_spoken(term: str) -> list[str]:
    if not any(map(str.isalnum, term)):
        return []
    forms = [term.translate(_UNSPOKEN_SYMBOLS)]
    for symbol, ways in _SPOKEN_SYMBOLS.items():
        # The full stop of an abbreviation is not said.
        if symbol in term and not (symbol == "." and (term.endswith(".") or ". " in term)):
            forms = [form.replace(symbol, said) for form in forms for said in ways]
    return forms


def _without_latin_accents(text: str) -> str:
    bases = (unicodedata.normalize("NFD", character)[0] for character in text)
    return "".join(b if b.isascii() else c for b, c in zip(bases, text, strict=True))


def plural_ending(hotword: Hotword) -> str:
    """What English adds for more than one. Empty where that would only make another word."""
    term = hotword.term.lower()
    if hotword.replacement or len(term) < 3 or not "a" <= term[-1] <= "z":
        return ""
    return "es" if term.endswith(("s", "x", "z", "ch", "sh")) else "s"
