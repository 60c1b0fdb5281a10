"""Whisper, as the library of models sees it."""

from pathlib import Path
from typing import TYPE_CHECKING

from dictation.engines.accelerators import PlacedGraph
from dictation.engines.family import Family
from dictation.engines.whisper.checkpoint import WEIGHTS, read_checkpoint
from dictation.engines.whisper.engine import Whisper

if TYPE_CHECKING:
    from dictation.engines.building.builder import Plan


class WhisperFamily(Family):
    name = "Whisper"
    expected_files = f"Whisper's {WEIGHTS}"
    graph_version = 2

    def recognises(self, folder: Path) -> bool:
        return any((folder / name).is_file() for name in (WEIGHTS, "config.json"))

    def files(self, folder: Path) -> list[Path]:
        return [*read_checkpoint(folder).weights, *sorted(folder.glob("*.json"))]

    def is_only_for_building(self, file: str) -> bool:
        return ".safetensors" in file

    def plan(self, folder: Path) -> "Plan":
        from dictation.engines.whisper.graphs import plan

        return plan(folder)

    def load(self, folder: Path, graphs: Path, encoder: PlacedGraph, full_window: bool) -> Whisper:
        checkpoint = read_checkpoint(folder, needs_weights=False)
        return Whisper(checkpoint, graphs, encoder, full_window=full_window)
