"""A Parakeet model as it is published for the transformers library."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from dictation.errors import DictationError, reason
from dictation.size_limits import MALFORMED, read_at_most

WEIGHTS = "model.safetensors"
CONFIG = "config.json"
TOKENIZER = "tokenizer.json"

BLANK = 8192
"""The last token. It writes nothing, and moves on to a later frame."""
DURATIONS = 5
"""After any token the model moves on by 0 to 4 frames."""
MEL_BINS = 128
CONVOLUTION_REACH = 4
"""How many frames each layer's convolution sees on either side."""
MOST_FRAMES = 400
"""The longest sound that the graphs take: 32 s."""

_LARGEST_CONFIG = 1_000_000
_OTHER_VARIANT = (
    "Only Parakeet TDT 0.6B v3 runs here, or a model tuned from it, in the files of the "
    "transformers library. Use parakeet-v3 by name."
)

_Size = Annotated[int, msgspec.Meta(ge=1, le=8192)]
_Count = Annotated[int, msgspec.Meta(ge=1, le=128)]


class _Encoder(msgspec.Struct):
    hidden_size: _Size
    num_attention_heads: _Count
    num_hidden_layers: _Count
    num_mel_bins: Literal[128]
    conv_kernel_size: Literal[9]
    subsampling_factor: Literal[8]
    attention_bias: bool
    convolution_bias: bool
    scale_input: bool


class _Config(msgspec.Struct):
    model_type: Literal["parakeet_tdt"]
    vocab_size: Literal[8193]
    durations: tuple[Literal[0], Literal[1], Literal[2], Literal[3], Literal[4]]
    decoder_hidden_size: _Size
    num_decoder_layers: _Count
    encoder_config: _Encoder


@dataclass(frozen=True)
class Checkpoint:
    width: int
    heads: int
    layers: int
    predictor_width: int
    predictor_layers: int


def looks_like_parakeet(folder: Path) -> bool:
    """Any variant, in any format, so that the others can be refused by name."""
    for name in (CONFIG, "processor_config.json"):
        with suppress(OSError, ValueError):
            if re.search(rb"(?i)parakeet|\bnemo\b", read_at_most(folder / name, _LARGEST_CONFIG)):
                return True
    return any(folder.glob("*.nemo"))


def read_checkpoint(folder: Path) -> Checkpoint:
    if not (folder / CONFIG).is_file() and any(folder.glob("*.nemo")):
        raise DictationError(f"The model in {folder} is in NeMo's own format.", _OTHER_VARIANT)
    check_present(folder, CONFIG)
    try:
        config = msgspec.json.decode(read_at_most(folder / CONFIG, _LARGEST_CONFIG), type=_Config)
    except msgspec.ValidationError as error:
        raise _other_variant(folder, reason(error)) from error
    except (OSError, msgspec.DecodeError, *MALFORMED) as error:
        raise DictationError(
            f"{CONFIG} in {folder} is damaged ({reason(error)}).",
            "Replace it with the file that was published with the weights.",
        ) from error
    encoder = config.encoder_config
    if encoder.attention_bias or encoder.convolution_bias or encoder.scale_input:
        raise _other_variant(folder, "its encoder has biases or scales its input")
    return Checkpoint(
        width=encoder.hidden_size,
        heads=encoder.num_attention_heads,
        layers=encoder.num_hidden_layers,
        predictor_width=config.decoder_hidden_size,
        predictor_layers=config.num_decoder_layers,
    )


def check_present(folder: Path, *names: str) -> None:
    if missing := [name for name in names if not (folder / name).is_file()]:
        raise DictationError(
            f"The Parakeet model in {folder} lacks {' and '.join(missing)}.",
            "Copy the missing files into that folder, or use parakeet-v3 by name.",
        )


def _other_variant(folder: Path, difference: str) -> DictationError:
    return DictationError(
        f"{folder} holds another variant of Parakeet ({CONFIG}: {difference}).", _OTHER_VARIANT
    )
