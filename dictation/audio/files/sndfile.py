"""WAV, AIFF, FLAC, MP3, Vorbis and Opus, with libsndfile."""

from collections.abc import Iterator
from pathlib import Path

import soundfile

from dictation.audio.files.sound import damaged
from dictation.audio.resampler import Resampler
from dictation.transcript import Floats

_BLOCK = 4096


def can_read(path: Path) -> bool:
    return path.is_file() and duration_s(path) > 0


def duration_s(path: Path) -> float:
    try:
        # Python opens it, since it knows best how the name is encoded.
        with path.open("rb") as file, soundfile.SoundFile(file.fileno(), closefd=False) as sound:
            return float(sound.frames / sound.samplerate)
    except soundfile.LibsndfileError:
        return 0.0


def read(path: Path) -> Iterator[Floats]:
    try:
        with path.open("rb") as file, soundfile.SoundFile(file.fileno(), closefd=False) as sound:
            resampler = Resampler(sound.samplerate)
            while len(block := sound.read(_BLOCK, "float32")):
                yield resampler.push(block)
            yield resampler.flush()
    except soundfile.LibsndfileError as error:
        raise damaged(path, error.error_string.rstrip(".")) from error
