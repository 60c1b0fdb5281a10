"""Rows of cells with a meaning for each column, and the hotwords that they give."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from dictation.errors import DictationError
from dictation.hotwords.lists.guesses import Guess
from dictation.hotwords.term import HIGHEST_STRENGTH, MOST_TERMS, Hotword, merge

# Room for blank lines, duplicates and replacements of several lines.
MOST_ROWS = 3 * MOST_TERMS
MOST_CELLS = 3_000_000
_MOST_CONFLICTS_TOLD = 5

NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
# A spreadsheet runs a cell that starts with one of the first four, unless an apostrophe leads.
_NEEDS_ESCAPE = (*"=+-@'#", "sep=")
_BAR = re.compile(r"(?<!\|)\|(?!\|)")
# The two joiners are part of the spelling in Persian and Indic scripts, but not after Latin.
_INVISIBLE = re.compile(
    "[\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]|(?<![\u0600-\U0010ffff])[\u200c\u200d]"
)


class Column(StrEnum):
    TERM = "term"
    STRENGTH = "strength"
    SOUNDS_LIKE = "sounds like"
    REPLACEMENT = "replacement"
    FIRST_NAME = "first name"
    LAST_NAME = "last name"


Columns = tuple[Column | None, ...]
"""None is a column that is ignored."""

OWN_COLUMNS = (Column.TERM, Column.STRENGTH, Column.SOUNDS_LIKE, Column.REPLACEMENT)
TERM_PARTS = (Column.FIRST_NAME, Column.TERM, Column.LAST_NAME)


class Row(NamedTuple):
    number: int
    cells: Sequence[str]


@dataclass(frozen=True)
class Table:
    rows: Sequence[Row]
    columns: Columns = OWN_COLUMNS
    headings: Sequence[str] = ()
    notices: tuple[str, ...] = ()
    """What was left out or changed in reading it."""
    guesses: tuple[Guess, ...] = ()
    row_name: str = "Line"
    delimiter: str = ""
    """Set only where the columns are assumed, since no header names them."""

    def hotwords(self, on_notice: Callable[[str], object] = lambda _: None) -> tuple[Hotword, ...]:
        """All of them or none: an error names the row. `on_notice` is told what is left out."""
        if not set(self.columns) & set(TERM_PARTS):
            raise DictationError("No column holds the terms.", "Choose one.")
        found = list(map(self._hotword, self.rows))
        termless = [row.number for row, each in zip(self.rows, found, strict=True) if not each]
        conflicts: list[str] = []
        merged = merge(filter(None, found), conflicts.append)
        if len(conflicts) > _MOST_CONFLICTS_TOLD:
            more = len(conflicts) - _MOST_CONFLICTS_TOLD
            conflicts[_MOST_CONFLICTS_TOLD:] = [f"So it is with {more:,} more."]
        for notice in (*self.notices, *left_out("Lines with no term", termless), *conflicts):
            on_notice(notice)
        return merged

    def examples(self) -> list[str]:
        """The first thing that each column holds."""
        found: dict[int, str] = {}
        for row in self.rows:
            found |= {i: cell for i, cell in enumerate(row.cells) if cell and i not in found}
        return [found.get(index, "") for index in range(max(found, default=-1) + 1)]

    def with_columns(self, chosen: Columns) -> "Table":
        """As the user says, so nothing about them is in doubt. Further columns are ignored."""
        rows = [Row(number, cells[: len(chosen)]) for number, cells in self.rows]
        return replace(self, rows=rows, columns=chosen, delimiter="")

    def _hotword(self, row: Row) -> Hotword | None:
        def cells(kind: Column) -> Iterator[str]:
            pairs = zip(self.columns, row.cells, strict=False)
            return (cell for column, cell in pairs if column is kind and cell)

        where = f"{self.row_name} {row.number}"
        term = " ".join(_unescape(visible(cell)) for part in TERM_PARTS for cell in cells(part))
        strength = unicodedata.normalize("NFKC", visible(next(cells(Column.STRENGTH), "")))
        sounds = [form for cell in cells(Column.SOUNDS_LIKE) for form in _spoken_forms(cell)]
        replacement = _unescape(next(cells(Column.REPLACEMENT), ""))
        self._check(row, where, term, strength)
        if not (term or strength or sounds or replacement):
            return None
        if not term:
            raise DictationError(f"{where} has no term.", "Add one, or remove the rest.")
        try:
            return Hotword(term, number_in(strength or "1"), tuple(sounds), replacement)
        except DictationError as error:
            raise DictationError(f"{where}: {error.cause}", error.remedy) from error

    def _check(self, row: Row, where: str, term: str, strength: str) -> None:
        if strength and not NUMBER.fullmatch(strength) and not self.delimiter:
            raise DictationError(
                f"{where} has “{strength[:40]}” as a strength.", "Use a number, or leave it empty."
            )
        if strength and not NUMBER.fullmatch(strength):
            mark = self.delimiter if self.delimiter in ("\t", ";") else ","
            raise DictationError(
                f"{where} has “{strength[:40]}” where the strength belongs.",
                "If it is another term, give it its own line. If it is how the term sounds, write "
                f"“{term[:40]}{mark}1{mark}{strength[:40]}”. Or name the columns in a header.",
            )
        after = row.cells[2] if len(row.cells) > 2 else ""
        if self.delimiter == "," and strength[-1:].isdigit() and after.isdigit():
            raise DictationError(
                f"{where} has “{strength},{after}”, which may be one number or two columns.",
                f"For a strength, write {strength}.{after}.",
            )
        if any(row.cells[len(self.columns) :]):
            raise DictationError(
                f"{where} has more than {len(self.columns)} columns.",
                "Separate ways to sound with |, and put quotation marks around text with commas.",
            )


class Entry(NamedTuple):
    """What one place in another program's list says."""

    number: int
    term: str
    strength: float = 1.0
    sounds_like: Sequence[str] = ()
    replacement: str = ""


