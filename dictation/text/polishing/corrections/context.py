"""One possible correction: the sentence before a cue, and the words after it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from dictation.text.language import Language
from dictation.text.polishing.corrections.cues import Cue
from dictation.text.polishing.fillers import in_place_of, is_filler
from dictation.text.tokens import Token

_MOST_SENTENCE_WORDS = 30


class Retraction(NamedTuple):
    """The words of `Context.said` that the repair may replace."""

    start: int
    end: int
    points: int | None
    """For how well they resemble the repair."""


class Context:
    def __init__(
        self, kept: Sequence[Token], words: Sequence[Token], cue: Cue, language: Language
    ) -> None:
        """`kept` are the words before the cue, and the cue ends in `words`."""
        self.cue, self.language, self.grammar = cue, language, language.grammar
        earliest = max(len(kept) - _MOST_SENTENCE_WORDS, 0)
        ends = (at for at in range(len(kept) - 1, earliest, -1) if kept[at - 1].ends_sentence)
        self.offset = next(ends, earliest)
        self.said = kept[self.offset :]
        """The sentence before the cue."""
        if cue.pauses[0] and not kept[-1].closing:  # it was heard, but not written
            self.said = [*self.said[:-1], replace(kept[-1], closing=",")]
        self.is_whole = not self.offset or kept[self.offset - 1].ends_sentence
        """False if `said` is only the end of a long sentence."""
        self.cue_words = words[cue.start : cue.end]
        later = range(cue.end, min(len(words), cue.end + _MOST_SENTENCE_WORDS))
        spoken = [words[at] for at in later if at == cue.end or not is_filler(words, at, language)]
        self.rest = _up_to(spoken, lambda word: word.ends_sentence)
        """From the cue to the end of the sentence."""
        self.rest_end = next((at + 1 for at in later if words[at].ends_sentence), later.stop)
        self.repair = _up_to(spoken, lambda word: bool(word.closing))
        """From the cue to the next pause."""
        self.is_question = self._is_in_question()
        """A question seldom goes on with an apology or a new clause, so less doubt is due there."""

    @property
    def asks(self) -> bool:
        """The cue is inside a question, in the wider sense of a sentence with a question mark."""
        is_inside = not self.said[-1].ends_sentence and self.rest[-1].closing.endswith("?")
        return self.is_question or is_inside

    def repaired_in_place(self, retraction: Retraction) -> list[Token]:
        """The sentence with its `rest` moved back into the place of some earlier words."""
        start, end, _ = retraction
        said, new = self.said, list(self.rest)
        stop = said[-1].closing if said[-1].ends_sentence else new[-1].closing
        new[-1] = replace(new[-1], closing=said[end - 1].closing)
        new[0] = new[0] if start else in_place_of(said[0], new[0])
        return [*said[:start], *new, *said[end:-1], replace(said[-1], closing=stop)]

    def is_function_word(self, word: Token) -> bool:
        return self.grammar.is_function_word(word.key)

    def question_word(self, words: Sequence[Token]) -> int | None:
        """Its place, if the words begin as a question does: "what", "in what"."""
        at = int(len(words) > 1 and words[0].key in self.grammar.prepositions)
        return at if words[at].key in self.grammar.question_words else None

    def _is_in_question(self) -> bool:
        last = self.said[-1]
        if last.ends_sentence:
            return False
        has_question_mark = self.rest[-1].closing.endswith("?")
        if (at := self.question_word(self.said)) is None:
            return has_question_mark and not last.closing
        following = [word.key for word in self.said[at + 1 : at + 2]]
        subjects = self.grammar.pronouns | self.grammar.articles
        return has_question_mark or subjects.isdisjoint(following)  # not "When you come"


def same(one: Token, other: Token) -> bool:
    """Hotwords too may be the same word."""
    return one.text.lower() == other.text.lower()


def _up_to(words: list[Token], is_last: Callable[[Token], bool]) -> list[Token]:
    return words[: next((at + 1 for at, word in enumerate(words) if is_last(word)), None)]
