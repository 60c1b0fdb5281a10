"""Writes numbers, times and sums in captions as subtitles have them, and moves no settled word."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from dictation.pipeline.events import Event, with_words
from dictation.text.spacing import join
from dictation.transcript import Segment, Word

_CONTEXT_WORDS = 6


class Figures:
    """Takes the partials and finals of one source, in order.

    A number may go on, so it settles only with the next word that is left as it was heard.
    """

    def __init__(self) -> None:
        self._heard: list[str] = []
        self._settled: tuple[Word, ...] = ()
        """What was written for those words."""

    def written(self, event: Event, rewrite: Callable[[Segment], Segment | None]) -> Event:
        def rewritten(words: tuple[Word, ...]) -> tuple[Word, ...]:
            text = join(_texts(words))
            said = Segment(text=text, start=0, end=0, language=event.language, words=words)
            return (rewrite(said) or said).words

        if _texts(event.words[: len(self._heard)]) != self._heard:
            self._heard, self._settled = [], ()
        heard, context = event.words[len(self._heard) :], self._settled[-_CONTEXT_WORDS:]
        both = rewritten(context + heard)
        is_context_kept = _texts(both[: len(context)]) == _texts(context)
        new = both[len(context) :] if is_context_kept else rewritten(heard)
        shown = with_words(event, self._settled + new)
        if event.type == "final":
            self._heard, self._settled = [], ()
            return replace(shown, settled=len(shown.words))
        for count in range(min(len(heard), event.settled - len(self._heard)), 0, -1):
            if (last := heard[count - 1]) in new and heard.count(last) == 1:
                self._heard += _texts(heard[:count])
                self._settled += new[: new.index(last) + 1]
                break
        return replace(shown, settled=len(self._settled))


def _texts(words: Sequence[Word]) -> list[str]:
    return [word.text for word in words]
