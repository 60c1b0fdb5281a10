"""Reads TOML that people edit into a dataclass, so that a mistake costs one value and no more."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import fields, is_dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple, get_args

import msgspec

PATH_ADVICE = "write a Windows path between single quotes"

_MOST_BAD_LINES = 5
_MOST_LINES_OF_A_VALUE = 20
_ASSIGNMENT = re.compile(r"\s*[\w-]+\s*[=:]")
_DISABLED = "#\t# \t"  # a comment that nobody would type
_DISABLED_LINE = re.compile(rf"^{_DISABLED}(\s*([\w-]+).*)", re.MULTILINE)
_WANTED = {bool: "true or false", str: "in quotes", tuple[str, ...]: 'like ["one", "two"]'}


class Mistake(NamedTuple):
    key: str
    """As it was written."""
    message: str


def disable_bad_lines(text: str) -> tuple[str, list[Mistake]]:
    """Comment out a few `key = value` lines so that the rest parses, or else raise ValueError."""
    lines, faults = text.split("\n"), dict[str, str]()
    while error := _syntax_error(lines):
        index = _start_of_statement(lines, error)
        if index is None or len(faults) == _MOST_BAD_LINES or not _ASSIGNMENT.match(lines[index]):
            raise error
        line = lines[index].strip()
        if index == len(lines) - 1 and line.count('"') == 1:
            raise ValueError("it ends inside a text in quotes")
        faults[f"line {index + 1} ({line[:60]}) {_fault(line)}"] = line
        lines[index] = _DISABLED + lines[index]
    # Any word may be a key: a lost line break puts two on one line.
    found = [
        Mistake(key, told) for told, line in faults.items() for key in re.findall(r"\w+", line)
    ]
    return "\n".join(lines), found


def restore_bad_lines(text: str, replaced: Collection[str]) -> str:
    """Undo `disable_bad_lines`. The lines of keys that have been `replaced` stay comments."""
    return _DISABLED_LINE.sub(lambda line: ("# " if line[2] in replaced else "") + line[1], text)


def valid_values(
    kind: type, table: Mapping[str, Any], outer_keys: tuple[str, ...] = ()
) -> tuple[dict[str, Any], list[Mistake]]:
    """The arguments for the dataclass `kind` that are right in `table`, and what is wrong in it.

    A field with a `msgspec.Meta` says in its description what it must be.
    """
    types = {field.name: field.type for field in fields(kind) if not field.kw_only}
    values, mistakes = {}, []
    for key, value in table.items():
        if key not in types:
            # A heading takes all the keys below it out of their place.
            hidden = value if isinstance(value, dict) else ()
            message = _unknown(key, tuple(types), outer_keys)
            mistakes += [Mistake(each, message) for each in (key, *hidden)]
            continue
        try:
            if is_dataclass(inner := next(iter(get_args(types[key])), None)):
                assert isinstance(inner, type)
                values[key] = _tables(inner, value, tuple(types), mistakes)
            else:
                values[key] = msgspec.convert(value, types[key])
        except msgspec.ValidationError:
            mistakes.append(Mistake(key, f"{key} must be {_wanted(key, types[key])}"))
    return values, mistakes


def _tables(
    kind: type, value: object, outer_keys: tuple[str, ...], mistakes: list[Mistake]
) -> tuple[object, ...]:
    """An array of tables. What is wrong in them is added to `mistakes`."""
    items = []
    for number, table in enumerate(msgspec.convert(value, list[dict[str, Any]]), 1):
        values, wrong = valid_values(kind, table, outer_keys)
        items.append(kind(**values))
        place = f"{kind.__name__.lower()} {number}"
        mistakes += [Mistake(key, f"{place}: {message}") for key, message in wrong]
    return tuple(items)


def _fault(line: str) -> str:
    if not _syntax_error([line]):
        return "repeats a key"
    if not _syntax_error([line.lower()]) and "\\" not in line:
        return "is not TOML: write true and false in small letters"
    return f"is not TOML: {PATH_ADVICE}" if "\\" in line else "is not TOML"


def _wanted(key: str, annotation: Any) -> str:
    if rules := getattr(annotation, "__metadata__", None):
        return str(rules[0].description)
    return _WANTED.get(annotation, f"[[{key}]] tables")


def _unknown(key: str, known: tuple[str, ...], outer_keys: tuple[str, ...]) -> str:
    if key in outer_keys:
        return f"“{key}” belongs above the first heading"
    meant = get_close_matches(key.lower(), known, n=1)
    return f"“{key[:40]}” is not a setting" + (f", but “{meant[0]}” is" if meant else "")


def _syntax_error(lines: list[str]) -> tomllib.TOMLDecodeError | None:
    try:
        tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as error:
        return error
    return None


def _start_of_statement(lines: list[str], error: tomllib.TOMLDecodeError) -> int | None:
    """An open bracket is noticed some lines later, so go back until all before it parses."""
    noticed = re.search(r"\(at line (\d+),", str(error))
    earlier = range(int(noticed[1]) if noticed else len(lines))[::-1][:_MOST_LINES_OF_A_VALUE]
    return next((index for index in earlier if not _syntax_error([*lines[:index], ""])), None)
