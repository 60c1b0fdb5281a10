"""Lists that people type, and tables saved as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from dictation.errors import DictationError, reason
from dictation.hotwords.lists.headers import columns_named, table_with_header
from dictation.hotwords.lists.table import (
    MOST_CELLS,
    MOST_ROWS,
    NUMBER,
    Column,
    Entry,
    Row,
    Table,
    number_in,
    table_of_entries,
    too_many_cells,
    too_many_rows,
    visible,
)

_QUOTED = re.compile(r'(?<![^\n,;\t ])"(?:[^"]++|"")*+"')
_COMMENT = re.compile(r"#+(\s|$)|sep=.?$|```\w*$")
# Word's bullets come as U+F0B7 and its like, from the Symbol font.
_BULLET = (
    r"(?:[-*+–—·]|o(?=\t))[ \t\xa0]+(?:\[[ xX]\] )?(?=\S)|[•‣⁃◦▪▫■●○►➢✓\uf0a7\uf0b7][ \t\xa0]*"
)
_NUMBERING = r"(?:\d{1,6}[.)]|\(\d{1,6}\)|[a-z][.)])[ \t\xa0]+(?=[^\s,;])"
_ITEM = re.compile(rf"[ \t]*+(?:{_BULLET}|{_NUMBERING})")
# Not blank, a comment, or a heading that ends in a colon.
_CONTENT_LINE = re.compile(r"^[ \t]*+[^#\s].*+(?<!:)", re.MULTILINE)
_EMPHASIS = re.compile(r"(?P<mark>\*\*|`)(?P<words>[^*`\n]{1,200})(?P=mark)")
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)(?=.*-)[-:| ]++$", re.MULTILINE)

_WEIGHTED = re.compile(r"(.{1,200}?)(?<![\d:])(\d*) ?: ?([-+]?(?:10|\d)(?:\.\d+)?)")
_DEFINED = re.compile(r"([^,;\t]{1,80}?)(?::| +[-–—=]|—) +(\S.*)")
_REPLACED = re.compile(r"([^,;\t]{1,80}?) *(?:->|=>|→) *(\S.*)")


def typed_table(text: str) -> Table:
    if _MARKDOWN_RULE.search(text):
        return table_of_rows(_markdown_rows(text), "|")
    delimiter = _delimiter(text)
    # Under a header every cell is as it was meant, and may begin with what looks like a bullet.
    if table := table_with_header(_filled(_rows(text, delimiter))):
        return table
    text, notices = _without_title_above_items(text)
    text = _without_markup(text)
    delimiter = _delimiter(text)
    table = _table_of_pairs(text) or table_of_rows(
        _rows(text, delimiter), delimiter, has_spaces=f"{delimiter} " in text
    )
    return replace(table, notices=(*notices, *table.notices))


def table_of_rows(cells: Iterable[Row], delimiter: str, *, has_spaces: bool = False) -> Table:
    """`has_spaces` says that a space follows the delimiter, as when a person types it."""
    rows = _filled(cells)
    if table := table_with_header(rows):
        return table
    rows = _from_first_filled_column(_without_titles(rows))
    if _is_one_line_of_terms(rows) or _is_wrapped_terms(rows, delimiter, has_spaces):
        if sum(len(row.cells) for row in rows) > MOST_ROWS:
            raise too_many_rows()
        is_plain = all(not row.cells[-1] for row in rows[:-1])
        notices = () if is_plain else (f"Each “{delimiter}” is taken to separate two terms.",)
        rows = [Row(number, [cell]) for number, cells in rows for cell in cells if cell]
        return replace(_weighted_table(rows) or Table(rows, (Column.TERM,)), notices=notices)
    return _weighted_table(rows) or Table(rows, delimiter=delimiter)


def _delimiter(text: str) -> str:
    """The one that most lines have. A title or a decimal comma may hold another."""
    lines = [line.strip() for line in _QUOTED.sub("x", text[:200_000]).split("\n")]
    lines = [line for line in lines if not _COMMENT.match(line)]
    return max("\t;,", key=lambda mark: sum(mark in line for line in lines))


def _rows(text: str, delimiter: str) -> Iterator[Row]:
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


def _markdown_rows(text: str) -> Iterator[Row]:
    for number, line in enumerate(io.StringIO(_EMPHASIS.sub(r"\g<words>", text)), 1):
        if "|" in line and not _MARKDOWN_RULE.match(line):
            yield Row(number, line.strip().removeprefix("|").removesuffix("|").split("|"))


def _filled(rows: Iterable[Row]) -> list[Row]:
    """Without blank rows and comments."""
    filled: list[Row] = []
    count = 0
    for number, cells in rows:
        if visible("".join(cells)) and not _COMMENT.match(cells[0].strip()):
            if (count := count + len(cells)) > MOST_CELLS:
                raise too_many_cells()
            filled.append(Row(number, [cell.strip() for cell in cells]))
        if len(filled) > MOST_ROWS:
            raise too_many_rows()
    return filled


def _without_title_above_items(text: str) -> tuple[str, tuple[str, ...]]:
    """And a notice, if the first line alone has no bullet or number."""
    title, *items = _CONTENT_LINE.findall(text) or [""]
    if len(items) < 2 or _ITEM.match(title) or not all(map(_ITEM.match, items)):
        return text, ()
    return text.replace(title, "", 1), (f"“{title.strip()[:60]}” is taken as a title.",)


def _without_markup(text: str) -> str:
    """Takes off bullets, numbering and Markdown's emphasis, except within quotation marks."""
    lines = _CONTENT_LINE.findall(text)
    # A lone number belongs to its term: 1. FC Köln.
    is_numbered = 2 * sum(1 for line in lines if _ITEM.match(line)) > len(lines) > 1
    marker = _ITEM.pattern if is_numbered else rf"[ \t]*+(?:{_BULLET})"
    markup = re.compile(f"({_QUOTED.pattern})|^{marker}|{_EMPHASIS.pattern}", re.MULTILINE)
    return markup.sub(lambda found: found[1] or found["words"] or "", text)


