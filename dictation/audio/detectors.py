"""Voice detectors. Each keeps state, so a stream needs one of its own."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
import webrtcvad

from dictation.audio.rumble import RumbleFilter
from dictation.errors import DictationError
from dictation.runtime import Graph, Tensor
from dictation.transcript import SAMPLE_RATE, Floats

SILERO_PATH = Path(__file__).parent.parent / "assets" / "silero_vad_16k_op15.onnx"


class Detector(Protocol):
    frame_samples: int

    def __call__(self, frame: Floats) -> float:
        """How likely the next frame is to hold a voice, from 0 to 1."""


class Silero:
    frame_samples = 512
    _CONTEXT = 64

    def __init__(self) -> None:
        self._graph = _silero_graph()
        self.rumble_filter = RumbleFilter(self.frame_samples)
        self._state: Tensor = np.zeros((2, 1, 128), np.float32)
        self._context = np.zeros(self._CONTEXT, np.float32)

    def __call__(self, frame: Floats) -> float:
        window = np.concatenate([self._context, self.rumble_filter(frame)])
        self._context = window[-self._CONTEXT :]
        rate = np.array(SAMPLE_RATE, np.int64)
        feed: dict[str, Tensor] = {"input": window[None], "state": self._state, "sr": rate}
        probability, self._state = self._graph.run(feed)
        return float(probability[0, 0])


@cache
def _silero_graph() -> Graph:
    return Graph(SILERO_PATH, threads=1)


class WebRtc:
    frame_samples = 480

    def __init__(self) -> None:
        self._detector = webrtcvad.Vad(2)
        self.rumble_filter = RumbleFilter(self.frame_samples)

    def __call__(self, frame: Floats) -> float:
        pcm = (self.rumble_filter(frame).clip(-1, 1) * 32767).astype(np.int16)
        return float(self._detector.is_speech(pcm.tobytes(), SAMPLE_RATE))


class FrameSkippingDetector:
    """While nobody speaks and the room stays as loud as it was, asks only now and then."""

    _ASKS_EVERY = 4
    _SURE_OF_SILENCE = 0.1
    _LOUDER = 1.5

    def __init__(self, detector: Detector) -> None:
        self.frame_samples = detector.frame_samples
        self._detector = detector
        self._room = 0.0
        self._silent_frames = 0

    def __call__(self, frame: Floats) -> float:
        power = float(frame.var())
        self._silent_frames += 1
        is_settled = self._silent_frames * self.frame_samples > SAMPLE_RATE
        is_steady = is_settled and power <= self._LOUDER * self._room
        self._room += 0.1 * (power - self._room)
        if is_steady and self._silent_frames % self._ASKS_EVERY:
            return 0.0
        voice = self._detector(frame)
        if voice > self._SURE_OF_SILENCE:
            self._silent_frames = 0
        return voice


DETECTORS: dict[str, Callable[[], Detector]] = {"silero": Silero, "webrtc": WebRtc}


def make_detector(name: str) -> Detector:
    if name not in DETECTORS:
        raise DictationError(
            f"There is no voice detector called “{name}”.", f"Use {' or '.join(DETECTORS)}."
        )
    return DETECTORS[name]()
