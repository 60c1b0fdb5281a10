"""The models that can be fetched by name."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from dictation.errors import DictationError

DEFAULT_MODEL = "whisper-base"
"""It knows every language, and is small enough to fetch unasked."""
BEST_MODEL = "parakeet-v3"
JUDGE = "smollm2-135m"
"""The language model that polishing asks. It is the one entry that is no speech model."""
MIT = "MIT"
APACHE = "Apache 2.0"
CC_BY = "CC BY 4.0"
TERMS = {
    MIT: "It may be used for any purpose.",
    APACHE: "It may be used for any purpose.",
    CC_BY: "It may be used for any purpose. Whoever passes it on must credit its makers.",
    "Moonshine Community": "It is free for non-commercial use. Commercial use needs registration "
    "with Moonshine AI, revenue below USD 1 million, and the notice “Powered by Moonshine AI”.",
}
_LIVE_COST = 5
# Those worth recommending, the most accurate first.
_BY_ACCURACY = (
    "parakeet-v3",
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
    languages: Sequence[str] = ()
    """Empty if it knows about all: `language_count` of them."""
    language_count: int = 0
    cost: float = 1.0
    english_errors: float = 0.0
    other_errors: float = 0.0
    """Word errors in percent, in English and in other languages; 0 if not measured."""
    licence: str = MIT
    translates: bool = False
    gain: str = ""
    """Why to take it in place of the default."""
    credit: str = ""
    """What its licence asks us to say."""
    folder: str = ""
    """Within the repository."""

    @property
    def is_restricted(self) -> bool:
        return self.licence not in (MIT, APACHE, CC_BY)

    def knows(self, language: str) -> bool:
        """`language` may be several codes with commas. "auto" takes more than one language."""
        known = {*self.languages, "auto"} if len(self.languages) > 1 else set(self.languages)
        return not self.languages or set(language.split(",")) <= known

    @property
    def size_text(self) -> str:
        return size_text(self.size)

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


def size_text(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


@cache
def catalogue() -> dict[str, Entry]:
    """The speech models."""
    return {name: entry for name, entry in _entries().items() if name != JUDGE}


@cache
def _entries() -> dict[str, Entry]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        name: Entry(name=name, **table | {"files": tuple(ModelFile(*f) for f in table["files"])})
        for name, table in tables.items()
    }


def find_entry(name: str) -> Entry:
    if name == JUDGE:
        return _entries()[name]
    if name not in catalogue():
        raise DictationError(
            f"There is no model called “{name}”.", f"Use one of {', '.join(catalogue())}."
        )
    return catalogue()[name]


def recommendable(language: str, *, translates: bool = False) -> list[Entry]:
    """The most accurate first."""
    entries = map(find_entry, _BY_ACCURACY)
    return [e for e in entries if e.knows(language) and (e.translates or not translates)]


def three_choices(language: str, *, translates: bool = False) -> tuple[Entry, Entry, Entry]:
    """The most accurate that can keep up on a CPU, the default, and the quickest."""
    entries = [e for e in recommendable(language, translates=translates) if e.cost <= _LIVE_COST]
    return entries[0], find_entry(DEFAULT_MODEL), min(entries, key=lambda entry: entry.cost)


def quicker_than(model: str, language: str) -> str | None:
    """The best one that is much quicker. A folder may hold any model, so it gets the quickest."""
    # A model that knows more languages than it is given could be hearing any of them.
    choices = [e for e in recommendable(language) if language != "auto" or not e.languages]
    if model not in catalogue():
        return min(choices, key=lambda entry: entry.cost).name
    return next((e.name for e in choices if e.cost <= 0.7 * catalogue()[model].cost), None)
