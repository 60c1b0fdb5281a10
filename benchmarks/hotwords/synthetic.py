"""Hard names and look-alike drugs, in three synthetic voices. The sound is kept in .cache."""

import hashlib
import re
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.contestants import CACHE, load, options_for
from benchmarks.engines import remembering
from benchmarks.tables import heading, row
from benchmarks.voices import VOICES, speak
from dictation import Hotword
from dictation.engines.protocols import Engine
from dictation.pipeline.options import Options
from dictation.pipeline.recording import transcribe_blocks
from dictation.transcript import Floats

_ABOUT_NAMES = (
    "Please send the notes to {} before lunch.",
    "I asked about {} on Monday.",
    "We talked about {} for an hour.",
    "The next one on my list is {}.",
    "Do you know if {} is ready?",
)
_ABOUT_DRUGS = (
    "She takes {} twice a day.",
    "We started him on {} last week.",
    "Please stop the {} today.",
    "The patient is allergic to {}.",
)


def _pairs(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def _sounds(said: str, sentences: tuple[str, ...], turn: int) -> list[Floats]:
    """In each voice, and in another sentence each time."""
    sounds = []
    for index, voice in enumerate(VOICES, start=turn):
        text = sentences[index % len(sentences)].format(said).replace("]].", "]] .")
        path = CACHE / "said" / f"{hashlib.sha256((voice + text).encode()).hexdigest()[:16]}.npy"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            np.save(path, speak(text, voice))
        sounds.append(np.load(path))
    return sounds


def _listening_for(terms: list[str], engine: Engine) -> Options:
    return options_for(engine, hotwords=map(Hotword, terms))


def _writes(options: Options, sound: Floats, term: str) -> bool:
    text = transcribe_blocks([sound], options, "silero").text
    return bool(re.search(rf"\b{term}\b", text, re.IGNORECASE))


def _measure(model: str) -> list[str]:
    engine, names, drugs = remembering(load(model)), _pairs("names.txt"), _pairs("drugs.txt")
    plain, named = _listening_for([], engine), _listening_for([name for name, _ in names], engine)
    sides = [_listening_for([pair[side] for pair in drugs], engine) for side in (0, 1)]
    counts: Counter[str] = Counter()
    for turn, (name, phonemes) in enumerate(names):
        for sound in _sounds(f"[[{phonemes}]]", _ABOUT_NAMES, turn):
            counts["name, unlisted"] += _writes(plain, sound, name)
            counts["name"] += _writes(named, sound, name)
    for turn, pair in enumerate(drugs):
        for side in (0, 1):
            for sound in _sounds(pair[side], _ABOUT_DRUGS, 2 * turn + side):
                counts["drug, unlisted"] += _writes(plain, sound, pair[side])
                counts["drug"] += _writes(sides[side], sound, pair[side])
                counts["swap, unlisted"] += _writes(plain, sound, pair[1 - side])
                counts["swap"] += _writes(sides[1 - side], sound, pair[1 - side])
    said = {"name": len(names), "drug": 2 * len(drugs), "swap": 2 * len(drugs)}
    return [
        " to ".join(
            f"{counts[key] / len(VOICES) / count:.1%}" for key in (f"{kind}, unlisted", kind)
        )
        for kind, count in said.items()
    ]


def main(models: list[str]) -> None:
    heading("With no list, and with one", "Model", "Names right", "Drugs right", "Drugs swapped")
    for model in models:
        row(model, *_measure(model))
