"""A Whisper model as its makers publish it: safetensors and their JSON files."""

import json
from dataclasses import dataclass
from pathlib import Path

from dictation.errors import DictationError, reason

WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"
_CONFIG = "config.json"
_GENERATION = "generation_config.json"


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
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

    @property
    def no_speech_token(self) -> int:
        return self.no_timestamps_token - 1


def read_checkpoint(folder: Path) -> Checkpoint:
    names = (WEIGHTS, _CONFIG, _GENERATION, TOKENIZER)
    if missing := [name for name in names if not (folder / name).is_file()]:
        raise DictationError(
            f"The Whisper model in {folder} lacks {' and '.join(missing)}.",
            "Copy the missing files into that folder, or use --model whisper-base.",
        )
    try:
        config = json.loads((folder / _CONFIG).read_bytes())
        generation = json.loads((folder / _GENERATION).read_bytes())
        return Checkpoint(
            folder=folder,
            width=int(config["d_model"]),
            mel_bins=int(config["num_mel_bins"]),
            encoder_layers=int(config["encoder_layers"]),
            encoder_heads=int(config["encoder_attention_heads"]),
            decoder_layers=int(config["decoder_layers"]),
            decoder_heads=int(config["decoder_attention_heads"]),
            window_positions=int(config["max_source_positions"]),
            context_tokens=int(config["max_target_positions"]),
            start_token=int(generation["decoder_start_token_id"]),
            end_token=int(generation["eos_token_id"]),
            no_timestamps_token=int(generation["no_timestamps_token_id"]),
            language_tokens={
                name.strip("<|>"): token for name, token in generation.get("lang_to_id", {}).items()
            },
            task_tokens=dict(generation.get("task_to_id", {})),
            suppressed=list(generation.get("suppress_tokens") or []),
            suppressed_first=list(generation.get("begin_suppress_tokens") or []),
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        problem = f"{error} is missing" if isinstance(error, KeyError) else reason(error)
        raise DictationError(
            f"{_CONFIG} and {_GENERATION} in {folder} do not describe a Whisper model ({problem}).",
            "Replace them with the files that were published with the weights.",
        ) from error
