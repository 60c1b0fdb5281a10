"""The models on this machine."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeGuard

import platformdirs

from dictation.engines import accelerators
from dictation.engines.accelerators import AUTO, CPU, AcceleratedGraph, PlacedGraph
from dictation.engines.conversion import ENCODER, Conversion
from dictation.engines.family import Convertible
from dictation.engines.protocols import Engine
from dictation.engines.registry import family_of
from dictation.errors import DictationError
from dictation.judge.family import JudgeFamily
from dictation.judge.model import LanguageModel
from dictation.models import folders, room
from dictation.models.catalogue import JUDGE, TERMS, Entry, ModelFile, catalogue, find_entry
from dictation.models.download import download, is_intact
from dictation.models.folders import size_of
from dictation.models.graphs import Graphs
from dictation.models.progress import Progress, Watcher
from dictation.models.speed import on_the_quicker
from dictation.runtime import Graph, Precision, Provider

KEEP_DOWNLOADS = "DICTATION_KEEP_DOWNLOADS"
"""The variable that keeps a model's original weights after it has been converted."""
WORTH_DELETING = 10**9
BUNDLED = Path("share", "dictation", "models")
"""Under an installer's Python. A model there has its graphs for the CPU, and no other weights."""


class Library:
    """A folder appears under its own name only when it is complete."""

    def __init__(self, root: Path | None = None) -> None:
        default = platformdirs.user_data_path("dictation", appauthor=False) / "models"
        self.root = root or Path(os.environ.get("DICTATION_MODELS") or default)
        self._bundled = Path(sys.prefix, BUNDLED)
        self._imported = self.root / "imported"
        self._converted = self.root / "converted"

    def is_installed(self, name: str) -> bool:
        return self.is_downloaded(name) or self._built(name) is not None

    def installed(self) -> frozenset[str]:
        """The speech models."""
        return frozenset(filter(self.is_installed, catalogue()))

    def is_bundled(self, name: str) -> bool:
        return (self._bundled / find_entry(name).name).is_dir()

    def is_downloaded(self, name: str) -> bool:
        return not _lacking(find_entry(name).files, self.root / name)

    def spare_files(self, name: str) -> list[Path]:
        """The downloaded weights of a model that runs on the CPU without them."""
        if not (built := self._built(name)):
            return []
        paths = (self.root / name / file.path for file in find_entry(name).files)
        is_spare = built.conversion.family.is_only_for_building
        return [path for path in paths if path.is_file() and is_spare(path.name)]

    def spare_size(self, name: str) -> int:
        return size_of(self.spare_files(name))

    def delete_spare_files(self, name: str) -> None:
        """They are downloaded again if an accelerator or float weights need them."""
        with folders.locked(self.root / find_entry(name).name, Watcher()):
            for path in self.spare_files(name):
                path.unlink()

    def partial_size(self, name: str) -> int:
        """Of a download that can be carried on."""
        with suppress(OSError):  # it may be going on
            return size_of(folders.partial_of(self.root / find_entry(name).name).rglob("*"))
        return 0

    def imported(self) -> list[Path]:
        return sorted(filter(Path.is_dir, self._imported.glob("[!.]*")))

    def install(self, name: str, watcher: Watcher) -> None:
        """What is installed already is loaded once, and repaired if that fails."""
        if (built := self._built(name)) and not self.is_bundled(name):
            room.check_memory(name, size_of(_files_of(built)))
            try:
                self._try(name, watcher)
            except DictationError:
                had_download = self.is_downloaded(name)
                self._fetch(find_entry(name), watcher, verify=True)
                built.build(watcher, again=True)
                if not had_download:
                    self.delete_spare_files(name)
        elif not built:
            folder = self._download(name, watcher)
            if name == JUDGE or not self._direct_loader(folder, float_weights=False):
                # An accelerator's encoder is built from the download when the model is first used.
                keeps = name != JUDGE and accelerators.choose(AUTO) != CPU
                with self._without_download(name, unless=keeps):
                    self._ready(self._graphs(folder, Precision.INT8), watcher)

    def graphs_of(self, name: str, watcher: Watcher) -> tuple[Path, Path]:
        """The folders of a listed model and of its graphs for the CPU. It is fetched if need be."""
        with self._without_download(name):
            graphs = self._built(name) or self._graphs(
                self._download(name, watcher), Precision.INT8
            )
            return graphs.conversion.source, self._ready(graphs, watcher)

    def load_judge(self, watcher: Watcher) -> LanguageModel:
        """It is fetched if need be."""
        return LanguageModel(*self.graphs_of(JUDGE, watcher))

    def import_folder(self, source: Path, watcher: Watcher) -> Path:
        """Copy its model, and give the copy's folder. One that does not load is not kept."""
        files = family_of(source).files(source)
        target = self._imported / source.resolve().name.lstrip(".")
        room.check_disk(target.name, self.root, (1 + room.GRAPHS_SHARE) * size_of(files))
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
        with suppress(DictationError):  # it may be damaged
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
        built = None if float_weights or model == JUDGE else self._built(model)
        folder = built.conversion.source if built else self._folder(model, watcher, float_weights)
        family = family_of(folder)
        if not built and (load := self._direct_loader(folder, float_weights)):
            if accelerator not in (AUTO, CPU):
                watcher.notify(_stays_on_cpu(family.name))
            watcher.report(Progress("loading"))
            return load()

        def load_encoder(provider: Provider | None) -> Graph:
            if provider is None:
                room.check_memory(folder.name, size_of(graphs.glob(f"{Path(ENCODER).stem}.*")))
                return Graph(graphs / ENCODER)
            source = self.root / folder.name if built else folder
            suited = Graphs(Conversion(family, source, provider.precision, True), source)
            if not (built and suited.newest()):
                suited = self._graphs(self._folder(model, watcher), provider.precision, True)
            return AcceleratedGraph(self._ready(suited, watcher) / ENCODER, provider=provider)

        def load_on(place: str) -> Engine:
            encoder = PlacedGraph(place, load_encoder, watcher.notify)
            return family.load(folder, graphs, encoder, full_window)

        precision = Precision.FLOAT if float_weights else Precision.INT8
        with self._without_download(model, unless=float_weights):
            graphs = self._ready(built or self._graphs(folder, precision), watcher)
            watcher.report(Progress("loading"))
            if accelerator == AUTO and chosen != CPU:
                return on_the_quicker(chosen, load_on, f"{folder.name}/{graphs.name}")
            return load_on(chosen)

    def _try(self, name: str, watcher: Watcher) -> None:
        if name == JUDGE:
            self.load_judge(watcher)
        else:
            self.load(name, watcher, accelerator=CPU)

    @contextmanager
    def _without_download(self, model: str | Path, *, unless: bool = False) -> Iterator[None]:
        """Deletes the weights of a listed model if this is the first time that it is converted."""
        name = model if _is_listed(model) else None
        is_new = name and not any((self.root / name).glob("graphs-*")) and not self.is_bundled(name)
        yield
        if name and is_new and not (unless or os.environ.get(KEEP_DOWNLOADS)):
            with suppress(DictationError):  # a shared library may be read-only
                self.delete_spare_files(name)

    def _built(self, model: str | Path) -> Graphs | None:
        """The graphs for the CPU of a model from the catalogue, if it can run from them."""
        if not _is_listed(model):
            return None
        for folder in (self._bundled / model, self.root / model):
            with suppress(DictationError):
                graphs = Graphs(Conversion(listed_family(folder), folder, Precision.INT8), folder)
                if graphs.newest() and not _lacking(_to_run(find_entry(model)), folder):
                    return graphs
        return None

    def _graphs(self, folder: Path, precision: Precision, encoder_only: bool = False) -> Graphs:
        if self._is_ours(folder):
            return Graphs(
                Conversion(listed_family(folder), folder, precision, encoder_only), folder
            )
        # The user's folder is not ours to write in.
        conversion = Conversion(family_of(folder), folder, precision, encoder_only)
        return Graphs(conversion, self._converted, f"{_identity(folder)}-")

    def _ready(self, graphs: Graphs, watcher: Watcher) -> Path:
        source = graphs.conversion.source
        has_weights = bool(graphs.prefix) or not _lacking(find_entry(source.name).files, source)
        return graphs.ready(watcher, has_weights=has_weights)

    def _direct_loader(self, folder: Path, float_weights: bool) -> Callable[[], Engine] | None:
        return family_of(folder).direct_loader(
            folder, from_catalogue=self._is_ours(folder), float_weights=float_weights
        )

    def _is_ours(self, folder: Path) -> bool:
        return folder.parent == self.root and _is_listed(folder.name)

    def _folder(self, model: str | Path, watcher: Watcher, needs_weights: bool = True) -> Path:
        if isinstance(model, str) and model in catalogue():
            if needs_weights:
                return self._fetch(find_entry(model), watcher)
            return self._download(model, watcher)
        folder = Path(model).expanduser()
        if not model or not os.path.isdir(folder):  # noqa: PTH112 (is_dir raises for odd names)
            raise DictationError(
                f"There is no model or folder called “{model}”.",
                f"Use one of {', '.join(catalogue())}, or a folder that holds a model.",
            )
        return folder

    def _download(self, name: str, watcher: Watcher) -> Path:
        """What it lacks to run on the CPU: if its graphs are there, that is not the weights."""
        entry = find_entry(name)
        if any((self.root / name).glob(f"graphs-*-{Precision.INT8}")):
            folder = self._fetch(replace(entry, files=_to_run(entry)), watcher)
            if self._built(name):
                return folder
        return self._fetch(entry, watcher)

    def _fetch(self, entry: Entry, watcher: Watcher, *, verify: bool = False) -> Path:
        """The files of `entry` that are missing, or with `verify` also those that are damaged."""
        folder = self.root / entry.name

        def lacking() -> Entry:
            return replace(entry, files=_lacking(entry.files, folder, verify=verify))

        if not (missing := lacking()).files:
            return folder
        graphs_size = room.GRAPHS_SHARE * missing.size
        to_come = missing.size - self.partial_size(entry.name)
        room.check_disk(entry.name, self.root, to_come + graphs_size)
        room.check_memory(entry.name, graphs_size)
        if entry.is_restricted:
            watcher.notify(
                DictationError(
                    f"{entry.name} has the {entry.licence} licence.", TERMS[entry.licence]
                )
            )
        with folders.locked(folder, watcher):
            if (missing := lacking()).files:  # another process may have fetched them meanwhile
                download(missing, folders.partial_of(folder), watcher)
                folders.publish_files(folders.partial_of(folder), folder)
        return folder


