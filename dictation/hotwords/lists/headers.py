"""Finds a table's header, and what its headings mean."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from dictation.hotwords.lists.guesses import Guesser
from dictation.hotwords.lists.table import (
    NUMBER,
    TERM_PARTS,
    Column,
    Columns,
    Entry,
    Row,
    Table,
    left_out,
    table_of_entries,
    visible,
)

_MOST_TITLE_ROWS = 5
_MOST_COLUMNS = 16_384  # as in Excel

# Headings are compared in lower case, without accents, marks or remarks in brackets.
_TERM = (
    "(hot ?|key ?|custom )?(words?|terms?|phrases?)( ?list)?|(custom )?vocabulary|glossary"
    "|written( form)?|spelling|(fach)?begriffe?|worte?r?|termes?|mots?|terminos?|palabras?"
)
# These head the terms only where nothing above does.
_NAME = "(full |display )?names?|namen|noms?|nombres?|acronyms?|abbreviations?"
_OTHERS = {
    Column.STRENGTH: "strength|boost|weight|intensifier|starke|gewicht(ung)?|poids|peso",
    Column.SOUNDS_LIKE: (
        "sounds? ?like|pronunciations?|pronounced( as)?|spoken( forms?| as)?|heard as"
        "|aussprache|klingt wie|prononciation|pronunciacion"
    ),
    Column.REPLACEMENT: (
        "replacement|replace with|write as|snippet|ersetzung|ersetzen durch|remplacement|reemplazo"
    ),
    Column.FIRST_NAME: "(first|given|middle|fore) ?names?|first|vorname|prenom",
    Column.LAST_NAME: "(last|family|sur|nach|familien) ?name|last|nom de famille|apellidos?",
}
# Two headings that mean something only together: the term's, the other, and what that holds.
_PAIRS = (
    (
        "right|correct(ed|ion)?|should be|richtig|correcto",
        "wrong|incorrect|(mis)?heard|mistake|error|falsch|faux|incorrecto",
        Column.SOUNDS_LIKE,
    ),
    (
        "shortcut|trigger|from|find|replace",
        "phrase|expansion|text|to|with|replace(ment| with)?",
        Column.REPLACEMENT,
    ),
)


def table_with_header(rows: Sequence[Row], guesser: Guesser) -> Table | None:
    """None unless one of the first rows names several columns. Rows above it are its title."""
    for index, row in enumerate(rows[: _MOST_TITLE_ROWS + 1]):
        if len(row.cells) > _MOST_COLUMNS:
            return None
        names = [_plain(cell) for cell in row.cells]
        above, body = rows[:index], [each for each in rows[index + 1 :] if each.cells != row.cells]
        if entries := _entries_of_tool(names, body):
            table = table_of_entries(entries)
        elif (columns := columns_named(row.cells)) and sum(map(bool, names)) > 1:
            table = Table(body, columns, row.cells)
            # With one heading known, these may just be words: "Word, Excel, Outlook".
            if sum(map(bool, columns)) == 1 and not (
                _has_shape_of_header(row, above, body) and is_heading(row, guesser, body)
            ):
                continue
        else:
            continue
        titles = left_out("Lines above the header", [each.number for each in above])
        return replace(table, notices=titles + table.notices)
    return None


def is_heading(row: Row, guesser: Guesser, body: Sequence[Row] = ()) -> bool:
    """For a row with at most one known heading, which could also be a term."""
    if "heading" in guesser.guesses or not columns_named(row.cells):  # a list has one at most
        return False
    # "Word" is a program too. Columns of numbers or prose below it show that it is not here.
    cells = [cell for each in body[:100] for cell in each.cells]
    not_terms = [c for c in cells if not c or c.isdigit() or (" " in c and not c.istitle())]
    likely = "terms" if "Word" in row.cells and 4 * len(not_terms) <= len(cells) else "heading"
    line = ", ".join(filter(None, row.cells))
    return guesser.ask("heading", likely, row.number, line) == "heading"


def _has_shape_of_header(row: Row, above: Sequence[Row], body: Sequence[Row]) -> bool:
    width = len(row.cells)
    are_titles = all(sum(map(bool, each.cells)) < width for each in above)
    return bool(body) and are_titles and not any(any(each.cells[width:]) for each in body)


def columns_named(headings: Sequence[str]) -> Columns | None:
    """None unless these are headings, and one is that of the terms."""
    if any(map(NUMBER.fullmatch, headings[1:2])):  # a term, and its strength
        return None
    names = [_plain(heading) for heading in headings]
    columns = [
        next((column for column, form in _OTHERS.items() if re.fullmatch(form, name)), None)
        for name in names
    ]
    for term, other, meaning in _PAIRS:
        first, second = _first_named(term, names), _first_named(other, names)
        if None not in (first, second) and first != second and sum(map(bool, names)) == 2:
            return tuple({first: Column.TERM, second: meaning}.get(i) for i in range(len(names)))
    term_at = _first_named(_TERM, names)
    if term_at is not None:  # so a person's name is only a remark on the term
        columns = [None if column in TERM_PARTS else column for column in columns]
    elif not {Column.FIRST_NAME, Column.LAST_NAME} <= set(columns):
        term_at = _first_named(_NAME, names)
    if term_at is not None:
        columns[term_at] = Column.TERM
    return tuple(columns) if set(columns) & set(TERM_PARTS) else None


def _first_named(pattern: str, names: Sequence[str]) -> int | None:
    return next((index for index, name in enumerate(names) if re.fullmatch(pattern, name)), None)


def _plain(heading: str) -> str:
    letters = unicodedata.normalize("NFD", visible(heading[:100]).lower())
    letters = re.sub(r"\(.*?\)|[\u0300-\u036f]", "", letters)
    return re.sub(r"[-_\s]+", " ", letters).strip(" :*")


def _entries_of_tool(names: Sequence[str], body: Sequence[Row]) -> list[Entry]:
    """Two programs have headers whose columns are not simply ours under other names."""
    records = ((row.number, dict(zip(names, row.cells, strict=False))) for row in body)
    if {"replacement", "original"} == set(filter(None, names)):  # Talon's words to replace
        return [
            Entry(number, cells.get("replacement", ""), 1, [cells.get("original", "")])
            for number, cells in records
        ]
    if {"phrase", "displayas"} <= set(names) or {"phrase", "soundslike", "ipa"} <= set(names):
        return [_amazon_entry(number, cells) for number, cells in records]
    return []


def _amazon_entry(number: int, cells: dict[str, str]) -> Entry:
    """Amazon Transcribe writes a hyphen for each space, and acronyms as A.B.C."""
    phrase, sound = (cells.get(name, "").replace("-", " ") for name in ("phrase", "soundslike"))
    return Entry(number, cells.get("displayas") or phrase, 1, [sound or phrase])
