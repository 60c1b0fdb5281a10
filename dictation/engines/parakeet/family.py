"""Parakeet, as the library of models sees it."""

from pathlib import Path
from typing import TYPE_CHECKING

from dictation.engines.accelerators import PlacedGraph
from dictation.engines.family import Family
from dictation.engines.parakeet import checkpoint
from dictation.engines.parakeet.checkpoint import CONFIG, TOKENIZER, WEIGHTS
from dictation.engines.parakeet.engine import Parakeet

if TYPE_CHECKING:
    from dictation.engines.building.builder import Plan


class ParakeetFamily(Family):
    name = "Parakeet"
    expected_files = f"Parakeet's {WEIGHTS}"
    graph_version = 1

    def recognises(self, folder: Path) -> bool:
        return checkpoint.looks_like_parakeet(folder)

    def files(self, folder: Path) -> list[Path]:
        checkpoint.read_checkpoint(folder)
        checkpoint.check_present(folder, WEIGHTS, TOKENIZER)
        return [folder / name for name in (WEIGHTS, CONFIG, TOKENIZER)]

    def is_only_for_building(self, file: str) -> bool:
        return file == WEIGHTS

    def plan(self, folder: Path) -> "Plan":
        from dictation.engines.parakeet.graphs import plan

        return plan(folder)

    def load(self, folder: Path, graphs: Path, encoder: PlacedGraph, full_window: bool) -> Parakeet:
        return Parakeet(folder, graphs, encoder)
