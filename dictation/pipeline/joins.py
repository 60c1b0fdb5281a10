"""Finds out whether a pause ended a sentence, by reading across it with the pause taken out.

A model ends every utterance with a full stop and begins the next with a capital, since it hears
nothing on the other side.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import numpy as np

from dictation.audio.utterance import Utterance
from dictation.text.commands import key
from dictation.text.edit import Join
from dictation.text.language import load_language
from dictation.text.tokens import PUNCTUATION, Token, tokens_of
from dictation.transcript import SAMPLE_RATE, Segment

_LONGEST_PAUSE = 10 * SAMPLE_RATE
_BEFORE_S = 6.0
_AFTER_S = 3.0
# Of the quiet on each side of the pause, this much is left in.
_KEPT_QUIET_S = 0.06
_COMPARED_WORDS = 12
_MOST_MISHEARD = 2
_REMEMBERED_CHARACTERS = 200
_MOST_OPENING_WORDS = 4

Read = Callable[[Utterance, str], str]
"""Gives the text of some sound in a language."""


@dataclass(frozen=True)
class _Sentence:
    """The last seconds of what has been said, with no pause left in them."""

    sound: Utterance
    text: str
    language: str
    voice_end: int


class Joins:
    """For one input. It is called on the recogniser's thread."""

    def __init__(self) -> None:
        self._earlier: _Sentence | None = None
        self._across: tuple[int, str] | None = None
        """The start of an utterance, and what was read across the pause before it."""

    def read_ahead(self, utterance: Utterance, read: Read) -> None:
        """Call it with an unfinished utterance, and `read` will have no need of the model."""
        if utterance.end - utterance.voice_start >= _AFTER_S * SAMPLE_RATE:
            self._text_across(utterance, read)

    def read(self, utterance: Utterance, segment: Segment, read: Read | None) -> Join | None:
        """How a final meets the one before. None if there is none, or it cannot be told."""
        earlier, across = self._earlier, ""
        latest = _Sentence(utterance, segment.text, segment.language, utterance.voice_end)
        with suppress(Exception):  # the mark before it then stays as it was first read
            across = self._text_across(utterance, read) if read else ""
        self._earlier, self._across = latest, None
        if not (earlier and across) or earlier.language != segment.language:
            return None
        join = find_join(earlier.text, segment.text, across)
        if (
            join
            and join.mark == ","
            and not needs_comma(earlier.text, segment.text, segment.language)
        ):
            return None
        if join and join.mark in ("", ","):
            # By itself, the end of this sentence would sound like the start of the next.
            text = f"{earlier.text[-_REMEMBERED_CHARACTERS:].rstrip(PUNCTUATION)} {segment.text}"
            sound = _spliced(earlier.sound, utterance, math.inf)
            self._earlier = replace(latest, sound=sound, text=text)
        return join

    def _text_across(self, utterance: Utterance, read: Read) -> str:
        earlier = self._earlier
        if not (earlier and 0 <= utterance.voice_start - earlier.voice_end <= _LONGEST_PAUSE):
            return ""
        if self._across is None or self._across[0] != utterance.start:
            across = read(_spliced(earlier.sound, utterance, _AFTER_S), earlier.language)
            self._across = (utterance.start, across)
        return self._across[1]


def join_at_cut(before: str, after: str) -> Join:
    """For two texts that were read as one."""
    mark = "".join(c for c in tokens_of(before)[-1].closing if c in PUNCTUATION + " \xa0")
    return Join(mark, tokens_of(after)[0].text[:1].isupper())


def _spliced(first: Utterance, second: Utterance, after_s: float) -> Utterance:
    """The end of one and the start of the other, with the pause taken out."""
    frame_s = first.frame_samples / SAMPLE_RATE
    end_s = (max(first.speech_frames(), default=0) + 1) * frame_s + _KEPT_QUIET_S
    start_s = min(second.speech_frames(), default=0) * frame_s - _KEPT_QUIET_S
    parts = (first.between(end_s - _BEFORE_S, end_s), second.between(start_s, start_s + after_s))
    audio = np.concatenate([part.audio[: len(part.voice) * part.frame_samples] for part in parts])
    return Utterance(0, audio, np.concatenate([part.voice for part in parts]), first.frame_samples)


def find_join(first: str, second: str, across: str) -> Join | None:
    """Look up the place between two texts in a reading of their sound as one."""
    before, after = tokens_of(first)[-_COMPARED_WORDS:], tokens_of(second)[:_COMPARED_WORDS]
    words = tokens_of(across)
    matcher = SequenceMatcher(None, _keys(before + after), _keys(words), autojunk=False)
    # Where each word is in the new reading. Counted from the pause, -1 is the last before it.
    places = {
        block.a + offset - len(before): block.b + offset
        for block in matcher.get_matching_blocks()
        for offset in range(block.size)
    }
    if not (near := _words_at_pause(words, places)):
        lacks_stop = places.get(-1) == len(words) - 1 and not before[-1].closing
        return Join(".", is_capital=True) if lacks_stop and words[-1].closing == "." else None
    marks = ["".join(c for c in word.closing if c in PUNCTUATION + " \xa0") for word in near]
    if ends := [mark for mark, word in zip(marks, near, strict=True) if word.ends_sentence]:
        return Join(ends[-1], is_capital=True)
    if 0 not in places:  # a comma may be how the model got round a word that it misheard
        return None if "," in marks else Join("", is_capital=None)
    return Join("," if "," in marks else "", words[places[0]].text[0].isupper())


def needs_comma(first: str, second: str, language: str) -> bool:
    """With no pause to go by, a model also puts a comma between two whole sentences."""
    grammar = load_language(language).grammar
    before, after = tokens_of(first), tokens_of(second)
    starts = (at + 1 for at, word in enumerate(before[:-1]) if word.ends_sentence)
    sentence = before[max(starts, default=0) :]
    if not (grammar.conjunctions and sentence[-1].ends_sentence):
        return True
    has_comma = any(word.closing for word in sentence[:-1])
    is_opening = len(sentence) <= _MOST_OPENING_WORDS or sentence[0].key in grammar.subordinators
    links = grammar.conjunctions | grammar.subordinators | grammar.relatives | grammar.prepositions
    return (is_opening and not has_comma) or after[0].key in links


def _words_at_pause(words: Sequence[Token], places: Mapping[int, int]) -> Sequence[Token]:
    """Those that the pause may follow. Words at the edge of an utterance are often misheard."""
    last = next((places[at] for at in range(-1, -2 - _MOST_MISHEARD, -1) if at in places), None)
    following = next((places[at] for at in range(_MOST_MISHEARD + 1) if at in places), None)
    if last is not None and following is not None:
        return words[last:following] if following - last <= 2 * _MOST_MISHEARD else ()
    if -1 in places:
        return words[:-1][places[-1] : places[-1] + 1]
    return words[: places[0]][-1:] if 0 in places else ()


def _keys(words: Sequence[Token]) -> list[str]:
    return [key(word.text) for word in words]
