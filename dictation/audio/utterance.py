"""A stretch of sound that the model reads at once."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dictation.transcript import SAMPLE_RATE, Floats

# A detector's value from which a frame of an utterance counts as voiced.
VOICED_AT = 0.35
# A dip shorter than this may be the closure of a stop consonant inside a word.
_GAP_S = 0.2
# Models end a sentence better with more of the quiet after it, and a faint word could hide there.
_MOST_UNHEARD = SAMPLE_RATE // 5
_QUIET_SHARE = 0.005  # 23 dB down


@dataclass(frozen=True, eq=False)
class Utterance:
    start: int
    """In samples since the input began, like every time here that does not end in `_s`."""
    audio: Floats
    voice: Floats
    """The detector's value for each frame."""
    frame_samples: int
    heard_by: int | None = None
    """If its voice has died away: the least `end` at which a reading has heard all the words."""
    following: "Utterance | None" = None
    """If it was cut for its length: the speech after the cut, with which the next one starts."""
    follows_cut: bool = False

    def is_heard_by(self, end: int) -> bool:
        """Whether a reading that stopped at `end` serves as well as one of the whole."""
        return max(self.heard_by or self.end, self.end - _MOST_UNHEARD) <= end <= self.end

    @property
    def end(self) -> int:
        return self.start + len(self.audio)

    @property
    def duration_s(self) -> float:
        return len(self.audio) / SAMPLE_RATE

    @property
    def voiced_s(self) -> float:
        return len(self._voiced_frames()) * self.frame_samples / SAMPLE_RATE

    @property
    def voice_start(self) -> int:
        return self.start + min(self._voiced_frames(), default=0) * self.frame_samples

    @property
    def voice_end(self) -> int:
        return self.start + (max(self._voiced_frames(), default=0) + 1) * self.frame_samples

    def frame_power(self) -> Floats:
        frames = self.audio[: len(self.voice) * self.frame_samples].reshape(len(self.voice), -1)
        return np.asarray(frames.var(axis=1), np.float32)

    def speech_frames(self) -> NDArray[np.intp]:
        """Those with a voice, less the short pauses and breaths that detectors carry on through."""
        power = self.frame_power()
        is_loud = power >= _QUIET_SHARE * np.percentile(power, 90)
        return np.flatnonzero((self.voice >= VOICED_AT) & is_loud)

    def between(self, start_s: float, end_s: float) -> "Utterance":
        """A part of it, in whole frames. The times count from its own start."""
        per_s = SAMPLE_RATE / self.frame_samples
        return self._frames(
            max(0, round(start_s * per_s)), round(min(end_s, self.duration_s) * per_s)
        )

    def since(self, sample: int) -> "Utterance":
        """From the frame that this sample is in."""
        first = min(max(0, sample - self.start) // self.frame_samples, len(self.voice) - 1)
        rest = self._frames(first, len(self.voice) + 1)
        return replace(rest, heard_by=self.heard_by, following=self.following)

    def until(self, sample: int) -> "Utterance":
        return self._frames(0, max(0, sample - self.start) // self.frame_samples)

    def followed_by(self, rest: "Utterance") -> "Utterance":
        """`rest` starts where this ends."""
        audio, voice = np.concatenate([self.audio, rest.audio]), np.append(self.voice, rest.voice)
        return replace(rest, start=rest.start - len(self.audio), audio=audio, voice=voice)

    def quietest_frame(self, earliest: float, latest: float) -> int:
        """The frame likeliest to lie between words, between two shares of the length."""
        count = len(self.voice)
        gap = np.hanning(round(_GAP_S * SAMPLE_RATE / self.frame_samples) + 2)
        gap /= gap.sum()
        power = np.convolve(self.frame_power(), gap, "same")
        # A frame without a voice counts as 20 dB quieter.
        loudness = np.log10(power + 1e-10) + 2 * np.convolve(self.voice, gap, "same")
        first, last = round(count * earliest), min(round(count * latest), count - len(gap))
        return first + int(loudness[first:last].argmin())

    def halves(self, earliest: float = 0.3, latest: float = 0.7) -> tuple["Utterance", "Utterance"]:
        frame = self.quietest_frame(earliest, latest)
        return self._frames(0, frame), self.since(self.start + frame * self.frame_samples)

    def _frames(self, first: int, end: int) -> "Utterance":
        size = self.frame_samples
        audio = self.audio[first * size : end * size]
        return Utterance(self.start + first * size, audio, self.voice[first:end], size)

    def _voiced_frames(self) -> list[int]:
        frames: list[int] = np.flatnonzero(self.voice >= VOICED_AT).tolist()
        return frames
