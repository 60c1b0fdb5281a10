"""The models that can be fetched by name."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from dictation.errors import DictationError

DEFAULT_MODEL = "whisper-base"


@dataclass(frozen=True)
class ModelFile:
    path: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Entry:
    name: str
    description: str
    repository: str
    revision: str
    files: tuple[ModelFile, ...]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


@cache
def catalogue() -> dict[str, Entry]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        name: Entry(name=name, **table | {"files": tuple(ModelFile(*f) for f in table["files"])})
        for name, table in tables.items()
    }


def find_entry(name: str) -> Entry:
    if name not in catalogue():
        raise DictationError(
            f"There is no model called “{name}”.", f"Use one of {', '.join(catalogue())}."
        )
    return catalogue()[name]
