"""The models on this machine."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from dictation.engines import moonshine
from dictation.engines.protocols import Engine
from dictation.engines.whisper.checkpoint import WEIGHTS, Checkpoint, read_checkpoint
from dictation.engines.whisper.conversion import GRAPH_VERSION, convert
from dictation.engines.whisper.engine import Whisper
from dictation.errors import DictationError, reason
from dictation.models.catalogue import Entry, catalogue, find_entry
from dictation.models.download import download
from dictation.models.progress import Progress, Watcher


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
        if (folder / WEIGHTS).is_file():
            self._graphs(read_checkpoint(folder), quantise=True, watcher=watcher)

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
    ) -> Engine:
        """By name, fetching it if need be, or from a folder, which is recognised by its files."""
        folder = self._folder(model, watcher)
        if moonshine.has_graphs(folder) and not (folder / WEIGHTS).is_file():
            watcher.report(Progress("loading"))
            return moonshine.Moonshine(moonshine.find_files(folder))
        if not any((folder / name).is_file() for name in (WEIGHTS, "config.json")):
            raise DictationError(
                f"{folder} holds no model.",
                f"Choose a folder with Whisper's {WEIGHTS}, or with Moonshine's encoder_model "
                "and decoder_model_merged.",
            )
        checkpoint = read_checkpoint(folder)
        graphs = self._graphs(checkpoint, quantise=not float_weights, watcher=watcher)
        watcher.report(Progress("loading"))
        return Whisper(checkpoint, graphs, full_window=full_window)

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

    def _graphs(self, checkpoint: Checkpoint, *, quantise: bool, watcher: Watcher) -> Path:
        folder = checkpoint.folder
        name = f"graphs-{GRAPH_VERSION}-{'int8' if quantise else 'float'}"
        if folder.parent == self.root and folder.name in catalogue():
            graphs = folder / name
        else:  # the user's folder is not ours to write in
            weights = (folder / WEIGHTS).stat()
            identity = repr((folder.resolve(), weights.st_size, weights.st_mtime_ns)).encode()
            graphs = self.root / "converted" / f"{hashlib.sha256(identity).hexdigest()[:16]}-{name}"
        if graphs.is_dir():
            return graphs
        watcher.report(Progress("preparing"))
        with self._locked(graphs, watcher):
            if not graphs.is_dir():
                staging = _staging(graphs)
                staging.mkdir(exist_ok=True)
                try:
                    convert(checkpoint, staging, quantise=quantise, cancel=watcher.cancel)
                    staging.rename(graphs)
                finally:
                    shutil.rmtree(staging, ignore_errors=True)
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


def _staging(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.partial")
