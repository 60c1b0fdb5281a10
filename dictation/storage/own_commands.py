"""Edits the user's commands.toml for the settings. Its comments and its other tables stay."""

from collections.abc import Iterator, MutableMapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import tomlkit

from dictation.errors import DictationError, reason
from dictation.storage.commands import (
    FILE_NAME,
    MOST_BYTES,
    VERSION,
    check_commands,
    read_commands,
    text_of_file,
)
from dictation.storage.files import write_atomically
from dictation.text.commands import key

Kind = Literal["keys", "marks", "actions"]
_KINDS: tuple[Kind, ...] = ("keys", "marks", "actions")


class OwnCommand(NamedTuple):
    language: str
    phrase: str
    kind: Kind
    value: str
    app: str = ""
    """Part of its name. Only keys can be for one app."""


def read_own_commands(folder: Path) -> list[OwnCommand]:
    """Raises `DictationError` if the file is faulty, so that it is never saved over."""
    return list(_listed(_document(folder)))


def save_own_commands(folder: Path, commands: Sequence[OwnCommand]) -> None:
    names = [(each.language, key(each.phrase), each.app.casefold()) for each in commands]
    if twice := [each for each, name in zip(commands, names, strict=True) if names.count(name) > 1]:
        raise DictationError(f"“{twice[0].phrase[:40]}” is listed twice.", "Remove one of them.")
    document = _document(folder)
    before = list(_listed(document))
    for each in (each for each in before if each not in commands):
        del _table(document, each)[each.phrase]
    for each in (each for each in commands if each not in before):
        _table(document, each)[each.phrase] = each.value
    if any(each.kind == "keys" for each in commands):  # otherwise older releases can still read it
        document["version"] = VERSION
    text = tomlkit.dumps(document)
    try:
        check_commands(text)
        if len(text.encode()) > MOST_BYTES:
            raise ValueError("they are too many")
    except ValueError as error:
        raise DictationError(
            f"The commands are not saved: {reason(error)}.", "Mend that one."
        ) from error
    write_atomically(folder / FILE_NAME, text.encode())


def _document(folder: Path) -> tomlkit.TOMLDocument:
    path = folder / FILE_NAME
    read_commands(folder, on_problem=lambda problem: None)
    return tomlkit.parse(text_of_file(path) if path.exists() else "version = 1\n")


def _listed(document: tomlkit.TOMLDocument) -> Iterator[OwnCommand]:
    for language, section in document.unwrap().items():
        if isinstance(section, dict):
            tables = [(kind, "", section.get(kind, {})) for kind in _KINDS]
            tables += [("keys", app, own) for app, own in section.get("keys_in", {}).items()]
            for kind, app, own in tables:
                yield from (
                    OwnCommand(language, phrase, kind, value, app) for phrase, value in own.items()
                )


def _table(document: tomlkit.TOMLDocument, command: OwnCommand) -> MutableMapping[str, Any]:
    path = [command.language, *(("keys_in", command.app) if command.app else (command.kind,))]
    table: Any = document
    for depth, name in enumerate(path, 1):
        if name not in table:
            table[name] = tomlkit.table(is_super_table=depth < len(path))
        table = table[name]
    return table  # type: ignore[no-any-return]
