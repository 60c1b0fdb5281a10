"""Reads TOML that people edit into a dataclass, so that a slip costs one value and no more."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple, get_args

import msgspec

_MOST_BAD_LINES = 5
_MOST_LINES_OF_A_VALUE = 20
_ASSIGNMENT = re.compile(r"\s*[\w-]+\s*[=:]")
_WANTED = {bool: "true or false", str: "in quotes", tuple[str, ...]: 'like ["one", "two"]'}


class Slip(NamedTuple):
    key: str
    """As it was written."""
    message: str


def comment_out_bad_lines(text: str) -> tuple[str, list[Slip]]:
    """Raises ValueError unless it is only a few `key = value` lines that keep it from parsing."""
    lines, faults = text.split("\n"), dict[str, str]()
    while error := _syntax_error(lines):
        index = _start_of_statement(lines, error)
        if index is None or len(faults) == _MOST_BAD_LINES or not _ASSIGNMENT.match(lines[index]):
            raise error
        line = lines[index].strip()
        fault = "is not TOML" if _syntax_error([line]) else "repeats a key"
        faults[f"line {index + 1} ({line[:60]}) {fault}"] = line
        lines[index] = f"# {lines[index]}"
    # Any word may be a key: a lost line break puts two on one line.
    slips = [Slip(key, told) for told, line in faults.items() for key in re.findall(r"\w+", line)]
    return "\n".join(lines), slips


def valid_values(
    kind: type, table: Mapping[str, Any], outer_keys: tuple[str, ...] = ()
) -> tuple[dict[str, Any], list[Slip]]:
    """The arguments for the dataclass `kind` that are right in `table`, and what is wrong in it.

    A field with a `msgspec.Meta` says in its description what it must be.
    """
    types = {field.name: field.type for field in fields(kind)}
    values, slips = {}, []
    for key, value in table.items():
        if key not in types:
            # A heading takes all the keys below it out of their place.
            hidden = value if isinstance(value, dict) else ()
            slips += [
                Slip(each, _unknown(key, tuple(types), outer_keys)) for each in (key, *hidden)
            ]
            continue
        try:
            if is_dataclass(inner := next(iter(get_args(types[key])), None)):
                assert isinstance(inner, type)
                values[key] = _tables(inner, value, tuple(types), slips)
            else:
                values[key] = msgspec.convert(value, types[key])
        except msgspec.ValidationError:
            slips.append(Slip(key, f"{key} must be {_wanted(key, types[key])}"))
    return values, slips


def _tables(
    kind: type, value: object, outer_keys: tuple[str, ...], slips: list[Slip]
) -> tuple[object, ...]:
    """An array of tables. What is wrong in them is added to `slips`."""
    items = []
    for number, table in enumerate(msgspec.convert(value, list[dict[str, Any]]), 1):
        values, wrong = valid_values(kind, table, outer_keys)
        items.append(kind(**values))
        slips += [Slip(key, f"{kind.__name__.lower()} {number}: {text}") for key, text in wrong]
    return tuple(items)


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
