"""Drops the words of a call that come back in the microphone.

The echo canceller lets some through in its first second, and whenever the echo's delay changes.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rapidfuzz import fuzz, utils

from dictation.pipeline.events import Event, with_words
from dictation.text.sentences import ends_sentence
from dictation.transcript import Word

MICROPHONE, SYSTEM = "Mic", "System"

_PAUSE_S = 0.4
_AROUND_S = 0.8  # for the echo's delay, and the error of two readings' times
_ALIKE = 70  # percent; unrelated phrases reach about 50
_RECENT_WORDS = 500


def without_echo(heard: Sequence[Word], played: Sequence[Word]) -> tuple[Word, ...]:
    """The heard words, without any phrase that matches what the speakers played at that time."""
    cuts = [
        n
        for n, (a, b) in enumerate(pairwise(heard), 1)
        if b.start - a.end > _PAUSE_S or ends_sentence(a.text, b.text)
    ]
    phrases = (heard[a:b] for a, b in pairwise([0, *cuts, len(heard)]) if a < b)
    return tuple(word for phrase in phrases if not _is_echo(phrase, played) for word in phrase)


def _is_echo(phrase: Sequence[Word], played: Sequence[Word]) -> bool:
    edges_s = phrase[0].start - _AROUND_S, phrase[-1].end + _AROUND_S
    first, end = (bisect_left(played, edge_s, key=lambda word: word.start) for edge_s in edges_s)
    own = " ".join(word.text for word in phrase)
    # Whole words only, and about as many: "right" is no echo of "a bright idea".
    candidates = (
        " ".join(word.text for word in played[n : min(end, n + len(phrase) + more)])
        for n in range(first, end)
        for more in (0, 1)
    )
    least = _ALIKE if len(phrase) > 2 else 100
    return any(
        fuzz.ratio(own, each, processor=utils.default_process) >= least for each in candidates
    )


class EchoFilter:
    """Takes the partials and finals of both sources."""

    def __init__(self) -> None:
        self._finished: tuple[Word, ...] = ()
        self._played: tuple[Word, ...] = ()

    def filtered(self, source: str, event: Event) -> Event:
        if source == SYSTEM:
            self._played = self._finished + event.words
            if event.type == "final":
                self._finished = self._played[-_RECENT_WORDS:]
        if (
            source != MICROPHONE
            or (words := without_echo(event.words, self._played)) == event.words
        ):
            return event
        settled = sum(word in words for word in event.words[: event.settled])
        kind = event.type if words else "partial"  # which withdraws the last
        return replace(with_words(event, words), settled=settled, type=kind)