def _table_of_pairs(text: str) -> Table | None:
    """A glossary, or a list of replacements, if most of the lines are."""
    lines = _filled(Row(number, [line]) for number, line in enumerate(io.StringIO(text), 1))
    lines = _without_titles(lines)
    for pattern, second, notice in (
        (_REPLACED, Column.REPLACEMENT, "What follows each arrow is taken as a replacement."),
        (_DEFINED, None, "What follows each term is taken as its definition, and ignored."),
    ):
        matches = [pattern.fullmatch(line) for _, (line,) in lines]
        pairs = sum(1 for found in matches if found and not NUMBER.fullmatch(found[2]))
        if pairs > 1 and 2 * pairs >= len(lines):
            rows = [
                Row(line.number, found.groups() if found else line.cells)
                for line, found in zip(lines, matches, strict=True)
            ]
            return table_with_header(rows) or Table(rows, (Column.TERM, second), notices=(notice,))
    return None


def _without_titles(rows: Sequence[Row]) -> list[Row]:
    """A lone heading such as "Terms" at the top, and lines such as "People:" anywhere."""
    if rows and columns_named([" ".join(rows[0].cells)]):
        rows = rows[1:]
    return [row for row in rows if any(row.cells[1:]) or not row.cells[0].endswith(":")]


def _from_first_filled_column(rows: list[Row]) -> list[Row]:
    empty = min((next(i for i, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [Row(number, cells[empty:]) for number, cells in rows] if empty else rows


def _is_one_line_of_terms(rows: Sequence[Row]) -> bool:
    """Two cells such as "kubectl, cube control" may be two terms or one, so they are not."""
    if len(rows) != 1 or not _lacks_strength(rows[0]):
        return False
    cells = list(filter(None, rows[0].cells))
    return len(cells) > 2 or (" " in cells[0]) == (" " in cells[-1])


def _is_wrapped_terms(rows: Sequence[Row], delimiter: str, has_spaces: bool) -> bool:
    """A spreadsheet saves rows of one length, with no spaces. Those are columns."""
    lengths = {len(row.cells) for row in rows}
    is_typed = delimiter in ",;" and (has_spaces or len(lengths) > 1)
    several = [row for row in rows if any(row.cells[1:])]
    return (
        is_typed
        and len(rows) > 1
        and any(len(row.cells) > 2 for row in several)
        and all(map(_lacks_strength, several))
    )


def _lacks_strength(row: Row) -> bool:
    """Whether its second cell is neither a strength nor left empty for one."""
    return len(row.cells) > 1 and bool(row.cells[1]) and not NUMBER.fullmatch(row.cells[1])


def _weighted_table(rows: Sequence[Row]) -> Table | None:
    """Speech services take "term:2". John 3:5 and 16:9 are not that."""
    if any(any(row.cells[1:]) for row in rows) or not any(":" in row.cells[0] for row in rows):
        return None
    entries = []
    for number, (cell, *_) in rows:
        found = _WEIGHTED.fullmatch(cell)
        if found and (not found[2] or found[1][-1].isalpha()):
            entries.append(Entry(number, found[1] + found[2], number_in(found[3])))
        else:
            entries.append(Entry(number, cell))
    weighted = [
        entry for entry, row in zip(entries, rows, strict=True) if entry.term != row.cells[0]
    ]
    if not weighted:
        return None
    table = table_of_entries(entries)
    if 2 * len(weighted) > len(rows):
        return table
    notice = f"The number after “{weighted[0].term}:” is taken as its strength."
    return replace(table, notices=(notice, *table.notices))
