"""Any rate and channel count to 16 kHz mono, as a stream."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import soxr
from numpy.typing import NDArray

from dictation.errors import DictationError
from dictation.transcript import SAMPLE_RATE, Floats

_MOST_CHANNELS = 64
_LOWEST_RATE, _HIGHEST_RATE = 1_000, 768_000
_LOUDEST = 4.0  # full scale is 1, and lossy formats overshoot it
_PHASE_MEMORY_S = 1.0
_OPPOSED = 3.0  # the difference has so many times the power of the sum at a correlation of -0.5


class Resampler:
    def __init__(self, rate: int) -> None:
        if not _LOWEST_RATE <= rate <= _HIGHEST_RATE:
            raise DictationError(
                f"The sound has {rate} samples a second.",
                f"Use a rate from {_LOWEST_RATE:,} to {_HIGHEST_RATE:,}.",
            )
        self._stream = None if rate == SAMPLE_RATE else soxr.ResampleStream(rate, SAMPLE_RATE, 1)
        self._rate = rate
        self._sum_power: Floats | float = 0.0
        self._difference_power: Floats | float = 0.0
        self._signs: Floats | float = 1.0

    def push(self, block: Floats) -> Floats:
        """From [samples] or [samples, channels]. Output comes in bursts, and may be empty."""
        block = _without_wild_samples(block)
        return self._resample(self._mix(block) if block.ndim == 2 else block, last=False)

    def flush(self) -> Floats:
        return self._resample(np.zeros(0, np.float32), last=True)

    def _mix(self, block: Floats) -> Floats:
        """A channel in opposite phase to the first is turned over, or they would cancel."""
        if block.shape[1] == 1:
            return block[:, 0]
        kept = math.exp(-len(block) / (self._rate * _PHASE_MEMORY_S))
        channels = np.ascontiguousarray(block.T)  # sums along rows are many times quicker
        own = np.einsum("cn,cn->c", channels, channels)
        shared = 2 * np.einsum("cn,n->c", channels, channels[0])
        self._sum_power = kept * self._sum_power + own + own[0] + shared
        self._difference_power = kept * self._difference_power + own + own[0] - shared
        # Between the two, a channel keeps its sign: each change would be heard as a click.
        signs = np.where(self._sum_power > self._difference_power, 1, self._signs)
        signs = np.where(_OPPOSED * self._sum_power < self._difference_power, -1, signs)
        self._signs = signs.astype(np.float32)
        return np.asarray((channels * self._signs[:, None]).mean(axis=0), np.float32)

    def _resample(self, mono: Floats, last: bool) -> Floats:
        if self._stream is None:
            return mono
        resampled: Floats = self._stream.resample_chunk(np.ascontiguousarray(mono), last=last)
        return resampled


def _without_wild_samples(block: Floats) -> Floats:
    """One would stay in the state of the filter and of the voice detector for good."""
    if np.abs(block).max(initial=0) <= _LOUDEST:  # false of a NaN too
        return block
    block = np.nan_to_num(block, posinf=0, neginf=0)
    # Some programs write floats on the scale of 16-bit integers, and then all of them are large.
    usual = min(float(np.percentile(np.abs(block), 90)), 32_768)
    return np.where(np.abs(block) <= max(_LOUDEST, 100 * usual), block, np.float32(0))


def resample_all(samples: NDArray[Any], rate: int) -> Iterator[Floats]:
    """Blocks of 16 kHz mono from [samples] or [samples, channels], floats or PCM."""
    is_pcm = samples.dtype in (np.int16, np.int32)
    shaped = samples.ndim == 1 or (samples.ndim == 2 and 1 <= samples.shape[1] <= _MOST_CHANNELS)
    if not shaped or not (is_pcm or samples.dtype.kind == "f"):
        raise DictationError(
            f"The samples are {samples.dtype} in the shape {samples.shape}.",
            "Give floats, int16 or int32, as [samples] or [samples, channels].",
        )
    full_scale = np.float32(-np.iinfo(samples.dtype).min if is_pcm else 1)
    resampler = Resampler(rate)
    for start in range(0, len(samples), rate):
        yield resampler.push(samples[start : start + rate].astype(np.float32) / full_scale)
    yield resampler.flush()
