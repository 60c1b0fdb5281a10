"""Runs Whisper's converted graphs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dictation.decoding.tokens import TokenTable, read_pieces
from dictation.engines.accelerators import PlacedGraph
from dictation.engines.decoder import Decoder, Heard
from dictation.engines.protocols import Capabilities
from dictation.engines.tree import TreeStepper
from dictation.engines.whisper.checkpoint import TOKENIZER, Checkpoint
from dictation.engines.whisper.encoder import GrowingEncoder
from dictation.errors import DictationError
from dictation.transcript import Floats

# The vocabulary favours English; other languages can take a token for every byte.
_ENGLISH_TOKENS_PER_S = 8.0
_OTHER_TOKENS_PER_S = 24.0
_PROMPT_TOKENS = 4


class Whisper:
    def __init__(
        self, checkpoint: Checkpoint, graphs: Path, encoder: PlacedGraph, *, full_window: bool
    ) -> None:
        self._checkpoint = checkpoint
        self._full_window = full_window
        self._encoder = encoder
        # Every id above the end of text is a control token or a timestamp.
        self._decoder = Decoder(graphs, text_tokens=checkpoint.end_token + 1)
        end = checkpoint.end_token
        pieces = read_pieces(checkpoint.folder / TOKENIZER)[: end + 1]
        if len(pieces) <= end:
            raise DictationError(
                f"{checkpoint.folder / TOKENIZER} has too few tokens for this model.",
                "Use the tokenizer that came with the weights.",
            )
        self.tokens = TokenTable(
            pieces, end, frozenset(t for t in checkpoint.suppressed if t < end)
        )
        rates = dict.fromkeys(checkpoint.language_tokens, _OTHER_TOKENS_PER_S)
        self.capabilities = Capabilities(
            tokens_per_s=rates | {"en": _ENGLISH_TOKENS_PER_S},
            most_tokens=checkpoint.context_tokens - _PROMPT_TOKENS,
            longest_s=20.0,
            translates="translate" in checkpoint.task_tokens,
        )

    @property
    def accelerator(self) -> str:
        return self._encoder.accelerator

    def encode(self, audio: Floats) -> "_Encoding":
        return self.follow().encode(audio)

    def follow(self) -> "_Follower":
        encoder = GrowingEncoder(self._encoder, self._checkpoint, self._full_window)
        return _Follower(self._checkpoint, encoder, self._decoder)


@dataclass(frozen=True)
class _Follower:
    checkpoint: Checkpoint
    encoder: GrowingEncoder
    decoder: Decoder

    def encode(self, audio: Floats) -> "_Encoding":
        return _Encoding(self.checkpoint, self.decoder, self.encoder.hear(audio))


class _Encoding:
    def __init__(self, checkpoint: Checkpoint, decoder: Decoder, heard: Heard) -> None:
        self._checkpoint = checkpoint
        self._decoder = decoder
        self._heard = heard
        self._opening: Floats | None = None

    def language_log_probs(self) -> Mapping[str, float]:
        languages = self._checkpoint.language_tokens
        if not languages:
            return {"en": 0.0}
        log_probs = _log_softmax(self._opening_logits()[list(languages.values())])
        return dict(zip(languages, log_probs.tolist(), strict=True))

    def no_speech(self) -> float:
        return float(np.exp(_log_softmax(self._opening_logits())[self._checkpoint.no_speech_token]))

    def start(
        self, language: str, translate: bool, prefix: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> TreeStepper:
        checkpoint = self._checkpoint
        prompt = [checkpoint.start_token]
        if checkpoint.language_tokens:
            task = checkpoint.task_tokens["translate" if translate else "transcribe"]
            prompt += [checkpoint.language_tokens[language], task]
        prompt += [checkpoint.no_timestamps_token, *prefix]
        stepper = TreeStepper(self._decoder, self._heard, prompt, draft, checkpoint.context_tokens)
        if not prefix:
            stepper.logits[0, checkpoint.suppressed_first] = -np.inf
        return stepper

    def _opening_logits(self) -> Floats:
        """What follows the start token: a language, or the token for no speech."""
        if self._opening is None:
            self._opening = self._decoder.read(self._heard, [self._checkpoint.start_token])[0]
        return self._opening


def _log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max()
    return np.asarray(shifted - np.log(np.exp(shifted).sum()), np.float32)
