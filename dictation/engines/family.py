"""What the library of models asks of each kind of model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from dictation.engines.accelerators import PlacedGraph
from dictation.engines.protocols import Engine
from dictation.runtime import Precision

if TYPE_CHECKING:
    from dictation.engines.building.builder import Plan


class Convertible(ABC):
    """Models whose graphs are built from their published weights."""

    name: str
    graph_version: int
    """Raise it when the graphs change, and write the step to it in `upgrade`."""
    converter = "dictation.engines.building"
    """The module that is run to build them."""

    @abstractmethod
    def files(self, folder: Path) -> list[Path]:
        """Those that it needs, weights first. It raises if the model is not whole or not usable."""

    @abstractmethod
    def is_only_for_building(self, file: str) -> bool:
        """Whether the model runs without the file of that name, once its graphs are built."""

    @abstractmethod
    def plan(self, folder: Path) -> "Plan":
        """How to build the graphs. Only the converter calls it, so it may import onnx."""

    def upgrade(self, old: Path, version: int, precision: Precision, target: Path) -> bool:
        """Write today's graphs into the empty folder `target`, from those of an older `version`.

        Users have no weights to build from, since the download is deleted. `old` must stay as it
        is; `conversion.keep_files` takes over the files that do not change. For an accelerator
        `old` has only the encoder. False means that there is no such step.

        Where there is none or it fails, `load` is given the older graphs. So an engine must still
        run every version that was released: `conversion.version_of` tells which it has.
        """
        return False


class Family(Convertible):
    """Speech models that share their files' layout, their graphs and their engine."""

    expected_files: str
    """What its folder holds, to finish "Choose a folder with …"."""

    @abstractmethod
    def recognises(self, folder: Path) -> bool:
        """Whether the folder is meant to hold such a model, whole or not."""

    @abstractmethod
    def load(self, folder: Path, graphs: Path, encoder: PlacedGraph, full_window: bool) -> Engine:
        """The engine for the graphs that were built from `folder`."""

    def direct_loader(
        self, folder: Path, *, from_catalogue: bool, float_weights: bool
    ) -> Callable[[], Engine] | None:
        """For a model that runs as published, on the CPU. None if graphs are to be built."""
        return None
