"""A stretch of sound that the model reads at once."""

from dataclasses import dataclass

import numpy as np

from dictation.transcript import SAMPLE_RATE, Floats

# A detector's value from which a frame of an utterance counts as voiced.
VOICED_AT = 0.35
# A dip shorter than this may be the closure of a stop consonant inside a word.
_GAP_S = 0.2


@dataclass(frozen=True, eq=False)
class Utterance:
    start: int
    """In samples since the input began, like every time here that does not end in `_s`."""
    audio: Floats
    voice: Floats
    """The detector's value for each frame."""
    frame_samples: int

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

    def halves(self) -> tuple["Utterance", "Utterance"]:
        frame, size = self.quietest_frame(0.3, 0.7), self.frame_samples
        cut = frame * size
        return (
            Utterance(self.start, self.audio[:cut], self.voice[:frame], size),
            Utterance(self.start + cut, self.audio[cut:], self.voice[frame:], size),
        )

    def _voiced_frames(self) -> list[int]:
        frames: list[int] = np.flatnonzero(self.voice >= VOICED_AT).tolist()
        return frames
