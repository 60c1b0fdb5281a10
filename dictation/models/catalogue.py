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
_WHISPER_CODES = """af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl
    gu ha haw he hi hr ht hu hy id is it ja jw ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr ms
    mt my ne nl nn no oc pa pl ps pt ro ru sa sd si sk sl sn so sq sr su sv sw ta te tg th tk tl tr
    tt uk ur uz vi yi yo zh"""
ALL_LANGUAGES = tuple(_WHISPER_CODES.split())
"""Those of the default model, for offering them while another is loaded."""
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
# Those worth a download, the most accurate first.
_RECOMMENDED = (
    *("parakeet-v3", "whisper-large-v3-turbo", "whisper-small", "whisper-base"),
    *("moonshine-tiny", "whisper-tiny"),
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
        """`language` is codes with commas. "auto" is any language, and "" is more than one."""
        if not language:
            return len(self.languages) != 1
        return not self.languages or set(language.split(",")) <= set(self.languages)

    def can_do(self, language: str, translates: bool) -> bool:
        return self.knows(language) and (self.translates or not translates)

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


@cache
def word_errors() -> dict[str, dict[str, float]]:
    """In percent, by model and language, where they have been measured."""
    return tomllib.loads(Path(__file__).with_name("errors.toml").read_text(encoding="utf-8"))


def recommendable(language: str, *, translates: bool = False) -> list[Entry]:
    """The most accurate first."""
    return [each for each in map(find_entry, _RECOMMENDED) if each.can_do(language, translates)]


def quicker_than(model: str, language: str) -> str | None:
    """The best one that is much quicker. A folder may hold any model, so it gets the quickest."""
    choices = recommendable(language)
    if model not in catalogue():
        return min(choices, key=lambda entry: entry.cost).name
    return next((e.name for e in choices if e.cost <= 0.7 * catalogue()[model].cost), None)
