"""Changes folders of models so that none is ever seen half made, whoever else is at it."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from glob import escape
from pathlib import Path

from filelock import FileLock, Timeout

from dictation.errors import DictationError, reason
from dictation.models.progress import Progress, Watcher


@contextmanager
def locked(folder: Path, watcher: Watcher) -> Iterator[None]:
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
            f"Cannot write to the model folder {folder.parent} ({reason(error)}).",
            "Free some disk space, or set DICTATION_MODELS to a folder that you may write to.",
        ) from error
    finally:
        lock.release()


def size_of(paths: Iterable[Path]) -> int:
    return sum(path.stat().st_size for path in paths if path.is_file())


def partial_of(folder: Path) -> Path:
    """Where its download is kept until it is whole."""
    return folder.with_name(f".{folder.name}.partial")


@contextmanager
def making(folder: Path) -> Iterator[Path]:
    """Gives an empty folder that becomes `folder` if all goes well. Hold its lock."""
    prefix = partial_of(folder).name
    for leftover in folder.parent.glob(f"{escape(prefix)}*"):
        shutil.rmtree(leftover, ignore_errors=True)
    # A new name each time: the converter of a program that was killed may still be writing.
    parent = Path(tempfile.mkdtemp(prefix=prefix, dir=folder.parent))
    try:
        (staging := parent / folder.name).mkdir()
        yield staging
        publish(staging, folder)
    finally:
        shutil.rmtree(parent, ignore_errors=True)


def publish(staging: Path, folder: Path) -> None:
    _flush(staging)
    shutil.rmtree(folder, ignore_errors=True)
    staging.rename(folder)


def publish_files(staging: Path, folder: Path) -> None:
    """Like `publish`, but what else `folder` holds stays: graphs there may be in use."""
    if not folder.is_dir():
        publish(staging, folder)
        return
    for path in _flush(staging):
        target = folder / path.relative_to(staging)
        target.parent.mkdir(parents=True, exist_ok=True)
        path.replace(target)
    shutil.rmtree(staging)


def _flush(folder: Path) -> list[Path]:
    """After a power cut, a new name must not stand for files that never reached the disk."""
    paths = list(filter(Path.is_file, folder.rglob("*")))
    for path in paths:
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    return paths


def delete(folder: Path) -> bool:
    """Whether there was anything of it."""
    partial = partial_of(folder)
    if not (folder.exists() or partial.exists()):
        return False
    with locked(folder, Watcher()):
        if folder.exists():
            shutil.rmtree(partial, ignore_errors=True)
            folder.rename(partial)  # it is gone at once, even if the rest is cut short
        shutil.rmtree(partial)
    return True
