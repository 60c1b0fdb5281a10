"""The models on this machine."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import platformdirs

from dictation.engines import accelerators
from dictation.engines.accelerators import AUTO, CPU, PlacedGraph
from dictation.engines.conversion import ENCODER, Conversion, convert
from dictation.engines.family import Convertible
from dictation.engines.protocols import Engine
from dictation.engines.registry import family_of
from dictation.errors import DictationError
from dictation.judge.family import JudgeFamily
from dictation.judge.model import LanguageModel
from dictation.models import folders, room
from dictation.models.catalogue import JUDGE, TERMS, Entry, ModelFile, catalogue, find_entry
from dictation.models.download import download
from dictation.models.progress import Progress, Watcher
from dictation.runtime import Graph, Precision, Provider

WORTH_DELETING = 10**9
"""From this many bytes of spare files on, the user is asked whether to keep them."""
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

    def is_bundled(self, name: str) -> bool:
        return (self._bundled / find_entry(name).name).is_dir()

    def is_downloaded(self, name: str) -> bool:
        return _are_whole(find_entry(name).files, self.root / name)

    def spare_files(self, name: str) -> list[Path]:
        """The downloaded weights of a model that runs on the CPU without them."""
        if not (built := self._built(name)):
            return []
        paths = (self.root / name / file.path for file in find_entry(name).files)
        return [p for p in paths if p.is_file() and built.family.is_only_for_building(p.name)]

    def spare_size(self, name: str) -> int:
        return _size_of(self.spare_files(name))

    def delete_spare_files(self, name: str) -> None:
        """They are downloaded again if an accelerator or float weights need them."""
        with folders.locked(self.root / find_entry(name).name, Watcher()):
            for path in self.spare_files(name):
                path.unlink()

    def partial_size(self, name: str) -> int:
        """Of a download that can be carried on."""
        with suppress(OSError):  # it may be going on
            return _size_of(folders.partial_of(self.root / find_entry(name).name).rglob("*"))
        return 0

    def imported(self) -> list[Path]:
        return sorted(filter(Path.is_dir, self._imported.glob("[!.]*")))

    def install(self, name: str, watcher: Watcher) -> None:
        if not self._built(name):
            folder = self._fetch(find_entry(name), watcher)
            if name == JUDGE or not self._direct_loader(folder, float_weights=False):
                self._graphs(Conversion(listed_family(folder), folder, Precision.INT8), watcher)

    def load_judge(self, watcher: Watcher) -> LanguageModel:
        """It is fetched if need be."""
        if built := self._built(JUDGE):
            folder, graphs = built.source, built.source / built.name
        else:
            folder = self._fetch(find_entry(JUDGE), watcher)
            graphs = self._graphs(Conversion(JudgeFamily(), folder, Precision.INT8), watcher)
        return LanguageModel(folder, graphs)

    def import_folder(self, source: Path, watcher: Watcher) -> Path:
        """Copy its model, and give the copy's folder. One that does not load is not kept."""
        files = family_of(source).files(source)
        target = self._imported / source.resolve().name.lstrip(".")
        room.check_disk(target.name, self.root, (1 + room.GRAPHS_SHARE) * _size_of(files))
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
        folder = built.source if built else self._folder(model, watcher)
        family = family_of(folder)
        if not built and (load := self._direct_loader(folder, float_weights)):
            if accelerator not in (AUTO, CPU):
                watcher.notify(_stays_on_cpu(family.name))
            watcher.report(Progress("loading"))
            return load()
        conversion = Conversion(
            family, folder, Precision.FLOAT if float_weights else Precision.INT8
        )
        graphs = folder / built.name if built else self._graphs(conversion, watcher)

        def load_encoder(provider: Provider | None) -> Graph:
            if provider is None:
                room.check_memory(folder.name, _size_of(graphs.glob(f"{Path(ENCODER).stem}.*")))
                return Graph(graphs / ENCODER)
            suited = Conversion(family, self.root / folder.name, provider.precision, True)
            if not (built and (suited.source / suited.name).is_dir()):
                suited = replace(suited, source=self._folder(model, watcher))
            return Graph(self._graphs(suited, watcher) / ENCODER, provider=provider)

        watcher.report(Progress("loading"))
        encoder = PlacedGraph(chosen, load_encoder, watcher.notify)
        return family.load(folder, graphs, encoder, full_window)

    def _built(self, model: str | Path) -> Conversion | None:
        """The graphs for the CPU of a model from the catalogue, if it can run from them."""
        if not (isinstance(model, str) and model in (JUDGE, *catalogue())):
            return None
        for folder in (self._bundled / model, self.root / model):
            with suppress(DictationError):
                family = listed_family(folder)
                needed = (
                    f for f in find_entry(model).files if not family.is_only_for_building(f.path)
                )
                conversion = Conversion(family, folder, Precision.INT8)
                if (folder / conversion.name).is_dir() and _are_whole(needed, folder):
                    return conversion
        return None

    def _direct_loader(self, folder: Path, float_weights: bool) -> Callable[[], Engine] | None:
        return family_of(folder).direct_loader(
            folder, from_catalogue=self._is_ours(folder), float_weights=float_weights
        )

    def _is_ours(self, folder: Path) -> bool:
        return folder.parent == self.root and folder.name in (JUDGE, *catalogue())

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
        graphs_size = room.GRAPHS_SHARE * entry.size
        to_come = entry.size - self.partial_size(entry.name)
        room.check_disk(entry.name, self.root, to_come + graphs_size)
        room.check_memory(entry.name, graphs_size)
        if entry.is_restricted:
            watcher.notify(
                DictationError(
                    f"{entry.name} has the {entry.licence} licence.", TERMS[entry.licence]
                )
            )
        with folders.locked(folder, watcher):
            if not self.is_downloaded(entry.name):
                download(entry, folders.partial_of(folder), watcher)
                folders.publish_files(folders.partial_of(folder), folder)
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
        share = room.GRAPHS_SHARE if conversion.precision is Precision.INT8 else 1
        room.check_disk(folder.name, home, share * _size_of(conversion.family.files(folder)))
        watcher.report(Progress("preparing"))
        with folders.locked(graphs, watcher):
            if not graphs.is_dir():
                with folders.making(graphs) as staging:
                    convert(conversion, staging, watcher.cancel)
        for version in range(1, conversion.family.graph_version):
            for outdated in home.glob(f"{prefix}graphs-{version}-*"):
                shutil.rmtree(outdated, ignore_errors=True)
        return graphs


def listed_family(folder: Path) -> Convertible:
    """Of a model from the catalogue, whose folder has its name."""
    return JudgeFamily() if folder.name == JUDGE else family_of(folder)


def _are_whole(files: Iterable[ModelFile], folder: Path) -> bool:
    paths = ((folder / file.path, file) for file in files)
    return all(p.is_file() and (p.stat().st_size == f.size or not f.digest) for p, f in paths)


def _size_of(paths: Iterable[Path]) -> int:
    return sum(path.stat().st_size for path in paths if path.is_file())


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
