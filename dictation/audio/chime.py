"""The sound that says that the microphone is listening."""

import threading
from contextlib import suppress

import numpy as np

from dictation.audio.portaudio import portaudio, portaudio_in_use
from dictation.errors import DictationError
from dictation.transcript import Floats

_LENGTH_S = 0.09
_PITCH_HZ = 1320  # above any voice, so that it is not taken for one


def chime(rate: int) -> Floats:
    times = np.arange(round(_LENGTH_S * rate)) / rate
    return np.asarray(
        0.2 * np.sin(2 * np.pi * _PITCH_HZ * times) * np.hanning(len(times)), np.float32
    )


def play_chime() -> None:
    threading.Thread(target=_play, name="chime", daemon=True).start()


def _play() -> None:
    # A machine without PortAudio or speakers can still dictate.
    try:
        sounddevice = portaudio()
    except DictationError:
        return
    with (
        portaudio_in_use(),
        suppress(sounddevice.PortAudioError),
        sounddevice.OutputStream(channels=1, dtype="float32") as stream,
    ):
        stream.write(chime(round(stream.samplerate)))
