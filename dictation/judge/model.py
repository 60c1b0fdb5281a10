"""Scores texts with the language model. It never writes a word."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from dictation.engines.conversion import EMBEDDINGS
from dictation.errors import DictationError
from dictation.runtime import Graph
from dictation.transcript import Floats

WEIGHTS, CONFIG, TOKENIZER = "model.safetensors", "config.json", "tokenizer.json"
BODY, HEAD = "body.onnx", "head.onnx"
MOST_TOKENS = 256
"""Of one text. A call with a longer one gets no scores."""

_START = "<|im_end|>\n"
_HIDDEN = np.float32(-1e9)
_CACHED_TOKENS = 128  # each takes 48 kB
_CACHED_CALLS = 64
_HEAD_ROWS = 16  # each takes 0.2 MB, several times over

_Prefix = tuple[int, ...]


class _Read(NamedTuple):
    """What the body makes of the last token of a prefix."""

    state: Floats
    keys_and_values: Floats
    """[2 * layers, groups, size]."""


class LanguageModel:
    """A `Judge` for the text steps. Any thread may call it."""

    def __init__(self, folder: Path, graphs: Path) -> None:
        from tokenizers import Tokenizer  # late: most commands need no judge

        self._body, self._head = Graph(graphs / BODY), Graph(graphs / HEAD)
        self._embeddings = graphs / EMBEDDINGS
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            np.load(self._embeddings, mmap_mode="r")
        except Exception as error:  # tokenizers raises nothing narrower
            raise DictationError(
                f"The language model in {folder} is damaged.",
                "Delete that folder; it will be fetched again.",
            ) from error
        self._start: _Prefix = tuple(self._tokenizer.encode(_START).ids)
        self._tokenizer.encode_special_tokens = True  # the user's text stays text
        self._cache: dict[_Prefix, _Read] = {}
        self._lock = threading.Lock()
        self._remembered_scores = lru_cache(_CACHED_CALLS)(self._scores)

    def __call__(self, texts: Sequence[str]) -> Sequence[float]:
        """The log-probability of each text, less that of the start which they all share."""
        with self._lock:
            return self._remembered_scores(tuple(texts))

    def _scores(self, texts: tuple[str, ...]) -> tuple[float, ...]:
        encoded = [self._tokens(text) for text in texts]
        if not 0 < max(map(len, encoded), default=0) <= MOST_TOKENS:
            return ()
        shared = Prefix.similarity(min(encoded), max(encoded))
        steps: dict[_Prefix, dict[int, float]] = {}
        for tokens in encoded:
            for length in range(shared, len(tokens)):
                steps.setdefault(tokens[:length], {})[tokens[length]] = 0.0
        prefixes = list(steps)
        reads = self._read(prefixes)
        for first in range(0, len(prefixes), _HEAD_ROWS):
            batch = prefixes[first : first + _HEAD_ROWS]
            states = np.stack([reads[prefix].state for prefix in batch])
            (log_probs,) = self._head.run({"states": states[None]})
            for prefix, row in zip(batch, log_probs[0], strict=True):
                steps[prefix] = {token: float(row[token]) for token in steps[prefix]}
        return tuple(
            sum(steps[tokens[:length]][tokens[length]] for length in range(shared, len(tokens)))
            for tokens in encoded
        )

    def _tokens(self, text: str) -> _Prefix:
        valid = text.encode(errors="replace").decode()
        return (*self._start, *self._tokenizer.encode(valid).ids)

    def _read(self, prefixes: Sequence[_Prefix]) -> dict[_Prefix, _Read]:
        """These prefixes and all of theirs. Those that are not in the cache take one run."""
        tree = dict.fromkeys(each[:n] for each in prefixes for n in range(1, len(each) + 1))
        reads = {prefix: self._cache.pop(prefix) for prefix in tree if prefix in self._cache}
        if new := [prefix for prefix in tree if prefix not in reads]:
            reads |= self._run_body(reads, new)
        # The last to be added stay longest, and short prefixes are the likeliest to come again.
        self._cache |= {prefix: reads[prefix] for prefix in sorted(reads, key=len, reverse=True)}
        self._cache = dict(list(self._cache.items())[-_CACHED_TOKENS:])
        return reads

    def _run_body(self, known: dict[_Prefix, _Read], new: list[_Prefix]) -> dict[_Prefix, _Read]:
        columns = {prefix: column for column, prefix in enumerate([*known, *new])}
        mask = np.full((len(new), len(columns)), _HIDDEN)
        for row, prefix in enumerate(new):
            mask[row, [columns[prefix[:n]] for n in range(1, len(prefix) + 1)]] = 0
        shape = [len(known) if size == "past" else int(size) for size in self._body.inputs["past"]]
        past = np.empty(shape, np.float32)
        for column, read in enumerate(known.values()):
            past[:, :, column] = read.keys_and_values
        # Mapped anew each time: a lasting map would soon hold the whole table in memory.
        table = np.load(self._embeddings, mmap_mode="r")
        embedded = table[[prefix[-1] for prefix in new]].astype(np.float32)
        places = np.array([len(prefix) - 1 for prefix in new], np.int64)
        feed = {"embedded": embedded[None], "places": places[None], "mask": mask, "past": past}
        states, added = self._body.run(feed)
        return {
            prefix: _Read(states[0, row].copy(), added[:, :, row].copy())
            for row, prefix in enumerate(new)
        }
