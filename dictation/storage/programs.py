"""The programs that the user's terminal can run."""

import os
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path


def installed_programs() -> frozenset[str]:
    """The names of those on the PATH. A folder is read again only when it has changed."""
    names: set[str] = set()
    # An app that the desktop starts lacks what a shell's profile adds to the PATH.
    usual = ["~/.local/bin", "~/bin", "~/.cargo/bin", "~/go/bin", "/opt/homebrew/bin"]
    for folder in map(os.path.expanduser, filter(None, [*os.get_exec_path(), *usual])):
        with suppress(OSError):
            names |= _programs_in(Path(folder), Path(folder).stat().st_mtime_ns)
    return frozenset(names)


@lru_cache(maxsize=256)
def _programs_in(folder: Path, _changed_at: int) -> frozenset[str]:
    if sys.platform == "win32":
        endings = os.environ.get("PATHEXT", ".EXE;.BAT;.CMD").lower().split(";")
        return frozenset(p.stem.lower() for p in folder.iterdir() if p.suffix.lower() in endings)
    return frozenset(path.name for path in folder.iterdir() if os.access(path, os.X_OK))
