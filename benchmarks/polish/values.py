"""Compares a written form with NeMo's by its value, since NeMo's style is not an everyday one."""

import re
import unicodedata
from decimal import Decimal
from enum import Enum, auto

from text_to_num import alpha2digit

_SCALES = {"thousand": 10**3, "mill": 10**6, "billion": 10**9, "trillion": 10**12}
_MINOR_UNITS = r"cent(?:s|imes|avos?)?"


class Verdict(Enum):
    RIGHT = auto()
    IN_WORDS = auto()
    """Some of it was left as it was said."""
    WRONG = auto()


def judge(text: str, spoken: str, written: str, kind: str, language: str) -> Verdict:
    """Units and months are not compared, only the numbers; addresses are compared whole."""
    if kind == "electronic":
        if text.lower() == written.lower():
            return Verdict.RIGHT
        joined = re.findall(r"\S*\w[.@]\w\S*", text.lower())
        is_part = all(part in written.lower().replace(" ", "") for part in joined)
        return Verdict.IN_WORDS if is_part else Verdict.WRONG
    wanted, found = _values(written, kind, language), _values(text, kind, language)
    if not found:
        # "Third" and "una hora" are how people write them.
        is_small = len(wanted) <= 1 and all(abs(Decimal(value)) < 10 for value in wanted)
        return Verdict.RIGHT if text == spoken and is_small and kind != "time" else Verdict.IN_WORDS
    if found == wanted:
        return Verdict.RIGHT
    rest = re.sub(r"\S*\d\S*|\bmill\w+|\w+illion", "", text)
    has_number_words = bool(re.search(r"\d", alpha2digit(rest, language, 0)))
    return Verdict.IN_WORDS if has_number_words else Verdict.WRONG


def _from_roman(found: re.Match[str]) -> str:
    return str(
        10 * len(found[1])
        + ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"].index(found[2])
    )


def _values(text: str, kind: str, language: str) -> list[str]:
    text = unicodedata.normalize("NFKC", re.sub("[²³]", "", text)).lower()
    text = text.replace(" 1/2", ",5")
    text = (
        re.sub(r"\b(x+)(ix|iv|v?i{0,3})(?=e?\b)", _from_roman, text)
        if kind != "telephone"
        else text
    )
    if kind == "telephone":
        return ["".join(re.findall(r"\d", text))] if re.search(r"\d", text) else []
    if kind in ("time", "date"):
        return [str(int(each)) for each in re.findall(r"\d+", text) if int(each)]
    text = re.sub(r"(?<=\d)[ ,](?=\d)" if language == "en" else r"(?<=\d)[ .](?=\d)", "", text)
    values = []
    for figures, word in re.findall(r"(-?\d+(?:[.,]\d+)?) ?([^\W\d]*)", text):
        value = Decimal(figures.replace(",", "."))
        value *= next((size for name, size in _SCALES.items() if word.startswith(name)), 1)
        values.append(
            f"{(value / 100 if re.fullmatch(_MINOR_UNITS, word) else value).normalize():f}"
        )
    return values
