"""Runs Moonshine's encoder and merged decoder as they are, in any of their published exports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from dictation.engines.accelerators import CPU
from dictation.engines.alignment import align
from dictation.engines.encoder_decoder import AttendedSound, EncoderDecoder
from dictation.engines.moonshine.files import (
    END,
    SAMPLES_PER_POSITION,
    START,
    MoonshineFiles,
    forbid_ending,
    padded,
    seconds_at,
)
from dictation.errors import DictationError
from dictation.runtime import Graph, Tensor
from dictation.transcript import Floats

# For word times. Fitted against a forced alignment of 30 LibriSpeech sentences.
_SLICE_POSITIONS = 12  # 0.29 s
_LOGIT_SCALE = 6.0
_EARLY_POSITIONS = 5
_SLICES_AT_ONCE = 4  # each takes 130 kB of logits for a token


class ExportedMoonshine(EncoderDecoder):
    accelerator = CPU

    def __init__(self, files: MoonshineFiles) -> None:
        self._encoder = Graph(files.encoder)
        self._decoder = _Decoder(files.decoder)
        self.tokens = files.read_tokens(self._decoder.vocabulary_size)
        self.capabilities = files.capabilities()

    def growing_encoder(self) -> Self:
        return self

    def encode(self, audio: Floats) -> "_Encoding":
        audio = padded(audio)
        mask = np.ones(audio.shape, np.int64)
        feed = _accepted(self._encoder, {"input_values": audio, "attention_mask": mask})
        hidden = self._encoder.run(feed)[0]
        heard = {"encoder_hidden_states": hidden, "encoder_attention_mask": mask}
        return _Encoding(self._decoder, _accepted(self._decoder, heard))


def _accepted(graph: Graph, feed: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Only some exports take masks."""
    return {name: tensor for name, tensor in feed.items() if name in graph.inputs}


class _Decoder(Graph):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        if "use_cache_branch" not in self.inputs or "input_values" in self.inputs:
            raise DictationError(
                f"{path} is not a merged Moonshine decoder.",
                "Use the decoder_model_merged file that came with the encoder.",
            )
        past = [name for name in self.inputs if name.startswith("past_key_values.")]
        self.own_cache = [name for name in past if ".decoder." in name]
        self.cross_cache = [name for name in past if ".encoder." in name]
        self.empty_cache = {
            name: np.zeros((0, int(self.inputs[name][1]), 1, int(self.inputs[name][3])), np.float32)
            for name in past
        }
        size = self.outputs["logits"][-1]
        self.vocabulary_size = size if isinstance(size, int) else 0

    def step(
        self, feed: Mapping[str, Tensor], caches: Sequence[str]
    ) -> tuple[Floats, dict[str, Tensor]]:
        """Logits [rows, new, vocabulary], and the new contents of `caches`."""
        outputs = [name.replace("past_key_values", "present") for name in caches]
        logits, *present = self.run(feed, ["logits", *outputs])
        return logits, dict(zip(caches, present, strict=True))


@dataclass(frozen=True)
class _Encoding(AttendedSound):
    decoder: _Decoder
    heard: dict[str, Tensor]

    def start(
        self, language: str, translate: bool, prefix: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> "_Stepper":
        return _Stepper(self.decoder, self.heard, prefix, draft)

    def align(self, language: str, translate: bool, tokens: Sequence[int]) -> list[float]:
        """These graphs do not show their attention. So the text is read against each slice of the
        sound alone, and a token belongs where that makes it likeliest.
        """
        hidden = self.heard["encoder_hidden_states"][0]
        size = min(_SLICE_POSITIONS, len(hidden))
        firsts = np.minimum(np.arange(0, len(hidden), size), len(hidden) - size)
        slices = hidden[firsts[:, None] + np.arange(size)]
        batches = np.split(slices, range(_SLICES_AT_ONCE, len(slices), _SLICES_AT_ONCE))
        logits = np.concatenate([self._own_logits(tokens, batch) for batch in batches])
        places = np.arange(len(hidden))
        scores = np.stack([np.interp(places, firsts + size / 2, row) for row in logits.T])
        return seconds_at(align(scores[None] / _LOGIT_SCALE) + _EARLY_POSITIONS)

    def _own_logits(self, tokens: Sequence[int], slices: Floats) -> Floats:
        """[slices, tokens and the end]: each one's logit, with only that slice heard."""
        rows, size, _ = slices.shape
        feed: dict[str, Tensor] = {
            "input_ids": np.tile(np.array([START, *tokens], np.int64), (rows, 1)),
            "use_cache_branch": np.array([False]),
            "encoder_hidden_states": slices,
            "encoder_attention_mask": np.ones((rows, size * SAMPLES_PER_POSITION), np.int64),
        }
        logits, _ = self.decoder.step(_accepted(self.decoder, feed) | self.decoder.empty_cache, [])
        return logits[:, np.arange(len(tokens) + 1), [*tokens, END]]


class _Stepper:
    """Only the first run takes several tokens, so the draft serves until the first departure."""

    def __init__(
        self,
        decoder: _Decoder,
        heard: dict[str, Tensor],
        prefix: Sequence[int],
        draft: Sequence[int],
    ) -> None:
        self._decoder = decoder
        first: dict[str, Tensor] = {
            "input_ids": np.array([[START, *prefix, *draft]], np.int64),
            "use_cache_branch": np.array([False]),
        }
        logits, self._cache = decoder.step(
            first | heard | decoder.empty_cache, decoder.own_cache + decoder.cross_cache
        )
        # The cross cache is valid only from the first step, and must be repeated for each row.
        cross = {name: self._cache.pop(name) for name in decoder.cross_cache}
        self._fixed_by_rows = {1: heard | cross}
        self._read = 1 + len(prefix)
        self._drafted = list(zip(draft, logits[0, self._read :], strict=True))
        self.logits = logits[:, len(prefix)]
        if not prefix:
            forbid_ending(self.logits)

    def advance(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        self._read += 1
        if self._drafted and list(tokens) == [self._drafted[0][0]]:
            self.logits = self._drafted.pop(0)[1][None]
            return
        self._drafted = []
        rows = len(tokens)
        if rows not in self._fixed_by_rows:
            self._fixed_by_rows[rows] = {
                name: tensor.repeat(rows, axis=0) for name, tensor in self._fixed_by_rows[1].items()
            }
        kept = list(parents), slice(None), slice(self._read - 1)
        feed = {name: tensor[kept] for name, tensor in self._cache.items()}
        feed["input_ids"] = np.array(tokens, np.int64)[:, None]
        feed["use_cache_branch"] = np.array([True])
        logits, self._cache = self._decoder.step(
            feed | self._fixed_by_rows[rows], self._decoder.own_cache
        )
        self.logits = logits[:, -1]
