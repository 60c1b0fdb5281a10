"""The places where a list can be read in several ways, and the way that was taken at each."""

from collections.abc import Mapping
from typing import NamedTuple

_TEXT = {"text": "part of the term"}
WAYS = {
    "heading": {"heading": "a heading", "terms": "terms"},
    "sections": {"heading": "a heading", "terms": "a term"},
    "commas": {"terms": "separate terms", "text": "one term", "columns": "columns"},
    "numbers": {"strength": "a strength", **_TEXT},
    "arrows": {"replacement": "a replacement", **_TEXT},
    "remarks": {"ignored": "a remark, and left out", "sound": "how the term sounds", **_TEXT},
    "backslashes": {"sound": "how the term sounds", **_TEXT},
}
"""For each question, the names of its answers and how a sentence describes them."""


class Guess(NamedTuple):
    question: str
    answer: str
    subject: str
    """The first place in the list that it is about."""
    more: int = 0
    """How many other lines it is about."""

    def __str__(self) -> str:
        others = f", and likewise on {self.more:,} more" if self.more else ""
        return f"{self.subject} is read as {WAYS[self.question][self.answer]}{others}."


class Guesser:
    """A reader asks it wherever it is unsure, so that no guess goes untold."""

    def __init__(self, answers: Mapping[str, str]) -> None:
        """`answers` are the user's, by question."""
        self._answers = answers
        self.guesses: dict[str, Guess] = {}

    def ask(self, question: str, likely: str, line: int, text: str) -> str:
        """The user's answer, or else the likely one. The first holds for the whole list."""
        if made := self.guesses.get(question):
            self.guesses[question] = made._replace(more=made.more + 1)
        else:
            text = text.strip()
            subject = f"“{text[:40]}{'…' * (len(text) > 40)}” (line {line})"
            self.guesses[question] = Guess(question, self._answers.get(question, likely), subject)
        return self.guesses[question].answer
