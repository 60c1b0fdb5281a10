"""Recognises a model by the files in its folder."""

from pathlib import Path

from dictation.engines.conversion import Family
from dictation.engines.moonshine.files import find_files, has_graphs
from dictation.engines.whisper.checkpoint import WEIGHTS, read_checkpoint
from dictation.errors import DictationError


def family_of(folder: Path) -> Family:
    if has_graphs(folder) and not (folder / WEIGHTS).is_file():
        return "moonshine"
    if any((folder / name).is_file() for name in (WEIGHTS, "config.json")):
        return "whisper"
    raise DictationError(
        f"{folder} holds no model.",
        f"Choose a folder with Whisper's {WEIGHTS}, or with Moonshine's encoder_model "
        "and decoder_model_merged.",
    )


def files_of(folder: Path) -> list[Path]:
    """Those that the model needs. A published folder often has its weights in other forms, too."""
    if family_of(folder) == "whisper":
        return [*read_checkpoint(folder).weights, *sorted(folder.glob("*.json"))]
    files = find_files(folder)
    return [files.encoder, files.decoder, files.tokenizer]
