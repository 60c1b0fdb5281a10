"""Two ways to keep Parakeet, which cannot be told a language, to one."""

from functools import cache
from pathlib import Path

import numpy as np
import soundfile

from dictation.decoding.tokens import TokenIds, TokenTable
from dictation.engines.parakeet.features import Features
from dictation.letters import script_of, scripts_in
from dictation.transcript import Floats

PRIMERS = Path(__file__).parents[2] / "assets" / "primers"


@cache
def primer(language: str) -> Floats:
    """The features of a sentence in `language`. The model is apt to go on as it has begun."""
    audio, _ = soundfile.read(PRIMERS / f"{language}.ogg", dtype="float32")
    return Features().of(audio)


def tokens_of_other_scripts(table: TokenTable, language: str) -> TokenIds:
    own = {script_of(language)}
    texts = (table.text([token]) for token in range(len(table.pieces)))
    return np.flatnonzero([bool(scripts_in(text) - own) for text in texts])
