"""The models on this machine."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from dictation.engines import accelerators
from dictation.engines.accelerators import AUTO, CPU, PlacedGraph
from dictation.engines.conversion import ENCODER, GRAPH_VERSION, Conversion, Family, convert
from dictation.engines.moonshine.engine import Moonshine
from dictation.engines.moonshine.exported import ExportedMoonshine
from dictation.engines.moonshine.files import find_files, has_graphs
from dictation.engines.protocols import Engine
from dictation.engines.whisper.checkpoint import WEIGHTS, read_checkpoint
from dictation.engines.whisper.engine import Whisper
from dictation.errors import DictationError, reason
from dictation.models.catalogue import Entry, catalogue, find_entry
from dictation.models.download import download
from dictation.models.progress import Progress, Watcher
from dictation.runtime import Graph, Precision, Provider

_EXPORTS_STAY_ON_CPU = DictationError(
    "Using the CPU. Moonshine's published graphs do not run on an accelerator.",
    "Use moonshine-tiny or moonshine-base by name, without float weights.",
)


class Library:
    """A folder appears under its own name only when it is complete."""

    def __init__(self, root: Path | None = None) -> None:
        default = platformdirs.user_data_path("dictation", appauthor=False) / "models"
        self.root = root or Path(os.environ.get("DICTATION_MODELS") or default)

    def is_installed(self, name: str) -> bool:
        files = ((self.root / name / file.path, file.size) for file in find_entry(name).files)
        return all(path.is_file() and path.stat().st_size == size for path, size in files)

    def install(self, name: str, watcher: Watcher) -> None:
        folder = self._fetch(find_entry(name), watcher)
        if self._can_convert(folder):
            self._graphs(Conversion(_family(folder), folder, Precision.INT8), watcher)

    def remove(self, name: str) -> bool:
        """Whether there was anything to remove."""
        folder = self.root / find_entry(name).name
        present = [path for path in (folder, _staging(folder)) if path.exists()]
        for path in present:
            with self._locked(folder, Watcher()):
                shutil.rmtree(path)
        return bool(present)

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
        folder = self._folder(model, watcher)
        family = _family(folder)
        if family == "moonshine" and (float_weights or not self._can_convert(folder)):
            if accelerator not in (AUTO, CPU):
                watcher.notify(_EXPORTS_STAY_ON_CPU)
            watcher.report(Progress("loading"))
            return ExportedMoonshine(find_files(folder))
        checkpoint = read_checkpoint(folder) if family == "whisper" else None
        precision = Precision.FLOAT if float_weights else Precision.INT8
        graphs = self._graphs(Conversion(family, folder, precision), watcher)

        def load_encoder(provider: Provider | None) -> Graph:
            if provider is None:
                return Graph(graphs / ENCODER)
            suited = Conversion(family, folder, provider.precision, encoder_only=True)
            return Graph(self._graphs(suited, watcher) / ENCODER, provider=provider)

        watcher.report(Progress("loading"))
        encoder = PlacedGraph(chosen, load_encoder, watcher.notify)
        if checkpoint:
            return Whisper(checkpoint, graphs, encoder, full_window=full_window)
        return Moonshine(find_files(folder), graphs, encoder)

    def _can_convert(self, folder: Path) -> bool:
        """Of Moonshine's many exports, only the catalogue's are known well enough to rebuild."""
        if _family(folder) == "whisper":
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
        if self.is_installed(entry.name):
            return folder
        with self._locked(folder, watcher):
            if not self.is_installed(entry.name):
                download(entry, _staging(folder), watcher)
                shutil.rmtree(folder, ignore_errors=True)
                _staging(folder).rename(folder)
        return folder

    def _graphs(self, conversion: Conversion, watcher: Watcher) -> Path:
        folder = conversion.source
        if self._is_ours(folder):
            home, prefix = folder, ""
            # A shared library may be read-only, and an update needs new graphs.
            if not (folder / conversion.name).is_dir() and not os.access(folder, os.W_OK):
                home = platformdirs.user_cache_path("dictation", appauthor=False) / folder.name
        else:  # the user's folder is not ours to write in
            weights = read_checkpoint(folder).weights[0].stat()
            identity = repr((folder.resolve(), weights.st_size, weights.st_mtime_ns)).encode()
            home, prefix = self.root / "converted", f"{hashlib.sha256(identity).hexdigest()[:16]}-"
        graphs = home / f"{prefix}{conversion.name}"
        if graphs.is_dir():
            return graphs
        watcher.report(Progress("preparing"))
        with self._locked(graphs, watcher):
            if not graphs.is_dir():
                staging = _staging(graphs)
                staging.mkdir(exist_ok=True)
                try:
                    convert(conversion, staging, watcher.cancel)
                    staging.rename(graphs)
                finally:
                    shutil.rmtree(staging, ignore_errors=True)
        for version in range(1, GRAPH_VERSION):
            for outdated in home.glob(f"{prefix}graphs-{version}-*"):
                shutil.rmtree(outdated, ignore_errors=True)
        return graphs

    @contextmanager
    def _locked(self, folder: Path, watcher: Watcher) -> Iterator[None]:
        """Keep other processes from changing `folder` at the same time."""
        lock = FileLock(folder.with_name(f".{folder.name}.lock"))
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            while not lock.is_locked:
                try:
                    lock.acquire(timeout=0.2)
                except Timeout:
                    watcher.report(Progress("preparing"))
            yield
        except OSError as error:
            raise DictationError(
                f"Cannot write to the model folder {self.root} ({reason(error)}).",
                "Free some disk space, or set DICTATION_MODELS to a folder that you may write to.",
            ) from error
        finally:
            lock.release()


def _family(folder: Path) -> Family:
    if has_graphs(folder) and not (folder / WEIGHTS).is_file():
        return "moonshine"
    if any((folder / name).is_file() for name in (WEIGHTS, "config.json")):
        return "whisper"
    raise DictationError(
        f"{folder} holds no model.",
        f"Choose a folder with Whisper's {WEIGHTS}, or with Moonshine's encoder_model "
        "and decoder_model_merged.",
    )


def _staging(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.partial")
