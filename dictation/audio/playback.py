"""Plays a file from any place and at any speed."""

import math
import os
import threading
from contextlib import closing, suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile

import numpy as np
import soxr

from dictation.audio.files import read_file
from dictation.audio.portaudio import portaudio, portaudio_in_use
from dictation.audio.stretching import stretched
from dictation.errors import DictationError, explained, reason
from dictation.transcript import SAMPLE_RATE, Floats

_LATENCY_S = 0.1
_POLL_S = 0.02
_FULL_SCALE = 32767
_MOST_IN_MEMORY = 2 * 3600 * 2 * SAMPLE_RATE  # two hours

# PortAudio's streams must not be opened and closed from two threads at once.
_speakers = threading.Lock()


class Sound:
    """A file's sound, read in the background.

    Seeking in the file itself would miss the transcript's times wherever it has gaps or joins.
    Unless it `is_private`, a long one goes to a temporary file with no name.
    """

    def __init__(self, path: Path, track: int | None, *, is_private: bool = False) -> None:
        self.error: DictationError | None = None
        self.is_whole = False
        most = 0 if is_private else _MOST_IN_MEMORY  # 0 sets no limit
        self._data = SpooledTemporaryFile(most, dir=_folder_on_disk())  # noqa: SIM115
        self._samples = 0
        self._lock = threading.Lock()
        threading.Thread(target=self._load, args=(path, track), name="sound", daemon=True).start()

    @property
    def length_s(self) -> float:
        """So far."""
        return self._samples / SAMPLE_RATE

    def read(self, start: int, stop: int, cancel: threading.Event) -> Floats:
        """This waits until the file has been read that far."""
        while not (self.is_whole or self._samples >= stop or cancel.wait(_POLL_S)):
            pass
        with self._lock:
            if self._data.closed:
                return np.zeros(0, np.float32)
            self._data.seek(2 * start)
            data = self._data.read(2 * max(0, stop - start))
        return np.asarray(np.frombuffer(data, np.int16) / _FULL_SCALE, np.float32)

    def close(self) -> None:
        with self._lock, suppress(OSError):
            self._data.close()

    def _load(self, path: Path, track: int | None) -> None:
        try:
            with closing(read_file(path, track)) as blocks:
                for block in blocks:
                    data = (block.clip(-1, 1) * _FULL_SCALE).astype(np.int16).tobytes()
                    with self._lock:
                        if self._data.closed:
                            break
                        self._data.seek(2 * self._samples)
                        self._data.write(data)
                        self._samples += len(block)
        except OSError as error:
            self.error = DictationError(
                f"The rest of the sound cannot be made ready to play ({reason(error)}).",
                "Free some room on the disk.",
            )
        except Exception as error:
            self.error = explained(error)
        self.is_whole = True


def _folder_on_disk() -> str | None:
    """Linux's /tmp is often in memory."""
    return "/var/tmp" if os.access("/var/tmp", os.W_OK) else None


class Playback:
    """Plays at once, on a thread of its own, until `end_s`, the end of the sound or `stop`."""

    def __init__(self, sound: Sound, start_s: float, speed: float, end_s: float = math.inf) -> None:
        self.position_s = start_s
        """Of what the speakers are playing."""
        self.error: DictationError | None = None
        self._stop = threading.Event()
        self._thread = threading.Thread(
            target=self._run, args=(sound, speed, end_s), name="playback", daemon=True
        )
        self._thread.start()

    @property
    def is_over(self) -> bool:
        return not self._thread.is_alive()

    def stop(self, wait_s: float = 0) -> None:
        self._stop.set()
        self._thread.join(wait_s)

    def _run(self, sound: Sound, speed: float, end_s: float) -> None:
        try:
            with _speakers, portaudio_in_use():
                if not self._stop.is_set():
                    self._play(sound, speed, end_s)
        except Exception as error:
            self.error = explained(error)

    def _play(self, sound: Sound, speed: float, end_s: float) -> None:
        sounddevice, start_s = portaudio(), self.position_s
        blocks = stretched(
            lambda start, stop: sound.read(start, stop, self._stop),
            round(start_s * SAMPLE_RATE),
            speed,
        )
        try:
            with sounddevice.OutputStream(channels=1, dtype="float32", latency=_LATENCY_S) as out:
                resampler = soxr.ResampleStream(SAMPLE_RATE, out.samplerate, 1)
                for place, block in blocks:
                    if self._stop.is_set():
                        out.abort()
                        return
                    if place / SAMPLE_RATE >= end_s:
                        break
                    out.write(resampler.resample_chunk(block))
                    self.position_s = max(start_s, place / SAMPLE_RATE - out.latency * speed)
                # Closing drops what some drivers have not played yet, so let that be silence.
                silence = np.zeros(round(out.latency * SAMPLE_RATE), np.float32)
                out.write(resampler.resample_chunk(silence, last=True))
        except sounddevice.PortAudioError as error:
            raise DictationError(
                f"The recording cannot be played ({reason(error)}).",
                "Check that speakers or headphones are connected.",
            ) from error
