"""The spoken commands that come with the app, and the user's additions to them."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import msgspec

from dictation.chord import Chord, parse_keystroke
from dictation.errors import DictationError, reason
from dictation.size_limits import check_toml, read_at_most
from dictation.storage.command_sounds import LanguageSounds
from dictation.storage.files import NewerFormatError, check_version
from dictation.text import language
from dictation.text.commands import BY_PATTERN, MOST_PHRASE_WORDS, Action, Commands, key

VERSION = 2
FILE_NAME = "commands.toml"
MOST_BYTES = 2**18


class _Section(msgspec.Struct, forbid_unknown_fields=True):
    """What one file says of one language."""

    marks: dict[str, str] = {}
    actions: dict[str, str] = {}
    keys: dict[str, str] = {}
    keys_in: dict[str, dict[str, str]] = {}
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


def read_commands(
    folder: Path | None = None, on_problem: Callable[[DictationError], object] | None = None
) -> dict[str, Commands]:
    """By language. A faulty file of the user's stays where it is.

    A section that names no language is raised, or with `on_problem` told and passed over.
    """
    layers: defaultdict[str, list[_Section]] = defaultdict(list)
    for built_in in language.FOLDER.glob(f"*/{FILE_NAME}"):
        for code, section in _sections(built_in).items():
            layers[code].append(section)
    path, unknown = folder / FILE_NAME if folder else None, []
    try:
        for name, section in _sections(path).items() if path and path.exists() else ():
            if code := name if name in layers else _language_code(name):
                layers[code].append(section)
            else:
                unknown.append(f"“{name[:40]}”")
        commands = {code: _merged(code, sections) for code, sections in layers.items()}
    except NewerFormatError:
        raise DictationError(
            f"{path} is from a newer release, and is not used.", "Update Dictation to use it."
        ) from None
    except (OSError, ValueError, RecursionError) as error:
        raise DictationError(
            f"The commands in {path} are not used ({reason(error)}).",
            "Mend that file, then start Dictation again.",
        ) from error
    if unknown:
        problem = DictationError(
            f"In {path}, the commands under {', '.join(unknown[:5])} are not used.",
            "Begin each heading with a language's code, as in [en.marks] or [de.actions].",
        )
        if on_problem is None:
            raise problem
        on_problem(problem)
    return commands


def _language_code(name: str) -> str:
    """`en` from `EN`, `en-US` or `eng`; empty if it is no code."""
    import langcodes  # late: few files need it

    if not langcodes.tag_is_valid(name):
        return ""
    code = langcodes.Language.get(name).language or ""
    return {"nb": "no", "jv": "jw", "fil": "tl"}.get(code, code)  # the models' names for these


def _sections(path: Path) -> dict[str, _Section]:
    return _sections_in(text_of_file(path))


def text_of_file(path: Path) -> str:
    return check_toml(read_at_most(path, MOST_BYTES)).decode("utf-8-sig")


def check_commands(text: str) -> None:
    """Raises `ValueError` if a file with this text would not be used."""
    for code, section in _sections_in(text).items():
        _merged(code, [section])


def _sections_in(text: str) -> dict[str, _Section]:
    document = tomllib.loads(text)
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


def _merged(code: str, layers: Sequence[_Section]) -> Commands:
    """Lists grow. A phrase takes its last meaning, and an empty one removes it."""
    phrases = [phrase for layer in layers for phrase in (*layer.marks, *layer.actions)]
    pressing = [
        phrase
        for layer in layers
        for own in (layer.keys, *layer.keys_in.values())
        for phrase in own
    ]
    for phrase in (*phrases, *pressing):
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
        phrases=tuple(
            dict.fromkeys([*(p for p in phrases if marks[key(p)] or actions[key(p)]), *pressing])
        ),
        marks={phrase: mark for phrase, mark in marks.items() if mark},
        actions={phrase: action for phrase, action in actions.items() if action},
        keys={name: keys for layer in layers for name, keys in _keys(layer.keys).items()},
        keys_in={app: _keys(own) for layer in layers for app, own in layer.keys_in.items()},
        removed=frozenset(name for name in marks if not (marks[name] or actions[name])),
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
        sounds=LanguageSounds(code),
    )


def _words(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(" ".join(texts).lower().split())


def _keys(phrases: Mapping[str, str]) -> dict[str, tuple[Chord, ...]]:
    """Keys that follow each other have a comma between them. That of "Ctrl+," is a key."""
    try:
        return {
            key(phrase): tuple(map(parse_keystroke, re.split(r"(?<=[^+\s])\s*,(?=\s*\S)", keys)))
            for phrase, keys in phrases.items()
        }
    except DictationError as error:
        raise ValueError(str(error).rstrip(".")) from error


def _mark(phrase: str, mark: str) -> str:
    if mark and not (mark.strip(" ") and mark.replace("\n", "").replace("\xa0", "").isprintable()):
        raise ValueError(f"“{phrase[:40]}” must write visible characters or line breaks")
    return mark


def _action(name: str) -> Action | None:
    known = [each for each in Action if each not in BY_PATTERN]
    if name and name not in known:
        raise ValueError(f"“{name[:40]}” is none of {', '.join(known)}")
    return Action(name) if name else None
