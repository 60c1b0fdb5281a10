"""Holds back the guesses that are likely to change, so that a reader seldom sees one do so."""

from collections.abc import Sequence

from dictation.pipeline.events import Event, with_words
from dictation.text.commands import key
from dictation.transcript import Word

_SURE = 0.8


class Steadier:
    """Takes the partials and finals of one source, in order."""

    def __init__(self) -> None:
        self._last_reading: tuple[Word, ...] = ()
        self._shown: tuple[Word, ...] = ()

    def steady(self, event: Event) -> Event:
        """A guess shows once two readings agree, or the model is sure and has heard past it."""
        words = event.words
        if event.type == "final" or not words:
            self._last_reading = self._shown = ()
            return event
        count = max(event.settled, _same_start(words, self._last_reading))
        while count < len(words) - 1 and words[count].confidence >= _SURE:
            count += 1
        # What is showing stays until something that can be trusted contradicts it.
        kept = self._shown[count:] if _same_start(words, self._shown) >= count else ()
        self._last_reading, self._shown = words, words[:count] + kept
        return with_words(event, self._shown)


def _same_start(first: Sequence[Word], second: Sequence[Word]) -> int:
    """How many words they begin with alike, case and punctuation aside."""
    pairs = enumerate(zip(first, second, strict=False))
    differing = (index for index, (a, b) in pairs if key(a.text) != key(b.text))
    return next(differing, min(len(first), len(second)))
