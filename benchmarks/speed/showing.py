"""What a reader sees of a playback: when words show, and whether they change."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from benchmarks.alignment import SpokenWord
from benchmarks.speed.playback import Playback


def first_showings(playback: Playback, spoken: Sequence[SpokenWord]) -> dict[SpokenWord, float]:
    """When each word first showed as it was said. One that is never right is left out."""
    shown: dict[SpokenWord, float] = {}
    finished: list[str] = []
    for at, event in playback.events:
        words = finished + bare_words(event.text)
        begun = [word.text for word in spoken if word.start < at]
        for match in SequenceMatcher(None, begun, words, autojunk=False).get_matching_blocks():
            for word in spoken[match.a : match.a + match.size]:
                shown.setdefault(word, at)
        if event.type == "final":
            finished = words
    return shown


def count_changes(playback: Playback) -> Counter[str]:
    """Over each event and the next: the settled and unsettled words, and those that changed."""
    counts: Counter[str] = Counter()
    for (_, event), (_, later) in zip(playback.events, playback.events[1:], strict=False):
        if event.type == "partial":
            before, after = ([word.text for word in each.words] for each in (event, later))
            settled = before[: event.settled]
            counts["settled"] += len(settled)
            counts["settled changed"] += _lost(settled, after[: event.settled])
            loose, now = (bare_words(" ".join(each[event.settled :])) for each in (before, after))
            counts["unsettled"] += len(loose)
            counts["unsettled changed"] += _lost(loose, now)
    return counts


def _lost(before: list[str], after: list[str]) -> int:
    matches = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    return len(before) - sum(match.size for match in matches)


def bare_words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower())
