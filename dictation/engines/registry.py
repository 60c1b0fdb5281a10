"""The families of models, and which of them a folder belongs to."""

from pathlib import Path

from dictation.engines.family import Family
from dictation.engines.moonshine.family import MoonshineFamily
from dictation.engines.parakeet.family import ParakeetFamily
from dictation.engines.whisper.family import WhisperFamily
from dictation.errors import DictationError

# The first to recognise a folder gets it. Whisper takes any checkpoint, so it is the last.
FAMILIES: tuple[Family, ...] = (ParakeetFamily(), MoonshineFamily(), WhisperFamily())


def family_of(folder: Path) -> Family:
    for family in FAMILIES:
        if family.recognises(folder):
            return family
    choices = ", or with ".join(family.expected_files for family in reversed(FAMILIES))
    raise DictationError(f"{folder} holds no model.", f"Choose a folder with {choices}.")
