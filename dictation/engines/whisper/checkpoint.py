"""A Whisper model as its makers publish it: safetensors and their JSON files."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dictation.decoding.tokens import LARGEST_TOKENIZER
from dictation.errors import DictationError, reason
from dictation.size_limits import MALFORMED, read_json

WEIGHTS = "model.safetensors"
SHARD_INDEX = "model.safetensors.index.json"
TOKENIZER = "tokenizer.json"
_VOCABULARY = "vocab.json"
_CONFIG = "config.json"
_GENERATION = "generation_config.json"
# English-only models have the tokens for languages too, but never learnt them.
_ENGLISH_ONLY_START = 50257
_LARGEST_CONFIG = 1_000_000
# Each is several times that of the largest model.
_MOST = {"d_model": 8192, "num_mel_bins": 512, "layers": 128, "heads": 128, "positions": 8192}
_HIGHEST_TOKEN = 1_000_000


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    weights: tuple[Path, ...]
    tokenizer: Path
    width: int
    mel_bins: int
    encoder_layers: int
    encoder_heads: int
    decoder_layers: int
    decoder_heads: int
    window_positions: int
    context_tokens: int
    start_token: int
    end_token: int
    no_timestamps_token: int
    language_tokens: dict[str, int]
    """Empty for an English-only model, whose prompt names neither language nor task."""
    task_tokens: dict[str, int]
    suppressed: list[int]
    suppressed_first: list[int]
    alignment_heads: list[tuple[int, int]]
    """Layer and head."""

    @property
    def translates(self) -> bool:
        # Turbo has the token, but was cut down to a few decoder layers without learning the task.
        is_turbo = self.encoder_layers >= 8 * self.decoder_layers
        return bool(self.language_tokens) and "translate" in self.task_tokens and not is_turbo

    @property
    def no_speech_token(self) -> int:
        return self.no_timestamps_token - 1


def read_checkpoint(folder: Path, *, needs_weights: bool = True) -> Checkpoint:
    wanted = ((WEIGHTS, SHARD_INDEX), (_CONFIG,), (_GENERATION,), (TOKENIZER, _VOCABULARY))
    found = [next(filter(Path.is_file, map(folder.joinpath, names)), None) for names in wanted]
    weights, _, _, tokenizer = found
    missing = [names[0] for names, path in zip(wanted, found, strict=True) if path is None]
    if (missing and (needs_weights or missing != [WEIGHTS])) or not tokenizer:
        raise DictationError(
            f"The Whisper model in {folder} lacks {' and '.join(missing)}.",
            "Copy the missing files into that folder, or use --model whisper-base.",
        )
    try:
        config = read_json(folder / _CONFIG, _LARGEST_CONFIG)
        generation = read_json(folder / _GENERATION, _LARGEST_CONFIG)
        special = _special_tokens(generation, tokenizer)
        layers, heads = _size(config, "decoder_layers"), _size(config, "decoder_attention_heads")
        listed = [(int(a), int(b)) for a, b in generation.get("alignment_heads") or []]
        end = generation["eos_token_id"]
        return Checkpoint(
            folder=folder,
            weights=_shards(weights) if weights else (),
            tokenizer=tokenizer,
            width=_size(config, "d_model"),
            mel_bins=_size(config, "num_mel_bins"),
            encoder_layers=_size(config, "encoder_layers"),
            encoder_heads=_size(config, "encoder_attention_heads"),
            decoder_layers=_size(config, "decoder_layers"),
            decoder_heads=_size(config, "decoder_attention_heads"),
            window_positions=_size(config, "max_source_positions"),
            context_tokens=_size(config, "max_target_positions"),
            start_token=_token(generation["decoder_start_token_id"]),
            end_token=_token(end[0] if isinstance(end, list) else end),
            no_timestamps_token=special["notimestamps"],
            language_tokens={n: t for n, t in special.items() if re.fullmatch("[a-z]{2,3}", n)},
            task_tokens={n: special[n] for n in ("transcribe", "translate") if n in special},
            # A distilled model may list its teacher's. With none, the upper half will do.
            alignment_heads=[(a, b) for a, b in listed if 0 <= a < layers and 0 <= b < heads]
            or [(layer, head) for layer in range(layers // 2, layers) for head in range(heads)],
            suppressed=list(map(_token, generation.get("suppress_tokens") or [])),
            suppressed_first=list(map(_token, generation.get("begin_suppress_tokens") or [])),
        )
    except (OSError, *MALFORMED) as error:
        problem = f"{error} is missing" if isinstance(error, KeyError) else reason(error)
        raise DictationError(
            f"{_CONFIG} and {_GENERATION} in {folder} do not describe a Whisper model ({problem}).",
            "Replace them with the files that were published with the weights.",
        ) from error


def _size(config: dict[str, Any], name: str) -> int:
    most = _MOST.get(name) or _MOST[name.rpartition("_")[2]]
    if not 1 <= int(config[name]) <= most:
        raise ValueError(f"{name} must be from 1 to {most}")
    return int(config[name])


def _token(value: Any) -> int:
    if not 0 <= int(value) <= _HIGHEST_TOKEN:
        raise ValueError(f"a token's number must be from 0 to {_HIGHEST_TOKEN:,}")
    return int(value)


def _shards(weights: Path) -> tuple[Path, ...]:
    if weights.name == WEIGHTS:
        return (weights,)
    names = sorted(set(read_json(weights, _LARGEST_CONFIG)["weight_map"].values()))
    shards = tuple(weights.with_name(name) for name in names)  # refuses any other folder
    if missing := [shard.name for shard in shards if not shard.is_file()]:
        raise DictationError(
            f"The Whisper model in {weights.parent} lacks {missing[0]}.",
            "Copy all the shards of its weights into that folder.",
        )
    return shards


def _special_tokens(generation: dict[str, Any], tokenizer: Path) -> dict[str, int]:
    """By bare name. Fine-tuned models often leave them out of the generation config."""
    if "no_timestamps_token_id" in generation:
        ids = generation.get("lang_to_id", {}) | generation.get("task_to_id", {})
        ids["notimestamps"] = generation["no_timestamps_token_id"]
    else:
        if tokenizer.name == TOKENIZER:
            added = read_json(tokenizer, LARGEST_TOKENIZER)["added_tokens"]
            ids = {token["content"]: token["id"] for token in added}
        else:
            ids = read_json(tokenizer.with_name("added_tokens.json"), _LARGEST_CONFIG)
        if generation["decoder_start_token_id"] == _ENGLISH_ONLY_START:
            ids = {"notimestamps": ids["<|notimestamps|>"]}
    return {name.strip("<|>"): _token(token) for name, token in ids.items()}
