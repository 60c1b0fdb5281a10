"""Writes paths, hosts and ports that are said sign by sign: "tilde slash notes"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from dictation.text.language import Language, Words
from dictation.text.polishing.numbers import Match, digit_groups
from dictation.text.proposals import NEAR_WORDS, Decider, Proposal
from dictation.text.tokens import Token, as_text, joined

_HOST = r"(?:localhost|[\w-]+(?:\.[\w-]+)+)"
_NAME = r"(?:\.\.?(?![\w.])|\.?\w+(?:[.-]\w+)*)"
_ANCHOR = re.compile(rf"(?i)[a-z]+://|~/|\.\.?/|{_HOST}(?::\d|/)|\w+:\d+/")
_PATH = re.compile(
    rf"(?i)(?:[a-z]+://)?(?:[\w.-]+:\d{{2,5}}|~|{_NAME})?(?:/{_NAME})*/?(?:\?\w+=\w+)?"
)
ROOT = re.compile(r"(?i)/(?:etc|usr|var|opt|tmp|home|proc|mnt|srv)\b")
"""Folders that are seldom inside another."""
_SIGNS = tuple("/._-~:?=")
_CAPITALISED = Words.of("README Desktop Documents Downloads Dockerfile Makefile")
_CAPITALS = re.compile(r"(?<![A-Za-z])(?:[A-Z]+|[A-Z][a-z]+|[Ll]ocalHost)(?![A-Za-z])")
_NUMBERS = range(100_000)
_MOST_WORDS = 40


class Path(NamedTuple):
    start: int
    end: int
    written: str
    is_certain: bool
    """Else its one sign may be a verb: "slash prices", "underscore concerns"."""


def with_paths(words: Sequence[Token], decider: Decider) -> list[Token]:
    result: list[Token] = []
    done = 0
    for rivals in find_paths(words, decider.language):
        start, end = rivals[0].start, rivals[0].end
        result += words[done:start]
        options = [[*words[start : each.start], _token(each, words)] for each in rivals]
        before, after = as_text(result[-NEAR_WORDS:]), as_text(words[end : end + NEAR_WORDS])
        readings = [f" {as_text(each)}" for each in options]
        if words[start].text.istitle():  # the judge must not prefer one for its capital
            readings = [" " + each[1].upper() + each[2:] for each in readings]
        best = decider.likeliest(before, readings, f" {after}")
        said = words[start:end]
        proposal = Proposal(
            kind="path",
            before=before,
            said=f" {as_text(said)}",
            written=f" {as_text(options[best])}",
            after=f" {after}",
        )
        result += options[best] if rivals[best].is_certain or decider.accepts(proposal) else said
        done = end
    return [*result, *words[done:]]


def find_paths(words: Sequence[Token], language: Language) -> Iterator[list[Path]]:
    """For each, its readings: the word before the first sign may be part of it or not."""
    spoken = language.symbols.spoken
    is_near = [
        word.key.startswith("localhost") or any(spoken.at(words, at)) or word.key.startswith("/")
        for at, word in enumerate(words)
    ]
    start = 0
    while start < len(words):
        # Spelt letters and a number in words may come before the first sign.
        path = _path_at(words, start, language) if any(is_near[start : start + 6]) else None
        if path:
            without = None if _ANCHOR.match(path.written) else _path_at(words, start + 1, language)
            rivals = [path, without] if without and without.end == path.end else [path]
            yield rivals[-1:] if ROOT.match(rivals[-1].written) else rivals
        start = path.end if path else start + 1


def part_at(words: Sequence[Token], start: int, language: Language) -> Match:
    """One name or number, which may be said in several words: "A P I", "V two", "eighty eighty"."""
    text, end = "", start
    while end < len(words) and (end == start or not words[end - 1].closing):
        word = words[end]
        groups = digit_groups(words, end, language, _NUMBERS)
        if groups and word.key not in language.numbers.zeros:
            return groups[-1][0], text + "".join(digits for _, digits in groups)
        if re.fullmatch(r"\d+(?:[.,]\d+)*", word.key):
            return end + 1, text + word.text.replace(",", "")
        if not re.fullmatch(r"[a-z]|(?:[a-z]\.){2,}", word.key):
            break
        text, end = text + word.text.replace(".", ""), end + 1
    return (end, text) if text else (start + 1, words[start].text)


def _path_at(words: Sequence[Token], start: int, language: Language) -> Path | None:
    grammar = language.grammar
    for end, text, signs in reversed(list(_ever_longer(words, start, language))):
        is_anchored = bool(_ANCHOR.match(text))
        if not (_PATH.fullmatch(text) and re.search(r"\w|\.\./", text)):
            continue
        first, last = words[start].key, words[end - 1].key
        is_last = end == len(words) or bool(words[end - 1].closing)
        is_pair = signs == 1 and all(map(grammar.is_function_word, (first, last)))  # "and/or"
        is_led_in = grammar.is_function_word(first) and re.split("[/.]", text.lower())[0] == first
        if is_led_in and not is_pair:
            return None
        if not (is_last or is_pair) and last in grammar.articles | grammar.conjunctions:
            continue
        is_unfinished = text.endswith("/") or (text.endswith("_") and not text.endswith("__"))
        if is_anchored or text in language.symbols.hidden_files:
            return Path(start, end, text, is_certain=True)
        if signs and re.search("[/_]", text) and not (is_unfinished and signs == 1):
            return Path(start, end, text, is_certain=len(re.findall("[/_.]", text)) > 1)
    return None


def _ever_longer(
    words: Sequence[Token], start: int, language: Language
) -> Iterator[tuple[int, str, int]]:
    """The end, the text, and how many signs were said. Two names need a sign between them."""
    spoken = language.symbols.spoken
    text, end, signs = "", start, 0
    while end < min(len(words), start + _MOST_WORDS):
        after, part = next(spoken.at(words, end), None) or part_at(words, end, language)
        is_sign = part in (*_SIGNS, "..")
        if text.lower() == "localhost" and part.isdigit():
            text += ":"  # people often leave it out, and so do models
        if words[end].is_snippet or (part == "-" and "/" not in text):
            return
        if text and not (text.endswith(_SIGNS) or part.startswith(_SIGNS)):
            return
        text, end, signs = text + part, after, signs + is_sign
        yield end, text, signs
        pause = words[end - 1].closing
        if pause == ":" and re.fullmatch(f"(?i){_HOST}|https?", text):
            text += ":"
        elif pause:
            has_begun = "/" in text or text.lower().startswith("localhost")
            if pause != "," or not (is_sign or (has_begun and any(spoken.at(words, end)))):
                return


def _token(path: Path, words: Sequence[Token]) -> Token:
    """Models capitalise a path's names by chance, but "TCP/IP" and "Anna/Bob" are no paths."""
    said = words[path.start : path.end]
    is_pair = not path.is_certain and re.fullmatch(r"[A-Z]\w*/[A-Z]\w*", path.written)
    small = _CAPITALS.sub(_lowered, path.written)
    return replace(joined(said, path.written if is_pair else small), is_fixed=False)


def _lowered(name: re.Match[str]) -> str:
    return name[0] if name[0] in _CAPITALISED else name[0].lower()
