"""The words of the command line, and which programs some words may name."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import msgspec
from rapidfuzz.distance import Levenshtein

from dictation.text.everyday import word_ranks
from dictation.text.language import FOLDER, Phrases, Words, decode, load_language
from dictation.text.polishing.paths import part_at
from dictation.text.tokens import Token

_MOST_PARTS = 3
_LEAST_LIKENESS = 0.6
_SPELLINGS = (
    ("control", "ctl"),
    ("cuddle", "ctl"),
    ("directory", "dir"),
    ("^ps(?=[aeiouy])", "s"),
    ("ph", "f"),
    ("ck|[cq]", "k"),
    ("z", "s"),
    ("eu|oo|ue", "u"),
    ("ie|ee|ea|y", "i"),
    (r"(.)\1", r"\1"),
    (r"(?<=...)e\b", ""),
    (r"\W", ""),
)


class Vocabulary(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """terminal.toml says what each key means."""

    announcers: Words
    capital: Words
    runners: Words
    names: Words
    programs: Words
    signs: Phrases
    flags: Phrases


class Program(NamedTuple):
    name: str
    rest: list[Token]
    """The words after it."""
    is_exact: bool


@cache
def vocabulary() -> Vocabulary:
    document = tomllib.loads((FOLDER.parent / "terminal.toml").read_text("utf-8"))
    return msgspec.convert(document, Vocabulary, dec_hook=decode)


def is_word(text: str) -> bool:
    return text.lower() in word_ranks("en")


def is_program(name: str, installed: frozenset[str]) -> bool:
    return name in vocabulary().programs or name in installed


def programs_named(words: Sequence[Token], installed: frozenset[str]) -> list[Program]:
    """Those that the first words may name: as they are spelt, and then by their sound."""
    first, *later = [word.text.lower() for word in words[:3]] or [""]
    if later[1:] and later[0] == "dash" and is_program(name := f"{first}-{later[1]}", installed):
        return [Program(name, list(words[3:]), True)]
    if first.partition("-")[0] in vocabulary().programs and re.fullmatch(r"\w+-\w+", first):
        usual, _, word = first.partition("-")  # "docker-compose", or "git-status"
        rest = list(words[1:])
        return [Program(first, rest, True), Program(usual, [Token(word), *rest], True)]
    exact, alike = [], []
    for end, parts in _starts(words):
        rest = list(words[end:])
        names = dict.fromkeys((words[0].text if end == 1 else "", "".join(parts), "-".join(parts)))
        exact += [Program(name, rest, True) for name in names if is_program(name, installed)][-1:]
        sound = _sound(" ".join(parts))
        for name in _by_consonants(installed).get(_consonants(sound), ()):
            likeness = Levenshtein.normalized_similarity(sound, _sound(name))
            if likeness >= _LEAST_LIKENESS and name not in names:
                rank = (name not in vocabulary().programs, -likeness)
                alike.append((rank, Program(name, rest, False)))
    if exact and exact[0].name in vocabulary().programs:  # "git diff" is not gitdiff
        exact = [each for each in exact if each.name in vocabulary().programs or "-" in each.name]
    if exact and not all(is_word(each.name) for each in exact):
        return exact
    found = exact + [each for _, each in sorted(alike, key=lambda each: each[0])]
    if words and not exact and not is_word(first):  # "Touchnotes.md"
        for cut in range(len(first) - 2, 1, -1):
            if first[:cut] in vocabulary().programs and first[cut].isalpha():
                rest = [Token(words[0].text[cut:], closing=words[0].closing), *words[1:]]
                found.append(Program(first[:cut], rest, False))
    return found


def _starts(words: Sequence[Token]) -> Iterator[tuple[int, list[str]]]:
    """Ever more of the first words, with letters that are spelt out as one part."""
    parts: list[str] = []
    end = 0
    while end < len(words) and len(parts) < _MOST_PARTS:
        if parts and any(vocabulary().signs.at(words, end)):
            return
        start, (end, part) = end, part_at(words, end, load_language("en"))
        for middle in range(start + 2, end) if len(part) == end - start else ():
            yield middle, [*parts, part[: middle - start].lower()]  # "M V A B"
        parts.append(part.lower())
        yield end, list(parts)


def _sound(name: str) -> str:
    for spelling, sound in _SPELLINGS:
        name = re.sub(spelling, sound, name)
    return name


def _consonants(sound: str) -> str:
    return re.sub("[aeiou]", "", sound)


@lru_cache(maxsize=1)
def _by_consonants(installed: frozenset[str]) -> dict[str, list[str]]:
    names = defaultdict(list)
    for name in sorted(installed | vocabulary().programs):
        names[_consonants(_sound(name))].append(name)
    return dict(names)
