"""Splits text into rows of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from dictation.errors import DictationError, reason
from dictation.hotwords.lists.table import (
    MOST_CELLS,
    MOST_ROWS,
    Row,
    too_many_cells,
    too_many_rows,
    visible,
)

QUOTED = re.compile(r'(?<![^\n,;\t ])"(?:[^"]++|"")*+"')
OTHER_COMMAS = re.compile("[，、；،]")

_COMMENT = re.compile(r"#+(\s|$)|sep=.?$|```\w*$")
# What follows these commas is no term or strength: 1,3-butadiene; 10,000 Maniacs; Acme, Inc.
_COMMA_IN_TERM = re.compile(
    r"(?<=\d),(?=\d{3}\b)|(?<=\b[\dNOS]),(?=(?:[\dNOS]{1,2}['′]?,){0,9}[\dNOS]{1,2}['′]?-\w)"
    r"|,(?= (?:Inc|Ltd|LL[CP]|Co|Corp|PLC|GmbH|Jr|Sr|Ph\.?D|(?:[A-Z]\.){2,3})\.? *(?:[,;\t]|$))",
    re.MULTILINE,
)


def delimiter_of(text: str) -> str:
    """The one that most lines have. A title or a decimal comma may hold another."""
    lines = [line.strip() for line in QUOTED.sub("x", text[:200_000]).split("\n")]
    lines = [line for line in lines if not _COMMENT.match(line)]
    return max("\t;,", key=lambda mark: sum(mark in line for line in lines))


def csv_rows(text: str, delimiter: str) -> Iterator[Row]:
    # CSV would drop the quotation marks of: "Weird Al" Yankovic
    cell = re.compile(rf"(?<![^\n{delimiter}]) *+{QUOTED.pattern}([^\n{delimiter}]*+)")
    text = cell.sub(_quoted_whole, text) if '"' in text else text
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if cells and "\n" in cells[0] and not _COMMENT.match(cells[0].strip()):
                raise csv.Error("a quotation mark is not closed")
            yield Row(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        raise DictationError(
            f"Line {number} cannot be read ({reason(error)}).", "Put one term on each line."
        ) from error


def typed_rows(text: str, delimiter: str) -> Iterator[Row]:
    """Like `csv_rows`, but a person does not quote a term for a comma that belongs to it."""
    for number, cells in csv_rows(_COMMA_IN_TERM.sub("\0", text), delimiter):
        yield Row(number, [cell.replace("\0", ",") for cell in cells])


def split_terms(line: str) -> list[str]:
    """Terms that were typed with commas between them."""
    rows = typed_rows(OTHER_COMMAS.sub(",", line), ",")
    return [cell.strip() for row in rows for cell in row.cells if cell.strip()]


def filled(rows: Iterable[Row]) -> list[Row]:
    """Without blank rows and comments."""
    kept: list[Row] = []
    count = 0
    for number, cells in rows:
        if visible("".join(cells)) and not _COMMENT.match(cells[0].strip()):
            if (count := count + len(cells)) > MOST_CELLS:
                raise too_many_cells()
            kept.append(Row(number, [cell.strip() for cell in cells]))
        if len(kept) > MOST_ROWS:
            raise too_many_rows()
    return kept


def _quoted_whole(cell: re.Match[str]) -> str:
    return '"' + cell[0].strip().replace('"', '""') + '"' if cell[1].strip() else cell[0]
