"""Runs Whisper's converted graphs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from dictation.decoding.tokens import TokenTable, read_pieces
from dictation.engines.cache import reorder
from dictation.engines.protocols import Capabilities
from dictation.engines.whisper import features
from dictation.engines.whisper.checkpoint import TOKENIZER, Checkpoint
from dictation.engines.whisper.conversion import DECODER, EMBEDDINGS, ENCODER
from dictation.errors import DictationError
from dictation.runtime import Graph, Tensor
from dictation.transcript import Floats

# The vocabulary favours English; other languages can take a token for every byte.
_ENGLISH_TOKENS_PER_S = 8.0
_OTHER_TOKENS_PER_S = 24.0
_PROMPT_TOKENS = 4


class Whisper:
    def __init__(self, checkpoint: Checkpoint, graphs: Path, *, full_window: bool = False) -> None:
        self._checkpoint = checkpoint
        self._full_window = full_window
        self._encoder = Graph(graphs / ENCODER)
        self._decoder = _Decoder(checkpoint, graphs)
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

    def encode(self, audio: Floats) -> "_Encoding":
        size = self._checkpoint.window_positions
        if self._full_window:
            window = features.full_window(size)
        else:
            window = features.thinned_window(len(audio), size)
        count = len(window.positions)
        mel = features.log_mel(
            audio, self._checkpoint.mel_bins, count * features.FRAMES_PER_POSITION
        )
        cross = self._encoder.run(
            {
                "mel": mel[None],
                "positions": window.positions,
                "log_weights": np.tile(window.log_weights, (1, 1, count, 1)),
            }
        )
        heard = dict(zip(self._encoder.outputs, cross, strict=True))
        return _Encoding(
            self._checkpoint, self._decoder, heard | {"log_weights": window.log_weights}
        )


class _Decoder:
    def __init__(self, checkpoint: Checkpoint, graphs: Path) -> None:
        self._graph = Graph(graphs / DECODER)
        try:
            self._embeddings = np.load(graphs / EMBEDDINGS, mmap_mode="r")
        except (OSError, ValueError, EOFError) as error:
            raise DictationError(
                f"{graphs / EMBEDDINGS} is damaged.", "Delete its folder; it will be made again."
            ) from error
        heads = checkpoint.decoder_heads
        size = checkpoint.width // heads
        self.empty_cache: dict[str, Tensor] = {}
        for index in range(checkpoint.decoder_layers):
            self.empty_cache[f"keys.{index}"] = np.zeros((1, heads, size, 0), np.float32)
            self.empty_cache[f"values.{index}"] = np.zeros((1, heads, 0, size), np.float32)

    def step(
        self,
        tokens: Sequence[Sequence[int]],
        heard: dict[str, Tensor],
        cache: dict[str, Tensor],
        wanted: Sequence[int] = (-1,),
    ) -> tuple[Floats, dict[str, Tensor]]:
        """Logits [rows, wanted, vocabulary] after `tokens` [rows, new], and the new cache."""
        past = cache["values.0"].shape[2]
        places = np.arange(past, past + len(tokens[0]))
        future = np.arange(past + len(places)) > places[:, None]
        feed = {
            "embedded": self._embeddings[np.array(tokens)].astype(np.float32),
            "places": places,
            "wanted": np.array(wanted, np.int64),
            "causal": future * np.float32(-1e9),
        }
        logits, *present = self._graph.run(feed | heard | cache)
        return logits, dict(zip(cache, present, strict=True))


class _Encoding:
    def __init__(self, checkpoint: Checkpoint, decoder: _Decoder, heard: dict[str, Tensor]) -> None:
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

    def start(self, language: str, translate: bool, prefix: Sequence[int] = ()) -> "_Stepper":
        checkpoint = self._checkpoint
        prompt = [checkpoint.start_token]
        if checkpoint.language_tokens:
            task = checkpoint.task_tokens["translate" if translate else "transcribe"]
            prompt += [checkpoint.language_tokens[language], task]
        prompt += [checkpoint.no_timestamps_token, *prefix]
        logits, cache = self._decoder.step(
            [prompt], self._heard, self._decoder.empty_cache, wanted=(0, -1)
        )
        self._opening = logits[0, 0]
        if not prefix:
            logits[0, 1, checkpoint.suppressed_first] = -np.inf
        # Every id above the end of text is a control token or a timestamp.
        return _Stepper(self._decoder, self._heard, cache, logits[:, 1, : checkpoint.end_token + 1])

    def _opening_logits(self) -> Floats:
        """What follows the start token: a language, or the token for no speech."""
        if self._opening is None:
            start = [[self._checkpoint.start_token]]
            self._opening = self._decoder.step(start, self._heard, self._decoder.empty_cache)[0][
                0, 0
            ]
        return self._opening


class _Stepper:
    def __init__(
        self, decoder: _Decoder, heard: dict[str, Tensor], cache: dict[str, Tensor], logits: Floats
    ) -> None:
        self._decoder = decoder
        self._heard = heard
        self._cache = cache
        self.logits = logits

    def advance(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        logits, self._cache = self._decoder.step(
            [[token] for token in tokens], self._heard, reorder(self._cache, parents)
        )
        self.logits = logits[:, 0, : self.logits.shape[1]]


def _log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max()
    return np.asarray(shifted - np.log(np.exp(shifted).sum()), np.float32)
