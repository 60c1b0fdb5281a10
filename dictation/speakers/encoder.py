"""Turns a second or so of speech into an embedding, which is alike for the same voice."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dictation.audio.mel import mel_energies
from dictation.runtime import Graph, Tensor
from dictation.transcript import Floats

RESEMBLYZER_PATH = Path(__file__).parent.parent / "assets" / "voices" / "resemblyzer.onnx"
BANDS = 40

_WINDOW, _HOP = 400, 160
_HANN = np.hanning(_WINDOW + 1)[:-1].astype(np.float32)
# It was trained on 1.6 s, and does worse on much more.
_MOST_SAMPLES = 200 * _HOP
# The mean power of a frame's bands at about -25 dBFS. It tells voices apart best at this level.
_POWER = 1.2


class Encoder(Protocol):
    name: str
    """Embeddings of different encoders cannot be compared."""

    def __call__(self, sounds: Sequence[Floats]) -> Floats:
        """[sounds, width], each of unit length. There is at least one, of any length."""


class Resemblyzer:
    name = "resemblyzer-0.1.4-centred"
    width = 256

    def __call__(self, sounds: Sequence[Floats]) -> Floats:
        spectra = list(map(_spectrum, sounds))
        lengths = np.array(list(map(len, spectra)), np.int32)
        batch = np.zeros((lengths.max(), len(spectra), BANDS), np.float32)
        for index, spectrum in enumerate(spectra):
            batch[: len(spectrum), index] = spectrum
        feed: dict[str, Tensor] = {"mel": batch, "lengths": lengths}
        return _graph().run(feed)[0]


@cache
def _graph() -> Graph:
    return Graph(RESEMBLYZER_PATH, threads=1)


def _spectrum(sound: Floats) -> Floats:
    padded = np.pad(sound[:_MOST_SAMPLES], _WINDOW // 2)
    power = mel_energies(sliding_window_view(padded, _WINDOW)[::_HOP] * _HANN, BANDS)
    return power * np.float32(_POWER / max(power.sum(axis=1).mean(), 1e-12))
