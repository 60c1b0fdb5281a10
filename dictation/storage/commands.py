"""The spoken commands that come with the app, and the user's additions to them."""

import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from dictation.errors import DictationError, reason
from dictation.size_limits import check_toml, read_at_most
from dictation.storage.files import NewerFormatError, check_version
from dictation.text import language
from dictation.text.commands import MOST_PHRASE_WORDS, Action, Commands, key

VERSION = 1
FILE_NAME = "commands.toml"
MOST_BYTES = 2**18


class _Section(msgspec.Struct, forbid_unknown_fields=True):
    """What one file says of one language."""

    marks: dict[str, str] = {}
    actions: dict[str, str] = {}
    words_after: dict[str, str] = {}
    letters: dict[str, str] = {}
    literal: str = ""
    capital: str = ""
    articles: str = ""
    doubtful: str = ""
    unfinished: str = ""
    replace_with: str = ""
    before_verbs: str = ""
    conditions: str = ""


def read_commands(folder: Path | None = None) -> dict[str, Commands]:
    """By language. The app never writes the user's file, so a faulty one stays where it is."""
    documents = [_sections(path) for path in language.FOLDER.glob(f"*/{FILE_NAME}")]
    path = folder / FILE_NAME if folder else None
    try:
        if path and path.exists():
            documents.append(_sections(path))
        codes = {code for document in documents for code in document}
        return {code: _merged([each[code] for each in documents if code in each]) for code in codes}
    except NewerFormatError:
        raise DictationError(
            f"{path} is from a newer release, and is not used.", "Update Dictation to use it."
        ) from None
    except (OSError, ValueError, RecursionError) as error:
        raise DictationError(
            f"The commands in {path} are not used ({reason(error)}).",
            "Mend that file, then start Dictation again.",
        ) from error


def _sections(path: Path) -> dict[str, _Section]:
    document = tomllib.loads(check_toml(read_at_most(path, MOST_BYTES)).decode("utf-8-sig"))
    check_version(document.pop("version", VERSION), VERSION)
    sections = {}
    for code, content in document.items():
        try:
            sections[code] = msgspec.convert(content, _Section)
        except msgspec.ValidationError as error:
            raise ValueError(
                f"“{code[:40]}”: {error}; phrases and their values go in quotes, under a heading"
                " such as [en.marks] or [en.actions]"
            ) from error
    return sections


def _merged(layers: Sequence[_Section]) -> Commands:
    """Lists grow. A phrase takes its last meaning, and an empty one removes it."""
    phrases = [phrase for layer in layers for phrase in (*layer.marks, *layer.actions)]
    for phrase in phrases:
        if not key(phrase) or len(phrase.split()) > MOST_PHRASE_WORDS or len(phrase) > 100:
            raise ValueError(f"“{phrase[:40]}” must be 1 to {MOST_PHRASE_WORDS} words")
    marks: dict[str, str] = {}
    actions: dict[str, Action | None] = {}
    words_after: dict[str, list[str]] = {}
    for layer in layers:
        # A user's mark also takes the place of an action of the same name, and the reverse.
        marks |= {key(phrase): "" for phrase in layer.actions}
        actions |= {key(phrase): None for phrase in layer.marks}
        marks |= {key(phrase): _mark(phrase, mark) for phrase, mark in layer.marks.items()}
        actions |= {key(phrase): _action(name) for phrase, name in layer.actions.items()}
        for phrase, patterns in layer.words_after.items():
            words_after.setdefault(key(phrase), []).extend(patterns.lower().split())
    return Commands(
        phrases=tuple(dict.fromkeys(p for p in phrases if marks[key(p)] or actions[key(p)])),
        marks={phrase: mark for phrase, mark in marks.items() if mark},
        actions={phrase: action for phrase, action in actions.items() if action},
        words_after=words_after,
        letters={
            key(name): sign
            for layer in layers
            for sign, names in layer.letters.items()
            for name in names.split()
            if sign.isprintable()
        },
        literal=_words(layer.literal for layer in layers),
        capital=_words(layer.capital for layer in layers),
        articles=_words(layer.articles for layer in layers),
        doubtful=frozenset(map(key, _words(layer.doubtful for layer in layers))),
        unfinished=_words(layer.unfinished for layer in layers),
        replace_with=_words(layer.replace_with for layer in layers),
        before_verbs=_words(layer.before_verbs for layer in layers),
        conditions=_words(layer.conditions for layer in layers),
    )


def _words(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(" ".join(texts).lower().split())


def _mark(phrase: str, mark: str) -> str:
    if mark and not (mark.strip(" ") and mark.replace("\n", "").replace("\xa0", "").isprintable()):
        raise ValueError(f"“{phrase[:40]}” must write visible characters or line breaks")
    return mark


def _action(name: str) -> Action | None:
    if name and name not in tuple(Action):
        raise ValueError(f"“{name[:40]}” is none of {', '.join(Action)}")
    return Action(name) if name else None
