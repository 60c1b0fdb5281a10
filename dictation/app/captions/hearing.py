"""Notices what gives no words: speech that the model cannot read, and sound such as music."""

import math

from dictation.audio.utterance import Utterance
from dictation.audio.voicing import measure_voicing
from dictation.pipeline.notices import Trouble, over
from dictation.pipeline.recognizer import Recognizer
from dictation.transcript import Segment

_AUDIBLE_RMS = 0.005  # -46 dB, above the hiss of a quiet room
_LONGEST_REST_S = 1.5
# Longer than a door or a cough, and than the wait for a speaker's first word.
_LASTING_S = 2.0


class MarkingRecognizer(Recognizer):
    """Gives a mark for speech that it cannot read, since a reader cannot hear that it was there."""

    def final(self, utterance: Utterance) -> Segment | None:
        if segment := super().final(utterance):
            return segment
        voicing = measure_voicing(utterance.audio)
        if voicing.clear or (voicing.sustained and voicing.is_word_like):
            return over(Trouble.MISSED, "", utterance.voice_start, utterance.voice_end).mark
        return None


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
