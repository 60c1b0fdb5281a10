"""Three synthetic voices of Piper's."""

import json
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import soxr
from huggingface_hub import hf_hub_download

from benchmarks.contestants import CACHE
from dictation.runtime import Graph
from dictation.transcript import SAMPLE_RATE, Floats

VOICES = (
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "en/en_US/john/medium/en_US-john-medium.onnx",
    "en/en_GB/cori/high/en_GB-cori-high.onnx",
)


@cache
def _voice(name: str) -> tuple[Graph, dict[str, Any]]:
    graph, config = (
        Path(hf_hub_download("rhasspy/piper-voices", file, cache_dir=CACHE))
        for file in (name, f"{name}.json")
    )
    return Graph(graph), json.loads(config.read_bytes())


def speak(text: str, voice: str) -> Floats:
    """A word in [[double brackets]] is in espeak's phonemes."""
    graph, config = _voice(voice)
    espeak = ["espeak-ng", "-q", "--ipa", "-v", config["espeak"]["voice"], text]
    clauses = subprocess.check_output(espeak, encoding="utf-8").split("\n")
    sounds = ", ".join(clause.strip() for clause in clauses if clause.strip()) + "."
    known = config["phoneme_id_map"]
    ids = [*(i for sound in f"^{sounds}" for i in known.get(sound, []) + known["_"]), *known["$"]]
    feed = {"input": np.int64([ids]), "input_lengths": np.int64([len(ids)])}
    audio = graph.run(feed | {"scales": np.float32([0, 1.1, 0])})[0].ravel()
    audio = soxr.resample(audio, config["audio"]["sample_rate"], SAMPLE_RATE)
    return np.pad(0.5 * audio / np.abs(audio).max(), SAMPLE_RATE // 2).astype(np.float32)
