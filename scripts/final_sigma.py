"""Fits the weights by which a final ς is put back into Parakeet's Greek.

Usage: python -m scripts.final_sigma FOLDER, a Common Voice folder with validated.tsv and clips/.
Each speaker's words are scored with weights that were fitted on the other speakers.
"""

import re
import sys
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

from benchmarks.contestants import load
from dictation.audio.files import read_file
from dictation.audio.utterance import Utterance
from dictation.engines.parakeet.letters import sigma_features
from dictation.engines.parakeet.repairs import Decoder
from dictation.engines.protocols import ReadOptions

_RIDGE = 0.1


def cases(folder: Path) -> list[tuple[str, list[float], bool]]:
    """The speaker, the features and the truth, for each word that is right but for its ς."""
    engine, found = load("parakeet-v3"), []
    table, options = engine.tokens, ReadOptions(languages=("el",))
    for line in (folder / "validated.tsv").read_text("utf-8").splitlines():
        speaker, name, sentence, *_ = line.split("\t")
        if not (folder / "clips" / name).exists():
            continue
        audio = np.concatenate(list(read_file(folder / "clips" / name)))
        whole = Utterance(0, audio, np.ones(len(audio) // 512, np.float32), 512)
        text = Decoder(engine, engine.encode, whole, options, None).decode(engine.encode(audio))
        features = sigma_features(text, table, audio)
        heard = [table.text(text.tokens[:place]).split()[-1].lower() for place in features]
        said = re.findall(r"\w+", sentence.lower())
        bare = [word.removesuffix("ς") for word in said]
        for first, other, size in SequenceMatcher(None, bare, heard).get_matching_blocks():
            pairs = zip(list(features.values())[other:], said[first : first + size], strict=False)
            found += [(speaker, each, word.endswith("ς")) for each, word in pairs]
    return found


def fit(features: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Logistic regression, by Newton's method."""
    weights = np.zeros(features.shape[1])
    for _ in range(20):
        chances = 1 / (1 + np.exp(-features @ weights))
        curvature = (features.T * chances * (1 - chances)) @ features
        slope = features.T @ (truth - chances) - _RIDGE * weights
        weights += np.linalg.solve(curvature + _RIDGE * np.eye(len(weights)), slope)
    return weights


def main() -> None:
    speakers, features, truth = map(np.array, zip(*cases(Path(sys.argv[1])), strict=True))
    wrong = sum(
        ((features[own] @ fit(features[~own], truth[~own]) > 0) != truth[own]).sum()
        for own in (speakers == speaker for speaker in set(speakers))
    )
    print(f"Of {len(truth)} words, {truth.sum()} have a ς. Afterwards {wrong} are wrong.")
    print("SIGMA_WEIGHTS =", tuple(fit(features, truth).round(2).tolist()))


if __name__ == "__main__":
    main()
