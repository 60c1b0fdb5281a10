"""Runs Moonshine's converted graphs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dictation.engines.accelerators import PlacedGraph
from dictation.engines.alignment import align
from dictation.engines.decoder import Decoder, EncoderOutput
from dictation.engines.encoder_decoder import AttendedSound, EncoderDecoder
from dictation.engines.growing import EncodedSoFar
from dictation.engines.moonshine.files import (
    SAMPLES_PER_POSITION,
    START,
    MoonshineFiles,
    forbid_ending,
    padded,
    seconds_at,
)
from dictation.engines.protocols import Capabilities
from dictation.engines.tree import TreeStepper
from dictation.runtime import Graph, Tensor
from dictation.transcript import Floats

# The five heads that follow the sound best, by the number of layers: tiny has 6 and base 8.
# Each head was ranked alone against a forced alignment of 39 LibriSpeech sentences.
_ALIGNMENT_HEADS = {
    6: ((3, 5), (3, 7), (4, 1), (4, 2), (4, 5)),
    8: ((4, 2), (5, 1), (5, 4), (6, 0), (6, 4)),
}


class Moonshine(EncoderDecoder):
    def __init__(self, files: MoonshineFiles, graphs: Path, encoder: PlacedGraph) -> None:
        self._encoder = encoder
        self._decoder = Decoder(graphs)
        self.tokens = files.read_tokens(self._decoder.text_tokens)
        self.capabilities = files.capabilities()

    @property
    def accelerator(self) -> str:
        return self._encoder.accelerator

    def growing_encoder(self) -> "_GrowingEncoder":
        return _GrowingEncoder(self._encoder, self._decoder, self.capabilities, EncodedSoFar())


@dataclass(frozen=True)
class _GrowingEncoder:
    encoder: PlacedGraph
    decoder: Decoder
    capabilities: Capabilities
    so_far: EncodedSoFar

    def encode(self, audio: Floats) -> "_Encoding":
        def hear(graph: Graph) -> EncoderOutput:
            kept = self.so_far.kept_samples(len(audio)) // SAMPLES_PER_POSITION
            feed: dict[str, Tensor] = {"audio": padded(audio), "kept": np.array([kept], np.int64)}
            return EncoderOutput(self.so_far.extend(graph, feed, kept, len(audio)))

        return _Encoding(self.decoder, self.encoder.use(hear), self.capabilities)


@dataclass(frozen=True)
class _Encoding(AttendedSound):
    decoder: Decoder
    heard: EncoderOutput
    capabilities: Capabilities

    def start(
        self, language: str, translate: bool, prefix: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> TreeStepper:
        context = 1 + self.capabilities.most_tokens
        stepper = TreeStepper(self.decoder, self.heard, [START, *prefix], draft, context)
        if not prefix:
            forbid_ending(stepper.logits)
        return stepper

    def align(self, language: str, translate: bool, tokens: Sequence[int]) -> list[float]:
        heads = _ALIGNMENT_HEADS[len(self.heard.cross) // 2]  # keys and values for each layer
        return seconds_at(align(self.decoder.attend(self.heard, [START, *tokens], heads)[1]))
