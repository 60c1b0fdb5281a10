"""A list in an Excel or OpenDocument spreadsheet."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from dictation.errors import DictationError, reason
from dictation.hotwords.lists.cells import filled
from dictation.hotwords.lists.guesses import Guesser
from dictation.hotwords.lists.table import MOST_CELLS, Row, Table, too_many_cells
from dictation.hotwords.lists.typed import table_of_rows

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError)

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_MOST_UNPACKED_MB = 100
_FILLED_EXCEL_CELL = re.compile(
    rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,9})(\d{1,12})[^<>]*(?<!/)>"""
)
_OPENDOCUMENT_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)\b(?!-)([^<>]*)>")
_REPEATS = re.compile(rb"""-repeated=["'](\d{1,12})""")


def is_spreadsheet(data: bytes, suffix: str) -> bool:
    if data.startswith(_OLD_OFFICE):  # also a workbook with a password
        return suffix in (".xls", ".xlsx")
    with suppress(*ZIP_ERRORS), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" in archive.namelist():
            return True
        with archive.open("mimetype") as file:
            return b"opendocument.spreadsheet" in file.read(100)
    return False


def spreadsheet_table(data: bytes, answers: Mapping[str, str]) -> Table:
    """The first sheet that is shown and is not empty."""
    # Late: most runs read no such file.
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if not data.startswith(_OLD_OFFICE):
            _check_size(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = (s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
        sheets = (sheet for sheet in map(workbook.get_sheet_by_name, shown) if sheet.start)
        first, others = next(sheets, None), [f"“{sheet.name}”" for sheet in sheets]
    except (CalamineError, *ZIP_ERRORS) as error:
        raise DictationError(
            f"The spreadsheet cannot be read ({reason(error)}).",
            "Save it again without a password, or as CSV.",
        ) from error
    if first is None or first.start is None:
        return Table(())
    if first.height * first.width > MOST_CELLS:
        raise too_many_cells()
    lines = enumerate(first.to_python(), first.start[0] + 1)
    rows = filled(Row(number, list(map(_text, cells))) for number, cells in lines)
    table = table_of_rows(rows, "\t", guesser := Guesser(answers))
    left_out = (
        [f"Only the sheet “{first.name}” is read, not {', '.join(others)}."] if others else []
    )
    return replace(
        table,
        notices=(*left_out, *table.notices),
        guesses=tuple(guesser.guesses.values()),
        row_name="Row",
    )


def _text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _check_size(data: bytes) -> None:
    """The library makes room for every cell up to the last, so a tiny file could take gigabytes."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_MB * 10**6:
            raise DictationError(
                f"It unpacks to over {_MOST_UNPACKED_MB} MB.", "Save the terms as CSV."
            )
        for name in archive.namelist():
            count_cells = _opendocument_cells if name == "content.xml" else _excel_cells
            if count_cells(archive.read(name)) > MOST_CELLS:
                raise too_many_cells()


def _excel_cells(xml: bytes) -> int:
    rows = columns = 0
    for cell in _FILLED_EXCEL_CELL.finditer(xml):
        column = reduce(lambda number, letter: 26 * number + letter - ord("@"), cell[1], 0)
        rows, columns = max(rows, int(cell[2])), max(columns, column)
    return rows * columns


def _opendocument_cells(xml: bytes) -> int:
    """Rows and cells may be repeated, and the empty ones at the ends cost nothing."""
    total = row = column = rows = columns = 0
    for tag in _OPENDOCUMENT_TAG.finditer(xml):
        repeats = int(found[1]) if (found := _REPEATS.search(tag[2])) else 1
        if tag[1] == b"table":
            total, row, rows, columns = total + rows * columns, 0, 0, 0
        elif tag[1] == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value" in tag[2]:
                rows, columns = row, max(columns, column)
    return total + rows * columns
