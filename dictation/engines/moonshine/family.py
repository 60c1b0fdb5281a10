"""Moonshine, as the library of models sees it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dictation.engines.accelerators import PlacedGraph
from dictation.engines.family import Family
from dictation.engines.moonshine.engine import Moonshine
from dictation.engines.moonshine.exported import ExportedMoonshine
from dictation.engines.moonshine.files import find_files, has_graphs
from dictation.engines.protocols import Engine

if TYPE_CHECKING:
    from dictation.engines.building.builder import Plan


class MoonshineFamily(Family):
    name = "Moonshine"
    expected_files = "Moonshine's encoder_model and decoder_model_merged"
    graph_version = 3

    def recognises(self, folder: Path) -> bool:
        # Whisper's exports have graphs of the same names, beside its weights.
        return has_graphs(folder) and not (folder / "model.safetensors").is_file()

    def files(self, folder: Path) -> list[Path]:
        files = find_files(folder)
        return [files.encoder, files.decoder, files.tokenizer]

    def is_only_for_building(self, file: str) -> bool:
        return False

    def plan(self, folder: Path) -> "Plan":
        from dictation.engines.moonshine.graphs import plan

        return plan(folder)

    def load(self, folder: Path, graphs: Path, encoder: PlacedGraph, full_window: bool) -> Engine:
        return Moonshine(find_files(folder), graphs, encoder)

    def direct_loader(
        self, folder: Path, *, from_catalogue: bool, float_weights: bool
    ) -> Callable[[], Engine] | None:
        """Of its many exports, only the catalogue's are known well enough to rebuild."""
        files = find_files(folder)
        if from_catalogue and files.encoder.suffix == ".onnx" and not float_weights:
            return None
        return partial(ExportedMoonshine, files)
