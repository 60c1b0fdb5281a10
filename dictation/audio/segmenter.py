"""Cuts a stream of 16 kHz samples into utterances. Time is a count of samples."""

from dataclasses import replace

import numpy as np

from dictation.audio.detectors import Detector
from dictation.audio.fading import is_sounding
from dictation.audio.utterance import VOICED_AT, Utterance
from dictation.transcript import SAMPLE_RATE, Floats

# Higher than VOICED_AT, which keeps it going, so that a soft syllable does not end it.
_STARTS_AT = 0.5
# Detectors are late for a soft first sound, and early for a soft last one.
LEAD_S = 0.4
_TAIL_S = 0.25
# After this much quiet the words are over, unless the speaker goes on.
_QUIET_S = 0.06
# Speech with no pause is cut this long before its limit, so that the model can read past the cut.
_CUT_BEFORE_LIMIT_S = (4.0, 2.5)
# What follows a cut is shorter by this, since it is read with the sound before it.
_OVERLAP_S = 3.0


class Segmenter:
    """No sample is in two utterances, and every voiced one is in one."""

    def __init__(self, detector: Detector, *, pause_s: float, longest_s: float) -> None:
        self._detector = detector
        self._frame = detector.frame_samples
        self.set_pause(pause_s)
        self.set_longest(longest_s)
        self._lead = self._frames_in(LEAD_S)
        self._quiet = self._frames_in(_QUIET_S)
        self._unframed = np.zeros(0, np.float32)
        self._start = 0
        self._last_cut = -1
        self._frames: list[Floats] = []
        self._voice: list[float] = []
        self._power: list[float] = []
        self._sounding_frames = 0  # up to and including the last one that may add to the words
        self._voiced_frames = 0  # up to and including the last voiced one; 0 between utterances

    def set_pause(self, pause_s: float) -> None:
        """Also in the middle of an utterance, and from another thread."""
        self._pause = self._frames_in(pause_s)
        self._tail = min(self._frames_in(_TAIL_S), self._pause)

    def set_longest(self, longest_s: float) -> None:
        self._longest = self._frames_in(longest_s)

    @property
    def resting(self) -> bool:
        """Whether `current()` has all the words, unless the speaker goes on."""
        return self._voiced_frames > 0 and self._frames_with_words <= len(self._frames)

    @property
    def ends_in_quiet(self) -> bool:
        """As `resting`, and no new sound begins in the samples that fill no frame yet."""
        rest = [float(self._unframed.var())] if len(self._unframed) else []
        return self.resting and (
            self._has_tail or not is_sounding(np.array(self._power + rest, np.float32))
        )

    @property
    def _frames_with_words(self) -> int:
        return min(self._sounding_frames + self._quiet, self._voiced_frames + self._tail)

    @property
    def _has_tail(self) -> bool:
        return 0 < self._voiced_frames <= len(self._frames) - self._tail

    @property
    def open_samples(self) -> int:
        """The length of `current()`, without the cost of making it."""
        frames = min(len(self._frames), self._voiced_frames + self._tail)
        return frames * self._frame if self._voiced_frames else 0

    def push(self, samples: Floats) -> list[Utterance]:
        """The utterances that these samples complete."""
        samples = np.concatenate([self._unframed, samples])
        whole = len(samples) - len(samples) % self._frame
        self._unframed = samples[whole:]
        finished = map(self._add, samples[:whole].reshape(-1, self._frame))
        return [utterance for utterance in finished if utterance]

    def current(self) -> Utterance | None:
        """The utterance in progress."""
        return self._utterance(self._voiced_frames + self._tail) if self._voiced_frames else None

    def flush(self) -> list[Utterance]:
        """End the stream."""
        if self._voiced_frames and not self._has_tail:
            self._frames[-1] = np.concatenate([self._frames[-1], self._unframed])
        self._unframed = self._unframed[:0]
        return [self._take(self._voiced_frames + self._tail)] if self._voiced_frames else []

    def resume_at(self, position: int) -> None:
        """After `flush`, go on at a later sample."""
        self._drop(len(self._frames))
        self._start = position

    def _add(self, frame: Floats) -> Utterance | None:
        voice = self._detector(frame)
        self._frames.append(frame)
        self._voice.append(voice)
        self._power.append(float(frame.var()))
        if voice >= (VOICED_AT if self._voiced_frames else _STARTS_AT):
            self._voiced_frames = len(self._frames)
        if not self._voiced_frames:
            self._drop(len(self._frames) - self._lead)
            return None
        is_in_tail = len(self._frames) <= self._voiced_frames + self._tail
        if is_in_tail and is_sounding(np.array(self._power, np.float32)):
            self._sounding_frames = len(self._frames)
        if len(self._frames) - self._voiced_frames >= self._pause:
            return self._take(self._voiced_frames + self._tail)
        overlap = self._frames_in(_OVERLAP_S) if self._start == self._last_cut else 0
        if len(self._frames) >= max(self._longest - overlap, self._longest // 2):
            return self._cut()
        return None

    def _cut(self) -> Utterance:
        whole = self._utterance(len(self._frames))
        earliest, latest = (max(1 - s / whole.duration_s, 0.4) for s in _CUT_BEFORE_LIMIT_S)
        frame = whole.quietest_frame(earliest, max(latest, earliest + 0.05))
        if frame >= self._voiced_frames:  # it is in a pause after all
            return self._take(self._voiced_frames + self._tail)
        taken = self._take(frame)
        self._last_cut = self._start
        return replace(taken, following=self.current())

    def _utterance(self, frames: int) -> Utterance:
        voice = np.array(self._voice[:frames], np.float32)
        needed = self._frames_with_words
        heard_by = self._start + needed * self._frame if needed <= len(voice) else None
        audio = np.concatenate(self._frames[:frames])
        follows_cut = self._start == self._last_cut
        return Utterance(self._start, audio, voice, self._frame, heard_by, None, follows_cut)

    def _take(self, frames: int) -> Utterance:
        utterance = self._utterance(frames)
        self._drop(frames)
        return utterance

    def _drop(self, frames: int) -> None:
        if frames > 0:
            self._start += sum(map(len, self._frames[:frames]))
            del self._frames[:frames], self._voice[:frames], self._power[:frames]
            self._sounding_frames = max(0, self._sounding_frames - frames)
            self._voiced_frames = max(0, self._voiced_frames - frames)

    def _frames_in(self, seconds: float) -> int:
        return max(1, round(seconds * SAMPLE_RATE / self._frame))
