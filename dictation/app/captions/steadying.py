"""Holds back the guesses that are likely to change, so that a reader seldom sees one do so."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from dictation.pipeline.events import Event, with_words
from dictation.text.commands import key
from dictation.transcript import Word

# How much more speech a guess must outlast. A reading is due every 0.25 s.
_ONE_READING_S, _THREE_READINGS_S = 0.2, 0.7
# A guess that keeps changing would otherwise hold back all the words after it.
_OVERDUE_S = 1.0
_SURE, _DOUBTFUL = 0.9, 0.4


class Steadier:
    """Takes the partials and finals of one source, in order."""

    def __init__(self) -> None:
        self._reading: Sequence[Word] = ()
        self._since_s: list[float] = []
        """For each word of the last reading: how far the speech had got when it first came."""
        self._shown: Sequence[Word] = ()

    def steady(self, event: Event) -> Event:
        """A guess shows once it has stood for a while. To replace a shown one takes longer."""
        words = event.words
        if event.type == "final" or not words:
            self._reading = self._shown = ()
            return event
        ages_s = self._ages_s(event)
        shown: list[Word] = []
        for kind, first, end, new_first, new_end in _matcher(self._shown, words).get_opcodes():
            old = self._shown[first:end]
            is_tail = (end, new_end) == (len(self._shown), len(words))
            if is_tail and kind != "equal":
                new_end = _ripe_end(event, ages_s, new_first)
            has_stood = new_first < new_end and ages_s[new_first] >= _THREE_READINGS_S
            if kind == "equal" or new_first < event.settled or has_stood or (is_tail and not old):
                shown += words[new_first:new_end]
            else:
                shown += old
        self._shown = shown
        return with_words(event, tuple(shown))

    def _ages_s(self, event: Event) -> list[float]:
        since_s = [event.end] * len(event.words)
        for old, new, count in _matcher(self._reading, event.words).get_matching_blocks():
            since_s[new : new + count] = self._since_s[old : old + count]
        self._reading, self._since_s = event.words, since_s
        return [event.end - each for each in since_s]


def _ripe_end(event: Event, ages_s: Sequence[float], first: int) -> int:
    """The place of the first guess, from `first` on, that has not stood long enough to show."""
    for index in range(max(first, event.settled), len(event.words)):
        if event.words[-1].end - event.words[index].end >= _OVERDUE_S:
            continue
        confidence = event.words[index].confidence
        # The last word may have been cut off by the end of the sound.
        if confidence >= _SURE and index < len(event.words) - 1:
            continue
        if ages_s[index] < (_ONE_READING_S if confidence >= _DOUBTFUL else _THREE_READINGS_S):
            return index
    return len(event.words)


def _matcher(old: Sequence[Word], new: Sequence[Word]) -> SequenceMatcher[str]:
    """Case and punctuation aside."""
    return SequenceMatcher(None, [key(w.text) for w in old], [key(w.text) for w in new], False)
