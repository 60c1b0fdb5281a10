"""Finds the words that a command names in a field: by their spelling, or else by their sound."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dictation.text.commands import Sounds, key
from dictation.text.edit import Span
from dictation.text.patterns import load_patterns, plain_words
from dictation.text.style import Style

_WORD = re.compile(r"(?:[^\W_][\u0300-\u036f]*)+(?:(?<=\d)[.,:]\d+)*")
_CONTRACTION = re.compile(r"['’]t\b")
# Everyday words must sound the same, like "their" and "there": "Sunday" is not "Monday".
_SAME_SOUND = 0.4
_ONE_SOUND = 0.9  # beside two words that match: "raise the price" for "raised the price"
# A rare name in the field may be far off, like "Chivorne" for "Siobhan". Other words may not, since
# a long text has one that is near any name: "shown".
_NAME_PER_SOUND, _RARE_PER_SOUND = 0.28, 0.17
_FURTHEST = 2.0
_MEASURED = 60


class _Word(NamedTuple):
    key: str
    text: str
    start: int
    end: int


def find(wordings: Sequence[str], text: str, style: Style) -> list[Span]:
    """Every place, in order, of the first of the wordings that is there."""
    words = _words(text, style.language)
    for wording in wordings:
        if places := list(_spelt_alike(wording, words, text, style.language)):
            return places
    if sign := style.commands.marks.get(key(wordings[0]), "").strip(" "):
        return [found.span() for found in re.finditer(re.escape(sign), text)]
    sounds = style.commands.sounds
    return _sounding_alike(_words(wordings[0], style.language), words, sounds) if sounds else []


def nearest_first(places: Sequence[Span], caret: int) -> list[Span]:
    """Those before the caret, and then those after it."""
    before = [place for place in places if place[0] < caret]
    return [*reversed(before), *places[len(before) :]]


def _words(text: str, language: str) -> list[_Word]:
    return [_Word(_key(w[0], language), w[0], *w.span()) for w in _WORD.finditer(text)]


@lru_cache(maxsize=8192)
def _key(word: str, language: str) -> str:
    """The same for "Zoë" and "zoe", and for "three" and "3", but not for "2.5" and "25"."""
    if word[0].isdigit():
        return re.sub(r"[.,](?=\d{3}(?!\d))", "", word.casefold())
    plain = "".join(plain_words(word))
    number = load_patterns(language).meaning("count", plain)
    return plain if number == "1" and plain != "one" else number  # the others are articles too


def _spelt_alike(wording: str, words: Sequence[_Word], text: str, language: str) -> Iterator[Span]:
    """However the words are divided: "e-mail" is "email"."""
    if not (said := _words(wording, language)):
        return
    wanted = "".join(word.key for word in said)
    signs_before, signs_after = wording[: said[0].start], wording[said[-1].end :]
    for first, word in enumerate(words):
        joined, last = word.key, first
        while joined != wanted and wanted.startswith(joined) and last + 1 < len(words):
            last += 1
            joined += words[last].key
        start, end = word.start, words[last].end
        is_other_number = wanted.isdigit() and last - first + 1 != len(said)
        if joined != wanted or is_other_number or _CONTRACTION.match(text, end):
            continue
        if len(wanted) <= 2 and re.fullmatch(r"\w['’]", text[max(start - 2, 0) : start]):
            continue  # the "re" of "we're"
        yield (  # with the signs of "$20" and "C#"
            start - len(signs_before) * text.endswith(signs_before, 0, start),
            end + len(signs_after) * text.startswith(signs_after, end),
        )


def _sounding_alike(said: Sequence[_Word], words: Sequence[_Word], sounds: Sounds) -> list[Span]:
    ways_to_say = cache(sounds.ways_to_say)
    if not said or not (ways := ways_to_say(" ".join(word.text for word in said))):
        return []
    spoken = [next(iter(ways_to_say(word.text)), "") for word in words]
    stretches: dict[str, list[Sequence[_Word]]] = {}
    for count in range(max(len(said) - 2, 1), len(said) + 3):
        for at in range(len(words) - count + 1):
            stretch = words[at : at + count]
            stretches.setdefault("".join(spoken[at : at + count]), []).append(stretch)
    scorer, choices = Levenshtein.normalized_similarity, list(stretches)
    near = {e[0] for w in ways for e in process.extract(w, choices, scorer=scorer, limit=_MEASURED)}

    @cache
    def unlikeness(ours: tuple[str, ...], theirs: tuple[str, ...]) -> float:
        """Up to 1, they may be the same words. Those that they share count for nothing."""
        for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
            while ours and theirs and ours[end].lower() == theirs[end].lower():
                ours, theirs = ours[rest], theirs[rest]
        least = _SAME_SOUND if len(said) - len(ours) < 2 else _ONE_SOUND
        if any(re.search(r"\d", word) for word in ours + theirs):
            return 2
        is_name = any(word[0].isupper() and sounds.is_rare(word) for word in theirs)
        is_rare = any(map(sounds.is_rare, ours + theirs))
        per_sound = _NAME_PER_SOUND if is_name else _RARE_PER_SOUND * is_rare
        shares = [
            sounds.distance(a, b) / min(max(per_sound * max(len(a), len(b)), least), _FURTHEST)
            for a in ways_to_say(" ".join(ours))
            for b in ways_to_say(" ".join(theirs))
        ]
        return min(shares, default=2)

    measured = [
        (unlikeness(*(tuple(w.text for w in own) for own in (said, stretch))), stretch)
        for each in near
        for stretch in stretches[each]
    ]
    least = min((share for share, _ in measured), default=2)
    best = (stretch for share, stretch in measured if share == least <= 1)
    return sorted((stretch[0].start, stretch[-1].end) for stretch in best)
