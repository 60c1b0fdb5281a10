"""The models that can be fetched by name."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from dictation.errors import DictationError

DEFAULT_MODEL = "whisper-base"
MIT = "MIT"
TERMS = {
    MIT: "It may be used for any purpose.",
    "Moonshine Community": "It is free for non-commercial use. Commercial use needs registration "
    "with Moonshine AI, revenue below USD 1 million, and the notice “Powered by Moonshine AI”.",
}
# Those worth recommending, the most accurate first.
_BY_ACCURACY = (
    "whisper-large-v3-turbo",
    "whisper-small",
    "whisper-base",
    "moonshine-tiny",
    "whisper-tiny",
)


@dataclass(frozen=True)
class ModelFile:
    path: str
    size: int
    digest: str = ""
    """SHA-256, or git's SHA-1 of a blob. If empty, the hub is asked for it and for the size."""


@dataclass(frozen=True)
class Entry:
    name: str
    description: str
    repository: str
    revision: str
    files: tuple[ModelFile, ...]
    language: str = ""
    """Empty if it knows many."""
    language_count: int = 1
    cost: float = 1.0
    licence: str = MIT
    folder: str = ""
    """Within the repository."""

    @property
    def size_text(self) -> str:
        return f"{self.size / 1e6:,.0f} MB"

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


def recommendable(language: str) -> list[Entry]:
    """The most accurate first."""
    return [e for e in map(find_entry, _BY_ACCURACY) if e.language in ("", language)]


def quicker_than(model: str, language: str) -> str | None:
    """The best one that is much quicker. A folder may hold any model, so it gets the quickest."""
    choices = recommendable(language)
    if model not in catalogue():
        return min(choices, key=lambda entry: entry.cost).name
    return next((e.name for e in choices if e.cost <= 0.7 * catalogue()[model].cost), None)
