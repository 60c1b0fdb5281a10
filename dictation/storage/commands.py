"""The spoken commands that come with the app, and the user's additions to them."""

import tomllib
from pathlib import Path
from typing import Any

from dictation.errors import DictationError, reason
from dictation.size_limits import check_toml, read_at_most
from dictation.storage.files import NewerFormatError, check_version
from dictation.text.commands import MOST_PHRASE_WORDS, Action, Commands, key

VERSION = 1
FILE_NAME = "commands.toml"
MOST_BYTES = 2**18

_BUILT_IN = Path(__file__).parent.parent / "assets" / FILE_NAME
_LISTS = ("literal", "capital", "articles", "doubtful", "unfinished")
_TABLES = ("marks", "actions", "words_after", "letters")


def read_commands(folder: Path | None = None) -> dict[str, Commands]:
    """By language. The app never writes the user's file, so a faulty one stays where it is."""
    documents = [_languages(_BUILT_IN)]
    path = folder / FILE_NAME if folder else None
    try:
        if path and path.exists():
            documents.append(_languages(path))
        codes = {code for document in documents for code in document}
        return {code: _merged([each.get(code, {}) for each in documents]) for code in codes}
    except NewerFormatError:
        raise DictationError(
            f"{path} is from a newer release, and is not used.", "Update Dictation to use it."
        ) from None
    except (OSError, ValueError, RecursionError) as error:
        raise DictationError(
            f"The commands in {path} are not used ({reason(error)}).",
            "Mend that file, then start Dictation again.",
        ) from error


def _languages(path: Path) -> dict[str, dict[str, Any]]:
    document = tomllib.loads(check_toml(read_at_most(path, MOST_BYTES)).decode("utf-8-sig"))
    check_version(document.pop("version", VERSION), VERSION)
    for code, language in document.items():
        if not isinstance(language, dict):
            raise ValueError(f"“{code}” must be under a heading such as [en.marks]")
        for name, value in language.items():
            if name not in _LISTS + _TABLES:
                raise ValueError(f"{code}.{name} is none of {', '.join(_TABLES + _LISTS)}")
            if (name in _TABLES) != isinstance(value, dict):
                raise ValueError(
                    f"{code}.{name} must be {'a table' if name in _TABLES else 'text'}"
                )
            if not all(
                isinstance(v, str) for v in (value.values() if name in _TABLES else [value])
            ):
                raise ValueError(f"the values of {code}.{name} must be in quotes")
    return document


def _merged(layers: list[dict[str, Any]]) -> Commands:
    """Lists grow. A phrase takes its last meaning, and an empty one removes it."""

    def entries(table: str) -> list[tuple[str, str]]:
        return [entry for layer in layers for entry in layer.get(table, {}).items()]

    def listed(name: str) -> frozenset[str]:
        return frozenset(
            word.casefold() for layer in layers for word in layer.get(name, "").split()
        )

    marks = {key(phrase): _mark(phrase, mark) for phrase, mark in entries("marks")}
    actions = {key(phrase): _action(name) for phrase, name in entries("actions")}
    words_after: dict[str, list[str]] = {}
    for phrase, patterns in entries("words_after"):
        words_after.setdefault(key(phrase), []).extend(patterns.lower().split())
    phrases = [phrase for phrase, _ in entries("marks") + entries("actions")]
    for phrase in phrases:
        if not key(phrase) or len(phrase.split()) > MOST_PHRASE_WORDS or len(phrase) > 100:
            raise ValueError(f"“{phrase[:40]}” must be 1 to {MOST_PHRASE_WORDS} words")
    return Commands(
        phrases=tuple(p for p in phrases if marks.get(key(p)) or actions.get(key(p))),
        marks={phrase: mark for phrase, mark in marks.items() if mark},
        actions={phrase: action for phrase, action in actions.items() if action},
        words_after=words_after,
        letters={
            key(n): sign
            for sign, names in entries("letters")
            for n in names.split()
            if sign.isprintable()
        },
        literal=listed("literal"),
        capital=listed("capital"),
        articles=listed("articles"),
        doubtful=listed("doubtful"),
        unfinished=listed("unfinished"),
    )


def _mark(phrase: str, mark: str) -> str:
    if mark and not (mark.strip(" ") and mark.replace("\n", "").replace("\xa0", "").isprintable()):
        raise ValueError(f"“{phrase[:40]}” must write visible characters or line breaks")
    return mark


def _action(name: str) -> Action | None:
    if name and name not in tuple(Action):
        raise ValueError(f"“{name[:40]}” is none of {', '.join(Action)}")
    return Action(name) if name else None
