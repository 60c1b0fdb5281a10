"""Guesses how a word is said from its letters, by the rules in assets/sounds/spelling.toml."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from functools import cache
from importlib.resources import files

ENGLISH = "english"
_PLAIN = "plain"
_RULE = re.compile(r"(.*?)(?<!\(\?)<(.+?)>(.*)=(.*)")
_CLASSES = str.maketrans({"V": "[aeiouy]", "C": "[^aeiouy]", "F": "[eiy]"})


class SpellingRules:
    """Those of one language."""

    def __init__(self, rules: list[str], cue: str | None, spoken_in: str) -> None:
        self.spoken_in = spoken_in.split()
        """The codes of the languages whose own words are said so."""
        self.cue = re.compile(cue) if cue else None
        """Finds what makes a word look as if it came from this language."""
        by_letter: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for rule in rules:
            parts = _RULE.fullmatch(rule)
            assert parts, rule
            before, letters, after = (each.translate(_CLASSES) for each in parts.groups()[:3])
            pattern = f"(?<={before})(?:{letters})(?={after})"
            for letter in _first_letters(letters):
                by_letter[letter].append((pattern, parts[4]))
        # One expression for each letter is ten times quicker than trying its rules in turn.
        self._by_letter = {
            letter: (
                re.compile("|".join(f"(?P<r{n}>{p})" for n, (p, _) in enumerate(own))).match,
                {f"r{n}": sounds for n, (_, sounds) in enumerate(own)},
            )
            for letter, own in by_letter.items()
        }

    def say(self, word: str) -> str:
        """`word` is in lower case. Letters of other scripts make no sound."""
        if not word.isascii():
            word = "".join(c if c in self._by_letter else _without_accent(c) for c in word)
        said, place = "", 0
        while place < len(word):
            match, sounds = self._by_letter.get(word[place], (None, {}))
            if match and (found := match(word, place)):
                said, place = said + sounds[str(found.lastgroup)], found.end()
            else:
                place += 1
        return said


@cache
def languages() -> dict[str, SpellingRules]:
    text = files("dictation").joinpath("assets/sounds/spelling.toml").read_text("utf-8")
    tables = tomllib.loads(text)
    plain = tables[_PLAIN]["rules"].split()
    return {
        name: SpellingRules(
            table["rules"].split() + plain, table.get("cue"), table.get("spoken", "")
        )
        for name, table in tables.items()
    }


@cache
def rules_of(code: str) -> SpellingRules:
    known = languages()
    return next((each for each in known.values() if code in each.spoken_in), known[_PLAIN])


def _first_letters(letters: str) -> set[str]:
    """Those with which a match of the expression `letters` can begin."""
    parts = re.match(r"(?:\[(\w+)\]|\((\w+(?:\|\w+)*)\)|(\w))(\??)(.*)", letters)
    assert parts, letters
    among, choices, single, is_optional, rest = parts.groups()
    first = {choice[0] for choice in choices.split("|")} if choices else set(among or single)
    return first | _first_letters(rest) if is_optional else first


def _without_accent(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]
