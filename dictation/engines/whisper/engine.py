"""Runs Whisper's converted graphs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dictation.decoding.tokens import TokenTable, read_pieces
from dictation.engines.accelerators import PlacedGraph
from dictation.engines.alignment import align
from dictation.engines.decoder import Decoder, EncoderOutput
from dictation.engines.encoder_decoder import AttendedSound, EncoderDecoder
from dictation.engines.protocols import Capabilities
from dictation.engines.tree import TreeStepper
from dictation.engines.whisper.checkpoint import Checkpoint
from dictation.engines.whisper.encoder import GrowingEncoder
from dictation.engines.whisper.features import SAMPLES_PER_POSITION
from dictation.errors import DictationError
from dictation.transcript import SAMPLE_RATE, Floats

# The vocabulary favours English; other languages can take a token for every byte.
_ENGLISH_TOKENS_PER_S = 8.0
_OTHER_TOKENS_PER_S = 24.0
_PROMPT_TOKENS = 4
_POSITION_S = SAMPLES_PER_POSITION / SAMPLE_RATE  # also the step between two timestamps


class Whisper(EncoderDecoder):
    def __init__(
        self, checkpoint: Checkpoint, graphs: Path, encoder: PlacedGraph, *, full_window: bool
    ) -> None:
        self._checkpoint = checkpoint
        self._full_window = full_window
        self._encoder = encoder
        # Every id above the end of text is a control token or a timestamp.
        self._decoder = Decoder(graphs, text_tokens=checkpoint.end_token + 1)
        end = checkpoint.end_token
        pieces = read_pieces(checkpoint.tokenizer)[: end + 1]
        if len(pieces) <= end:
            raise DictationError(
                f"{checkpoint.tokenizer} has too few tokens for this model.",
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
            translates=checkpoint.translates,
            hears_language=len(checkpoint.language_tokens) > 1,
        )

    @property
    def accelerator(self) -> str:
        return self._encoder.accelerator

    def growing_encoder(self) -> "_GrowingEncoder":
        encoder = GrowingEncoder(self._encoder, self._checkpoint, self._full_window)
        return _GrowingEncoder(self._checkpoint, encoder, self._decoder)


@dataclass(frozen=True)
class _GrowingEncoder:
    checkpoint: Checkpoint
    encoder: GrowingEncoder
    decoder: Decoder

    def encode(self, audio: Floats) -> "_Encoding":
        return _Encoding(self.checkpoint, self.decoder, self.encoder.hear(audio), len(audio))


class _Encoding(AttendedSound):
    def __init__(
        self, checkpoint: Checkpoint, decoder: Decoder, heard: EncoderOutput, samples: int
    ) -> None:
        self._positions = max(1, samples // SAMPLES_PER_POSITION)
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
        prompt = [*self._task(language, translate), checkpoint.no_timestamps_token, *prefix]
        stepper = TreeStepper(self._decoder, self._heard, prompt, draft, checkpoint.context_tokens)
        if not prefix:
            stepper.logits[0, checkpoint.suppressed_first] = -np.inf
        return stepper

    def align(self, language: str, translate: bool, tokens: Sequence[int]) -> list[float]:
        checkpoint = self._checkpoint
        first_timestamp = checkpoint.no_timestamps_token + 1
        prompt = [*self._task(language, translate), first_timestamp]
        heads = checkpoint.alignment_heads
        logits, scores = self._decoder.attend(self._heard, [*prompt, *tokens], heads)
        # A token attends to the sound of the one after it, and the last to whatever follows.
        starts = align(scores[:, len(prompt) - 1 :, : self._positions])
        # The timestamp that would close the text bounds it, where the attention wanders on.
        closing = int(logits[first_timestamp : first_timestamp + self._positions + 1].argmax())
        if len(tokens) and closing > starts[-2]:
            starts[-1] = min(starts[-1], closing)
        return [_POSITION_S * start for start in starts.tolist()]

    def _task(self, language: str, translate: bool) -> list[int]:
        checkpoint = self._checkpoint
        if not checkpoint.language_tokens:
            return [checkpoint.start_token]
        task = checkpoint.task_tokens["translate" if translate else "transcribe"]
        return [checkpoint.start_token, checkpoint.language_tokens[language], task]

    def _opening_logits(self) -> Floats:
        """What follows the start token: a language, or the token for no speech."""
        if self._opening is None:
            self._opening = self._decoder.read(self._heard, [self._checkpoint.start_token])
        return self._opening


def _log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max()
    return np.asarray(shifted - np.log(np.exp(shifted).sum()), np.float32)
