"""When each word of a reference text is said, by a model that is none of the contestants."""

import hashlib
import json
from dataclasses import astuple, dataclass
from functools import cache
from typing import Any

import numpy as np

from benchmarks.contestants import CACHE
from dictation.transcript import Floats

_MODEL = "facebook/wav2vec2-base-960h"
_FRAME_S = 0.02
# In samples. A long recording is heard in pieces, which overlap so that no frame is lost.
_PIECE, _WINDOW, _OVERLAP = 40 * 16_000, 400, 80


@dataclass(frozen=True)
class SpokenWord:
    text: str
    start: float
    end: float


@cache
def _aligner() -> tuple[Any, Any]:
    from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor  # late: the import takes seconds

    return Wav2Vec2Processor.from_pretrained(_MODEL), Wav2Vec2ForCTC.from_pretrained(_MODEL)


def align(audio: Floats, text: str) -> list[SpokenWord]:
    """`text` has only English letters, apostrophes and spaces. The result is cached on disk."""
    path = CACHE / "aligned" / hashlib.sha256(audio.tobytes() + text.encode()).hexdigest()
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(list(map(astuple, _align(audio, text)))))
    return [SpokenWord(*word) for word in json.loads(path.read_text())]


def _align(audio: Floats, text: str) -> list[SpokenWord]:
    import torch

    processor, model = _aligner()
    pieces = []
    for start in range(0, len(audio) - _WINDOW, _PIECE):
        piece = audio[start : start + _PIECE + _OVERLAP]
        inputs = processor(piece, sampling_rate=16_000, return_tensors="pt").input_values
        with torch.no_grad():
            pieces.append(model(inputs).logits[0].log_softmax(-1).numpy())
    log_probs = np.concatenate(pieces)
    words = text.split()
    letters = processor.tokenizer.convert_tokens_to_ids(list("|".join(words).upper()))
    path = _best_path(log_probs, letters, blank=model.config.pad_token_id)
    spoken, first = [], 0
    for word in words:
        frames = np.flatnonzero((path > 2 * first) & (path < 2 * (first + len(word))))
        spoken.append(SpokenWord(word, frames[0] * _FRAME_S, (frames[-1] + 1) * _FRAME_S))
        first += len(word) + 1
    return spoken


def _best_path(log_probs: Floats, letters: list[int], blank: int) -> np.ndarray:
    """For each frame its state: 2i + 1 for letter i, and even for the blanks around them."""
    states = np.full(2 * len(letters) + 1, blank)
    states[1::2] = letters
    may_skip = np.r_[False, False, states[2:] != states[:-2]]
    scores = np.r_[0.0, np.full(len(states) - 1, -np.inf)]
    moves = []
    for frame in log_probs:
        stepped, skipped = np.r_[-np.inf, scores[:-1]], np.r_[-np.inf, -np.inf, scores[:-2]]
        options = np.stack([scores, stepped, np.where(may_skip, skipped, -np.inf)])
        moves.append(options.argmax(axis=0))
        scores = options.max(axis=0) + frame[states]
    path = [len(states) - 2 + int(scores[-2:].argmax())]
    for move in reversed(moves[1:]):
        path.append(path[-1] - move[path[-1]])
    return np.array(path[::-1])
