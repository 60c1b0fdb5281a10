"""When each token was said, from the heads of the decoder that follow the sound."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from dictation.transcript import Floats

_SMOOTHING = 5


def align(scores: Floats) -> NDArray[np.intp]:
    """From attention scores [heads, tokens, positions], the position at which each token starts."""
    shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares /= shares.sum(axis=-1, keepdims=True)
    # What counts is which token attends to a position most, not how much attention it gets.
    shares = (shares - shares.mean(axis=1, keepdims=True)) / (
        shares.std(axis=1, keepdims=True) + 1e-9
    )
    edged = np.pad(shares.mean(axis=0), ((0, 0), (_SMOOTHING // 2,) * 2), "edge")
    return _best_starts(np.median(sliding_window_view(edged, _SMOOTHING, axis=1), axis=-1))


def _best_starts(fit: Floats) -> NDArray[np.intp]:
    """Share the positions out among the tokens, in order, so that their total fit is highest."""
    totals = np.pad(fit.cumsum(axis=1), ((0, 0), (1, 0)))
    # For each token and position: how good it is to have the token start there.
    gains = np.full(totals.shape, -np.inf)
    gains[0, 0] = 0
    for token in range(1, len(fit)):
        best_end = np.maximum.accumulate(gains[token - 1]) + totals[token - 1]
        gains[token] = best_end - totals[token]
    starts = [fit.shape[1]]
    for row in gains[::-1]:
        starts.append(int(row[: starts[-1] + 1].argmax()))
    return np.array(starts[:0:-1], np.intp)