def listed_family(folder: Path) -> Convertible:
    """Of a model from the catalogue, whose folder has its name."""
    return JudgeFamily() if folder.name == JUDGE else family_of(folder)


def _is_listed(model: str | Path) -> TypeGuard[str]:
    return isinstance(model, str) and model in (JUDGE, *catalogue())


def _to_run(entry: Entry) -> tuple[ModelFile, ...]:
    """The files that are needed beside the graphs. The family cannot be asked without them."""
    return tuple(file for file in entry.files if not file.path.endswith(".safetensors"))


def _files_of(graphs: Graphs) -> Iterable[Path]:
    return (graphs.newest() or graphs.current).glob("*")


def _lacking(
    files: Iterable[ModelFile], folder: Path, *, verify: bool = False
) -> tuple[ModelFile, ...]:
    def is_whole(file: ModelFile) -> bool:
        if not (path := folder / file.path).is_file() or not file.digest:
            return path.is_file()
        return path.stat().st_size == file.size and (not verify or is_intact(path, file))

    return tuple(file for file in files if not is_whole(file))


def _identity(folder: Path) -> str:
    """It changes with the weights."""
    weights = family_of(folder).files(folder)[0].stat()
    facts = repr((folder.resolve(), weights.st_size, weights.st_mtime_ns))
    return hashlib.sha256(facts.encode()).hexdigest()[:16]


def _stays_on_cpu(family: str) -> DictationError:
    return DictationError(
        f"Using the CPU. {family}'s published graphs do not run on an accelerator.",
        "Use one of the listed models by name, without float weights.",
    )