def table_of_entries(entries: Iterable[Entry], row_name: str = "Line") -> Table:
    """Other programs allow what a hotword cannot be. That is left out or limited, with a notice."""
    rows, unspeakable, too_strong = [], [], []
    for number, term, strength, sounds, replacement in entries:
        forms = [form for form in sounds if _is_speakable(form) and form.lower() != term.lower()]
        if forms and term and not _is_speakable(term):  # a sign, and the word for it
            term, forms, replacement = forms[0], forms[1:], term
        if not _is_speakable(term):
            unspeakable.append(number)
            continue
        if abs(strength) > HIGHEST_STRENGTH:
            too_strong.append(number)
            strength = max(-HIGHEST_STRENGTH, min(strength, HIGHEST_STRENGTH))
        rows.append(Row(number, own_cells(term, strength, forms, replacement)))
        if len(rows) > MOST_ROWS:
            raise too_many_rows()
    notices = left_out("Terms with no letter or digit", unspeakable, row_name)
    notices += _remark(f"Strengths are limited to ±{HIGHEST_STRENGTH:g}", too_strong, row_name)
    return Table(rows, notices=notices, row_name=row_name)


def left_out(what: str, numbers: Sequence[int], row_name: str = "Line") -> tuple[str, ...]:
    """A notice, if there are any such rows."""
    return _remark(f"{what} are left out", numbers, row_name)


def _remark(text: str, numbers: Sequence[int], row_name: str) -> tuple[str, ...]:
    if not numbers:
        return ()
    return (f"{text} ({len(numbers):,}, the first at {row_name.lower()} {numbers[0]}).",)


def own_cells(term: str, strength: float, sounds: Iterable[str], replacement: str) -> list[str]:
    """A row under OWN_COLUMNS, without the cells at its end that say nothing."""
    forms = " | ".join(form.replace("|", "||") for form in sounds)
    cells = [_escape(term), f"{strength:g}", _escape(forms), _escape(replacement)]
    while not cells[-1] or cells[1:] == ["1"]:
        cells.pop()
    return cells


def number_in(cell: str) -> float:
    return float(cell.replace(",", ".").replace("−", "-"))


def visible(cell: str) -> str:
    return _INVISIBLE.sub("", cell).strip()


def too_many_rows() -> DictationError:
    return DictationError(
        f"The list has over {MOST_ROWS:,} lines, and there can be {MOST_TERMS:,} hotwords.",
        "Keep the ones that you say: a shorter list also works better.",
    )


def too_many_cells() -> DictationError:
    return DictationError(
        f"The table has over {MOST_CELLS:,} cells.", "Copy the terms into a file of their own."
    )


def _is_speakable(text: str) -> bool:
    return any(map(str.isalnum, text))


def _spoken_forms(cell: str) -> list[str]:
    forms = _BAR.split(_unescape(visible(cell)))
    return [form.replace("||", "|") for form in forms if form.strip()]


def _escape(cell: str) -> str:
    return f"'{cell}" if cell.startswith(_NEEDS_ESCAPE) else cell


def _unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_NEEDS_ESCAPE) else cell
