"""The captions of one talk, kept so that a reader can catch up from any point.

Each utterance is a numbered line, and each change to a line is a revision. A reader needs only the
lines that changed after the last revision it has seen, so nothing is queued for it.
"""

import json
from itertools import takewhile
from typing import NamedTuple

from dictation.pipeline.events import Event
from dictation.text.spacing import join


class _Line(NamedTuple):
    revision: int
    message: bytes
    """A server-sent event."""


class Talk:
    def __init__(self) -> None:
        self.revision = 0
        self._lines: dict[int, _Line] = {}
        """In the order of their revisions."""
        self._open: dict[str, tuple[int, object]] = {}
        """For each source, the number and contents of the line that is being spoken."""

    def add(self, event: Event, source: str = "") -> bool:
        """Takes a partial or a final. False if a reader would see no change."""
        if not (event.words or source in self._open):
            return False
        number, before = self._open.pop(source, (len(self._lines), None))
        is_final = event.type == "final" or not event.words
        turns = _turns(event, source)
        if not is_final:
            self._open[source] = number, turns
            if turns == before:
                return False
        self.revision += 1
        line = {"line": number, "language": event.language, "final": is_final, "turns": turns}
        self._lines.pop(number, None)
        message = f"id: {self.revision}\ndata: {json.dumps(line)}\n\n"
        self._lines[number] = _Line(self.revision, message.encode())
        return True

    def since(self, revision: int, most_lines: int) -> tuple[bytes, int]:
        """The oldest changes after `revision`, and the revision that they lead to."""
        newer = takewhile(lambda line: line.revision > revision, reversed(self._lines.values()))
        lines = list(newer)[::-1][:most_lines]
        return b"".join(line.message for line in lines), lines[-1].revision if lines else revision


def _turns(event: Event, source: str) -> list[dict[str, str]]:
    """Only the text: a word's hotword and alternatives would give the user's lists away."""
    turns, left = [], len(event.words) if event.type == "final" else event.settled
    for turn in event.turns(source):
        words = [word.text for word in turn.words]
        settled, left = join(words[:left]), max(0, left - len(words))
        unsettled = join(words).removeprefix(settled)
        turns.append({"speaker": turn.label, "settled": settled, "unsettled": unsettled})
    return turns
