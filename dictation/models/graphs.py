"""A model's converted graphs: finding, building and upgrading them."""

import os
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import platformdirs

from dictation.engines.conversion import Conversion, convert, version_of
from dictation.errors import CancelledError, DictationError, explained
from dictation.models import folders, room
from dictation.models.progress import Progress, Watcher
from dictation.runtime import Precision


@dataclass(frozen=True)
class Graphs:
    """Those of one conversion, at any version, in `home` under a name that starts with `prefix`."""

    conversion: Conversion
    home: Path
    prefix: str = ""

    @property
    def current(self) -> Path:
        return self.home / f"{self.prefix}{self.conversion.name}"

    def newest(self) -> Path | None:
        return next(iter(self._found()), None)

    def ready(self, watcher: Watcher, *, has_weights: bool) -> Path:
        """The current ones if they can be had without a download, and else the newest."""
        newest = self.newest()
        if newest is None:
            return self.build(watcher)
        if version_of(newest) == self.conversion.family.graph_version:
            return newest
        try:
            if self._writable()._upgrade(newest, watcher):
                return self._writable().current
            return self.build(watcher) if has_weights else newest
        except CancelledError:
            raise
        except Exception as error:
            name, failure = self.conversion.source.name, explained(error)
            cause = f"{name} runs as before, since it could not be updated. {failure.cause}"
            watcher.notify(DictationError(cause, failure.remedy))
            return newest

    def build(self, watcher: Watcher, *, again: bool = False) -> Path:
        """From the weights."""
        conversion, graphs = self.conversion, self._writable().current
        share = room.GRAPHS_SHARE if conversion.precision is Precision.INT8 else 1
        size = share * folders.size_of(conversion.family.files(conversion.source))
        room.check_disk(conversion.source.name, graphs.parent, size)
        watcher.report(Progress("preparing"))
        with folders.locked(graphs, watcher):
            if again or not graphs.is_dir():
                with folders.making(graphs) as staging:
                    convert(conversion, staging, watcher.cancel)
        self._remove_older()
        return graphs

    def _upgrade(self, old: Path, watcher: Watcher) -> bool:
        family, precision = self.conversion.family, self.conversion.precision
        try:
            with folders.locked(self.current, watcher):
                if not self.current.is_dir():
                    with folders.making(self.current) as staging:
                        if not family.upgrade(old, version_of(old), precision, staging):
                            raise _NoStepError
        except _NoStepError:
            return False
        self._remove_older()
        return True

    def _writable(self) -> "Graphs":
        """A shared library may be read-only. Its newer graphs then go to the user's cache."""
        if self.prefix or os.access(self.home, os.W_OK):
            return self
        return replace(self, home=self._cache)

    @property
    def _cache(self) -> Path:
        return platformdirs.user_cache_path("dictation", appauthor=False) / self.home.name

    def _found(self) -> list[Path]:
        """The newest first."""
        versions = range(self.conversion.family.graph_version, 0, -1)
        homes = dict.fromkeys([self.home, self._writable().home])
        names = [f"{self.prefix}{self.conversion.name_at(version)}" for version in versions]
        return [home / name for name in names for home in homes if (home / name).is_dir()]

    def _remove_older(self) -> None:
        for graphs in self._found():
            if version_of(graphs) < self.conversion.family.graph_version:
                shutil.rmtree(graphs, ignore_errors=True)


class _NoStepError(Exception):
    """Leaves `folders.making` without publishing its empty folder."""
