"""What "correct that" offers in place of some words."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, product

from rapidfuzz import fuzz, process

from dictation.hotwords.term import LONGEST_TERM, Hotword
from dictation.storage.command_sounds import LanguageSounds
from dictation.text.commands import Action
from dictation.text.editor import MOST_CHOICES
from dictation.text.everyday import word_ranks
from dictation.text.readings import MarkedText
from dictation.text.sheet import phrases_for
from dictation.text.style import Style

_REMEMBERED_UTTERANCES = 50
_NEAR_HOTWORDS = 3
_COMPARED = 300  # by sound, of those that are nearest in spelling
_FURTHEST = 0.3  # for each sound


class CorrectionChoices:
    """It keeps the other readings of what was dictated lately, in memory only."""

    def __init__(self, hotwords: Callable[[], Iterable[Hotword]] = tuple) -> None:
        self._hotwords = hotwords
        self._dictated: deque[MarkedText] = deque(maxlen=_REMEMBERED_UTTERANCES)

    def note(self, dictated: MarkedText) -> None:
        if dictated.readings:
            self._dictated.appendleft(dictated)

    def suggest(self, words: str, language: str) -> list[str]:
        """The model's other readings, then hotwords that sound alike, then such words."""
        if len(words) > LONGEST_TERM:
            return list(self._readings(words))[:MOST_CHOICES]
        sounds, known = LanguageSounds(language), word_ranks(language).keys()
        terms = [each.term for each in self._hotwords() if each.strength > 0]
        others = (e.capitalize() if words.istitle() else e for e in _alike(words, known, sounds))
        every = chain(self._readings(words), _alike(words, terms, sounds)[:_NEAR_HOTWORDS], others)
        return list(islice(dict.fromkeys(e for e in every if e != words), MOST_CHOICES))

    def _readings(self, words: str) -> Iterator[str]:
        for dictated in self._dictated:
            if (start := dictated.text.rfind(words)) >= 0:
                text, end = dictated.text, start + len(words)
                for each in dictated.readings_over(start, end):
                    if start <= each.start and each.end <= end:
                        yield text[start : each.start] + each.text + text[each.end : end]


def question(choices: Sequence[str], style: Style) -> str:
    """The choices, and on a second line how to answer."""
    choose, spell = (
        next(iter(phrases_for(each, style.commands, style.language)), "")
        for each in (Action.CHOOSE, Action.SPELL)
    )
    if not choices:
        return f"Nothing else sounds like it.\nSay the right words, or “{spell}”."
    return f"{numbered(choices)}\nSay “{choose}”, or “{spell}”."


def numbered(choices: Sequence[str]) -> str:
    return "   ".join(f"{number} {text}" for number, text in enumerate(choices, 1))


def _alike(words: str, candidates: Collection[str], sounds: LanguageSounds) -> list[str]:
    """Those that sound like the words, the likest first."""
    ways = sounds.ways_to_say(words)
    near = process.extract(
        words, candidates, scorer=fuzz.ratio, processor=str.lower, limit=_COMPARED
    )
    shares = {}
    for text, _, _ in near:
        pairs = product(ways, sounds.ways_to_say(text))
        shares[text] = min(
            (sounds.distance(a, b) / max(len(a), len(b)) for a, b in pairs), default=1
        )
    return sorted((text for text in shares if shares[text] <= _FURTHEST), key=shares.__getitem__)
