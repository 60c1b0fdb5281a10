"""A natural synthetic voice: Piper's, trained on the public-domain LJ Speech recordings.

Live, a sentence falls differently on the detector's frames each time, and espeak's own voice is
then misheard about once in six.
"""

import json
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from huggingface_hub import hf_hub_download

from benchmarks.contestants import CACHE
from dictation.runtime import Graph

_MODEL = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
_REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
_WITHOUT_RANDOMNESS = np.float32([0, 1.1, 0])  # noise in the sound, slowness, noise in the rhythm


@cache
def _voice():
    graph, config = (
        Path(hf_hub_download("rhasspy/piper-voices", name, revision=_REVISION, cache_dir=CACHE))
        for name in (_MODEL, f"{_MODEL}.json")
    )
    return Graph(graph), json.loads(config.read_bytes())


def speak_into(path, text):
    graph, config = _voice()
    espeak = ["espeak-ng", "-q", "--ipa", "-v", config["espeak"]["voice"], text]
    clauses = subprocess.check_output(espeak, encoding="utf-8").split("\n")
    sounds = ", ".join(clause.strip() for clause in clauses if clause.strip()) + "."
    known = config["phoneme_id_map"]
    ids = [*(i for sound in f"^{sounds}" for i in known[sound] + known["_"]), *known["$"]]
    feed = {"input": np.int64([ids]), "input_lengths": np.int64([len(ids)])}
    audio = graph.run(feed | {"scales": _WITHOUT_RANDOMNESS})[0].ravel()
    soundfile.write(
        path, np.pad(0.5 * audio / np.abs(audio).max(), 2000), config["audio"]["sample_rate"]
    )
    return path
