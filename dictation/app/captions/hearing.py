"""Notices what gives no words: speech that the model cannot read, and sound such as music."""

import math
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace

from dictation.audio.utterance import Utterance
from dictation.audio.voicing import measure_voicing
from dictation.engines.gaps import wordless
from dictation.pipeline.notices import Trouble, over
from dictation.text.spacing import join
from dictation.transcript import SAMPLE_RATE, Segment, Word

_SHORTEST_HOLE_S = 1.0
_LETTER_S, _SPELT_LETTER_S = 0.06, 0.45
_AUDIBLE_RMS = 0.005  # -46 dB, above the hiss of a quiet room
_LONGEST_REST_S = 1.5
# Longer than a door or a cough, and than the wait for a speaker's first word.
_LASTING_S = 2.0


def with_missed_speech_marked(segment: Segment | None, utterance: Utterance) -> Segment | None:
    """Mark speech that got no words, since a reader cannot hear that there was any."""
    if segment:
        return with_holes_marked(segment, utterance)
    if utterance.follows_cut:
        return None
    voicing = measure_voicing(utterance.audio)
    if voicing.clear or (voicing.sustained and voicing.is_word_like):
        return _mark(utterance.voice_start, utterance.voice_end)
    return None


def with_holes_marked(segment: Segment, utterance: Utterance) -> Segment:
    """Add a mark for each stretch of speech that lies far from every word."""
    if any(word.estimated for word in segment.words):
        return segment
    offset_s = utterance.start / SAMPLE_RATE
    times_s = sorted(time_s - offset_s for word in segment.words for time_s in _letter_times(word))
    words = list(segment.words)
    # Just after a cut for length, the words are in the segment before.
    since_s = segment.start - offset_s if utterance.follows_cut else -math.inf
    for hole in wordless(utterance, times_s, _SHORTEST_HOLE_S, since_s):
        if mark := _mark(*(utterance.start + round(edge_s * SAMPLE_RATE) for edge_s in hole)):
            place = bisect(words, mark.start, key=lambda word: word.start)
            if place:  # a word lasts until the next, as far as the model knows
                words[place - 1] = replace(
                    words[place - 1], end=min(words[place - 1].end, mark.start)
                )
            words[place:place] = mark.spoken_by(words[max(0, place - 1)].speaker).words
    if len(words) == len(segment.words):
        return segment
    return replace(segment, words=tuple(words), text=join(word.text for word in words))


def _letter_times(word: Word) -> Iterator[float]:
    """When each letter would come in slow speech. Digits and spelt letters last longer."""
    time_s = word.start
    for letter in word.text:
        yield time_s
        is_spelt = letter.isdigit() or (letter.isupper() and word.text.isupper())
        time_s += _SPELT_LETTER_S if is_spelt else _LETTER_S


def _mark(start: int, end: int) -> Segment | None:
    return over(Trouble.MISSED, "", start, end).mark


class SoundWatch:
    """Tells lasting sound from quiet. Times are on the monotonic clock."""

    def __init__(self) -> None:
        self._began_at = self._heard_at = -math.inf

    def hear(self, rms: float, now: float) -> None:
        if rms >= _AUDIBLE_RMS:
            if now - self._heard_at > _LONGEST_REST_S:
                self._began_at = now
            self._heard_at = now

    def is_sounding(self, now: float) -> bool:
        is_recent = now - self._heard_at <= _LONGEST_REST_S
        return is_recent and self._heard_at - self._began_at >= _LASTING_S
