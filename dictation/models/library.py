"""The models on this machine."""

import hashlib
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from dictation.engines import accelerators
from dictation.engines.accelerators import AUTO, CPU, PlacedGraph
from dictation.engines.conversion import ENCODER, GRAPH_VERSION, Conversion, convert
from dictation.engines.moonshine.engine import Moonshine
from dictation.engines.moonshine.exported import ExportedMoonshine
from dictation.engines.moonshine.files import find_files
from dictation.engines.protocols import Engine
from dictation.engines.whisper.checkpoint import read_checkpoint
from dictation.engines.whisper.engine import Whisper
from dictation.errors import DictationError
from dictation.models import folders
from dictation.models.catalogue import MIT, TERMS, Entry, catalogue, find_entry
from dictation.models.download import download
from dictation.models.layout import family_of, files_of
from dictation.models.progress import Progress, Watcher
from dictation.runtime import Graph, Precision, Provider

BUNDLED = Path("share", "dictation", "models")
"""Under an installer's Python. A model there has its graphs for the CPU, and no other weights."""

_EXPORTS_STAY_ON_CPU = DictationError(
    "Using the CPU. Moonshine's published graphs do not run on an accelerator.",
    "Use moonshine-tiny or moonshine-base by name, without float weights.",
)


class Library:
    """A folder appears under its own name only when it is complete."""

    def __init__(self, root: Path | None = None) -> None:
        default = platformdirs.user_data_path("dictation", appauthor=False) / "models"
        self.root = root or Path(os.environ.get("DICTATION_MODELS") or default)
        self._bundled = Path(sys.prefix, BUNDLED)
        self._imported = self.root / "imported"
        self._converted = self.root / "converted"

    def is_installed(self, name: str) -> bool:
        return self.is_downloaded(name) or self.is_bundled(name)

    def is_bundled(self, name: str) -> bool:
        return (self._bundled / find_entry(name).name).is_dir()

    def is_downloaded(self, name: str) -> bool:
        files = ((self.root / name / file.path, file) for file in find_entry(name).files)
        return all(p.is_file() and (p.stat().st_size == f.size or not f.digest) for p, f in files)

    def partial_size(self, name: str) -> int:
        """Of a download that can be carried on."""
        with suppress(OSError):  # it may be going on
            paths = folders.partial_of(self.root / find_entry(name).name).rglob("*")
            return sum(path.stat().st_size for path in paths if path.is_file())
        return 0

    def imported(self) -> list[Path]:
        return sorted(filter(Path.is_dir, self._imported.glob("[!.]*")))

    def install(self, name: str, watcher: Watcher) -> None:
        if not self.is_bundled(name):
            folder = self._fetch(find_entry(name), watcher)
            if self._can_convert(folder):
                self._graphs(Conversion(family_of(folder), folder, Precision.INT8), watcher)

    def import_folder(self, source: Path, watcher: Watcher) -> Path:
        """Copy its model, and give the copy's folder. One that does not load is not kept."""
        files, target = files_of(source), self._imported / source.resolve().name.lstrip(".")
        with folders.locked(target, watcher):
            if target.exists():
                raise DictationError(
                    f"A model called “{target.name}” is imported already.",
                    "Remove that one, or rename the folder.",
                )
            with folders.making(target) as staging:
                for file in files:
                    watcher.report(Progress("preparing"))
                    shutil.copyfile(file, staging / file.name)
        try:
            self.load(target, watcher, accelerator=CPU)
        except BaseException:
            self.remove_imported(target)
            raise
        return target

    def remove(self, name: str) -> bool:
        """Whether there was anything to remove."""
        removed = folders.delete(self.root / find_entry(name).name)
        if not removed and self.is_bundled(name):
            raise DictationError(f"{name} is part of the app.", "It goes when you uninstall that.")
        return removed

    def remove_imported(self, folder: Path) -> None:
        folder = self._imported / folder.name
        with suppress(DictationError):  # Moonshine has no converted graphs
            for graphs in self._converted.glob(f"{_identity(folder)}-*"):
                shutil.rmtree(graphs, ignore_errors=True)
        folders.delete(folder)

    def load(
        self,
        model: str | Path,
        watcher: Watcher,
        *,
        float_weights: bool = False,
        full_window: bool = False,
        accelerator: str = AUTO,
    ) -> Engine:
        """By name, fetching it if need be, or from a folder, which is recognised by its files."""
        chosen = accelerators.choose(accelerator)
        is_bundled = model in catalogue() and self.is_bundled(str(model)) and not float_weights
        folder = self._bundled / model if is_bundled else self._folder(model, watcher)
        family = family_of(folder)
        if family == "moonshine" and (float_weights or not self._can_convert(folder)):
            if accelerator not in (AUTO, CPU):
                watcher.notify(_EXPORTS_STAY_ON_CPU)
            watcher.report(Progress("loading"))
            return ExportedMoonshine(find_files(folder))
        is_whisper = family == "whisper"
        checkpoint = read_checkpoint(folder, needs_weights=not is_bundled) if is_whisper else None
        conversion = Conversion(
            family, folder, Precision.FLOAT if float_weights else Precision.INT8
        )
        graphs = folder / conversion.name if is_bundled else self._graphs(conversion, watcher)

        def load_encoder(provider: Provider | None) -> Graph:
            if provider is None:
                return Graph(graphs / ENCODER)
            source = self._folder(model, watcher)
            suited = Conversion(family, source, provider.precision, encoder_only=True)
            return Graph(self._graphs(suited, watcher) / ENCODER, provider=provider)

        watcher.report(Progress("loading"))
        encoder = PlacedGraph(chosen, load_encoder, watcher.notify)
        if checkpoint:
            return Whisper(checkpoint, graphs, encoder, full_window=full_window)
        return Moonshine(find_files(folder), graphs, encoder)

    def _can_convert(self, folder: Path) -> bool:
        """Of Moonshine's many exports, only the catalogue's are known well enough to rebuild."""
        if family_of(folder) == "whisper":
            return True
        return self._is_ours(folder) and find_files(folder).encoder.suffix == ".onnx"

    def _is_ours(self, folder: Path) -> bool:
        return folder.parent == self.root and folder.name in catalogue()

    def _folder(self, model: str | Path, watcher: Watcher) -> Path:
        if isinstance(model, str) and model in catalogue():
            return self._fetch(find_entry(model), watcher)
        folder = Path(model).expanduser()
        if not model or not os.path.isdir(folder):  # noqa: PTH112 (is_dir raises for odd names)
            raise DictationError(
                f"There is no model or folder called “{model}”.",
                f"Use one of {', '.join(catalogue())}, or a folder that holds a model.",
            )
        return folder

    def _fetch(self, entry: Entry, watcher: Watcher) -> Path:
        folder = self.root / entry.name
        if self.is_downloaded(entry.name):
            return folder
        if entry.licence != MIT:
            watcher.notify(
                DictationError(
                    f"{entry.name} has the {entry.licence} licence.", TERMS[entry.licence]
                )
            )
        with folders.locked(folder, watcher):
            if not self.is_downloaded(entry.name):
                download(entry, folders.partial_of(folder), watcher)
                folders.publish(folders.partial_of(folder), folder)
        return folder

    def _graphs(self, conversion: Conversion, watcher: Watcher) -> Path:
        folder = conversion.source
        if self._is_ours(folder):
            home, prefix = folder, ""
            # A shared library may be read-only, and an update needs new graphs.
            if not (folder / conversion.name).is_dir() and not os.access(folder, os.W_OK):
                home = platformdirs.user_cache_path("dictation", appauthor=False) / folder.name
        else:  # the user's folder is not ours to write in
            home, prefix = self._converted, f"{_identity(folder)}-"
        graphs = home / f"{prefix}{conversion.name}"
        if graphs.is_dir():
            return graphs
        watcher.report(Progress("preparing"))
        with folders.locked(graphs, watcher):
            if not graphs.is_dir():
                with folders.making(graphs) as staging:
                    convert(conversion, staging, watcher.cancel)
        for version in range(1, GRAPH_VERSION):
            for outdated in home.glob(f"{prefix}graphs-{version}-*"):
                shutil.rmtree(outdated, ignore_errors=True)
        return graphs


def _identity(folder: Path) -> str:
    """It changes with the weights."""
    weights = read_checkpoint(folder).weights[0].stat()
    facts = repr((folder.resolve(), weights.st_size, weights.st_mtime_ns))
    return hashlib.sha256(facts.encode()).hexdigest()[:16]
