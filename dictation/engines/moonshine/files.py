"""A Moonshine model as it is published, and what holds for every export of it."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dictation.decoding.tokens import TokenTable, read_pieces
from dictation.engines.protocols import Capabilities
from dictation.errors import DictationError
from dictation.transcript import SAMPLE_RATE, Floats

START, END = 1, 2
SAMPLES_PER_POSITION = 384
# Without silence around it, a single word is often misheard or said twice.
_PADDING = SAMPLE_RATE // 5
_NOTABLE_OFFSET = 0.01
# The makers' rates: 6.5 tokens a second in Latin script, and 13 in others.
_TOKENS_PER_S = {"en": 6.5, "es": 6.5} | dict.fromkeys(("ar", "ja", "ko", "uk", "vi", "zh"), 13.0)


@dataclass(frozen=True)
class MoonshineFiles:
    encoder: Path
    decoder: Path
    tokenizer: Path
    language: str

    def capabilities(self) -> Capabilities:
        return Capabilities(
            tokens_per_s={self.language: _TOKENS_PER_S[self.language]},
            most_tokens=448,
            longest_s=15.0,  # it accepts 64 s, but loops long before
        )

    def read_tokens(self, needed: int) -> TokenTable:
        pieces = read_pieces(self.tokenizer)
        if len(pieces) < needed:
            raise DictationError(
                f"{self.tokenizer} has {len(pieces):,} tokens, but the decoder needs {needed:,}.",
                "Use the tokenizer that came with this model.",
            )
        silent = frozenset(t for t, piece in enumerate(pieces) if not piece and t != END)
        return TokenTable(pieces, END, silent)


def padded(audio: Floats) -> Floats:
    """[1, samples], as the encoder takes it."""
    # With a DC offset, the padding would begin and end with a bang.
    offset = audio.mean() if abs(audio.mean()) > _NOTABLE_OFFSET else 0
    return np.pad(audio - offset, _PADDING)[None]


def seconds_at(positions: NDArray[np.intp]) -> list[float]:
    """From places in the encoder's output to times in the sound before it was padded."""
    return [
        max(0, SAMPLES_PER_POSITION * each - _PADDING) / SAMPLE_RATE for each in positions.tolist()
    ]


def forbid_ending(logits: Floats) -> None:
    """Moonshine is apt to stop before real speech. The guards judge whether there is any."""
    logits[:, END] = -np.inf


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
