"""Finds a table's header, and what its headings mean."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from dictation.hotwords.lists.table import (
    NUMBER,
    TERM_PARTS,
    Column,
    Columns,
    Entry,
    Row,
    Table,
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


def table_with_header(rows: Sequence[Row]) -> Table | None:
    """None unless one of the first rows names several columns. Rows above it are its title."""
    for index, (number, cells) in enumerate(rows[: _MOST_TITLE_ROWS + 1]):
        if len(cells) > _MOST_COLUMNS:
            return None
        names = [_plain(cell) for cell in cells]
        body = rows[index + 1 :]
        if entries := _entries_of_tool(names, body):
            return table_of_entries(entries)
        columns = columns_named(cells)
        if not columns or sum(map(bool, names)) < 2:
            continue
        table = Table([row for row in body if row.cells != cells], columns, cells)
        known = [cell for cell, column in zip(cells, columns, strict=True) if column]
        if len(known) > 1:
            return table
        # With one heading known, these may just be words: "Word, Excel, Outlook".
        if body and not any(any(row.cells[len(cells) :]) for row in body):
            notice = f"Line {number} is taken as a header, and only “{known[0]}” is read."
            return replace(table, notices=(notice,))
    return None


def columns_named(headings: Sequence[str]) -> Columns | None:
    """None unless these are headings, and one is that of the terms."""
    if any(map(NUMBER.fullmatch, headings[1:2])):  # a term, and its strength
        return None
    names = [_plain(heading) for heading in headings]
    columns = [
        next((column for column, form in _OTHERS.items() if re.fullmatch(form, name)), None)
        for name in names
    ]
    terms = [index for index, name in enumerate(names) if re.fullmatch(_TERM, name)]
    if terms:  # so a person's name is only a remark on the term
        columns = [None if column in TERM_PARTS else column for column in columns]
    elif not {Column.FIRST_NAME, Column.LAST_NAME} <= set(columns):
        terms = [index for index, name in enumerate(names) if re.fullmatch(_NAME, name)]
    if terms:
        columns[terms[0]] = Column.TERM
    return tuple(columns) if set(columns) & set(TERM_PARTS) else None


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
