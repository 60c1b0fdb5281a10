"""Any rate and channel count to 16 kHz mono, as a stream."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import soxr
from numpy.typing import NDArray

from dictation.errors import DictationError
from dictation.transcript import SAMPLE_RATE, Floats

_MOST_CHANNELS = 64
_LOWEST_RATE, _HIGHEST_RATE = 1_000, 768_000


class Resampler:
    def __init__(self, rate: int) -> None:
        if not _LOWEST_RATE <= rate <= _HIGHEST_RATE:
            raise DictationError(
                f"The sound has {rate} samples a second.",
                f"Use a rate from {_LOWEST_RATE:,} to {_HIGHEST_RATE:,}.",
            )
        self._stream = None if rate == SAMPLE_RATE else soxr.ResampleStream(rate, SAMPLE_RATE, 1)

    def push(self, block: Floats) -> Floats:
        """From [samples] or [samples, channels]. Output comes in bursts, and may be empty."""
        mono = block.mean(axis=1, dtype=np.float32) if block.ndim == 2 else block
        # One NaN would stay in the state of the filter and of the voice detector for good.
        if not np.isfinite(mono).all():
            mono = np.nan_to_num(mono, posinf=0, neginf=0)
        return self._resample(mono, last=False)

    def flush(self) -> Floats:
        return self._resample(np.zeros(0, np.float32), last=True)

    def _resample(self, mono: Floats, last: bool) -> Floats:
        if self._stream is None:
            return mono
        resampled: Floats = self._stream.resample_chunk(np.ascontiguousarray(mono), last=last)
        return resampled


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
