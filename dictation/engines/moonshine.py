"""Moonshine's encoder and merged decoder, in any of their published exports."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dictation.decoding.tokens import TokenTable, read_pieces
from dictation.engines.cache import reorder
from dictation.engines.protocols import Capabilities
from dictation.errors import DictationError
from dictation.runtime import Graph, Tensor
from dictation.transcript import SAMPLE_RATE, Floats

_START, _END = 1, 2
# Without silence around it, a single word is often misheard or said twice.
_PADDING = SAMPLE_RATE // 5
# The makers' rates: 6.5 tokens a second in Latin script, and 13 in others.
_TOKENS_PER_S = {"en": 6.5, "es": 6.5} | dict.fromkeys(("ar", "ja", "ko", "uk", "vi", "zh"), 13.0)


@dataclass(frozen=True)
class MoonshineFiles:
    encoder: Path
    decoder: Path
    tokenizer: Path
    language: str


def has_graphs(folder: Path) -> bool:
    return any(any(place.glob("??coder_model*")) for place in (folder, folder / "onnx"))


def find_files(folder: Path) -> MoonshineFiles:
    def graph(stem: str) -> Path | None:
        paths = (
            place / f"{stem}{variant}{suffix}"
            for variant in ("", "_quantized", "_int8")
            for suffix in (".ort", ".onnx")
            for place in (folder, folder / "onnx")
        )
        return next(filter(Path.is_file, paths), None)

    encoder, decoder = graph("encoder_model"), graph("decoder_model_merged")
    tokenizers = (folder / "tokenizer.bin", folder / "tokenizer.json")
    tokenizer = next(filter(Path.is_file, tokenizers), None)
    if encoder and decoder and tokenizer:
        return MoonshineFiles(encoder, decoder, tokenizer, _language(folder))
    wanted = {
        "encoder_model (.onnx or .ort)": encoder,
        "decoder_model_merged (.onnx or .ort)": decoder,
        "tokenizer (.json or .bin)": tokenizer,
    }
    missing = " and ".join(name for name, path in wanted.items() if path is None)
    raise DictationError(
        f"The Moonshine model in {folder} lacks {missing}.",
        "Copy the missing files into that folder, or use --model moonshine-tiny.",
    )


def _language(folder: Path) -> str:
    """The files do not say, but the makers name their folders like `base-ja`."""
    named = re.search(r"(?:tiny|base)-([a-z]{2})\b", folder.resolve().name)
    return named[1] if named and named[1] in _TOKENS_PER_S else "en"


class Moonshine:
    def __init__(self, files: MoonshineFiles) -> None:
        self._encoder = Graph(files.encoder)
        self._decoder = _Decoder(files.decoder)
        pieces = read_pieces(files.tokenizer)
        if len(pieces) < self._decoder.vocabulary_size:
            raise DictationError(
                f"{files.tokenizer} has {len(pieces):,} tokens, but the decoder needs "
                f"{self._decoder.vocabulary_size:,}.",
                "Use the tokenizer that came with this model.",
            )
        silent = frozenset(t for t, piece in enumerate(pieces) if not piece and t != _END)
        self.tokens = TokenTable(pieces, _END, silent)
        self.capabilities = Capabilities(
            tokens_per_s={files.language: _TOKENS_PER_S[files.language]},
            most_tokens=448,
            longest_s=15.0,  # it accepts 64 s, but loops long before
        )

    def encode(self, audio: Floats) -> "_Encoding":
        audio = np.pad(audio, _PADDING)[None]
        mask = np.ones(audio.shape, np.int64)
        feed = _accepted(self._encoder, {"input_values": audio, "attention_mask": mask})
        hidden = self._encoder.run(feed)[0]
        heard = {"encoder_hidden_states": hidden, "encoder_attention_mask": mask}
        language = self.capabilities.languages[0]
        return _Encoding(self._decoder, _accepted(self._decoder, heard), language)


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
        """The next token's logits, and the new contents of `caches`."""
        outputs = [name.replace("past_key_values", "present") for name in caches]
        logits, *present = self.run(feed, ["logits", *outputs])
        return logits[:, -1], dict(zip(caches, present, strict=True))


@dataclass(frozen=True)
class _Encoding:
    decoder: _Decoder
    heard: dict[str, Tensor]
    language: str

    def language_log_probs(self) -> Mapping[str, float]:
        return {self.language: 0.0}

    def no_speech(self) -> float:
        return 0.0

    def start(self, language: str, translate: bool, prefix: Sequence[int] = ()) -> "_Stepper":
        return _Stepper(self.decoder, self.heard, prefix)


class _Stepper:
    def __init__(self, decoder: _Decoder, heard: dict[str, Tensor], prefix: Sequence[int]) -> None:
        self._decoder = decoder
        first: dict[str, Tensor] = {
            "input_ids": np.array([[_START, *prefix]], np.int64),
            "use_cache_branch": np.array([False]),
        }
        self.logits, self._cache = decoder.step(
            first | heard | decoder.empty_cache, decoder.own_cache + decoder.cross_cache
        )
        # The cross cache is valid only from the first step, and must be repeated for each row.
        cross = {name: self._cache.pop(name) for name in decoder.cross_cache}
        self._fixed_by_rows = {1: heard | cross}
        if not prefix:
            # Moonshine is apt to stop before real speech. The guards judge whether there is any.
            self.logits[:, _END] = -np.inf

    def advance(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        rows = len(tokens)
        if rows not in self._fixed_by_rows:
            self._fixed_by_rows[rows] = {
                name: tensor.repeat(rows, axis=0) for name, tensor in self._fixed_by_rows[1].items()
            }
        feed = reorder(self._cache, parents) | self._fixed_by_rows[rows]
        feed["input_ids"] = np.array(tokens, np.int64)[:, None]
        feed["use_cache_branch"] = np.array([True])
        self.logits, self._cache = self._decoder.step(feed, self._decoder.own_cache)
