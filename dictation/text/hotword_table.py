"""Hotwords as lines of text or CSV: a term, then its strength, how it sounds, and a replacement."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from dictation.errors import DictationError, reason
from dictation.hotword import Hotword, merge

_COLUMNS = ("term", "strength", "sounds like", "replacement")
_HEADINGS = {
    "term": r"(hot ?)?words?|terms?|phrases?|names?|keywords?|vocabulary",
    "strength": r"strength|boost|weight",
    "sounds like": r"sounds? ?like|pronunciation|spoken( form)?|heard as",
    "replacement": r"replacement|replace with|write as|snippet",
}
_MOST_TITLE_ROWS = 5
_LONGEST_LINE = 2_000_000
_NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_QUOTED = re.compile(r'(?<![^\n,;\t ])"(?:[^"]|"")*"')
_COMMENT = re.compile(r"#(\s|$)|sep=.?$")
# A spreadsheet runs a cell that starts with one of the first four, unless an apostrophe leads.
_NEEDS_ESCAPE = (*"=+-@'#", "sep=")
_BAR = re.compile(r"(?<!\|)\|(?!\|)")

_Row = tuple[int, list[str]]


def parse_hotwords(text: str) -> tuple[Hotword, ...]:
    """All of it or nothing: an error names the line."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    delimiter = _delimiter(text)
    rows = _rows(text, delimiter)
    top = list(islice(rows, _MOST_TITLE_ROWS + 1))
    columns: Sequence[str | None] = _COLUMNS
    for index, (_, cells) in enumerate(top):
        if (named := _header(cells)) and (index == 0 or len(cells) > 1):
            columns, top = named if len(cells) > 1 else _COLUMNS, top[index + 1 :]
            break
    if columns is _COLUMNS and len(top) == 1 and _is_word_list(top[0][1]):
        top = [(top[0][0], [cell]) for cell in top[0][1] if cell]
    return merge(_hotword(row, columns, delimiter) for row in chain(top, rows))


def format_hotwords(hotwords: Sequence[Hotword], *, as_csv: bool) -> str:
    """Text that `parse_hotwords` reads back unchanged. Plain text has tabs, and seldom a header."""
    rows = list(map(_cells, hotwords))
    delimiter = "," if as_csv else "\t"
    if as_csv or any(_header(cells[:1]) for cells in rows[: _MOST_TITLE_ROWS + 1]):
        rows.insert(0, list(_COLUMNS))
    return "".join(delimiter.join(map(_quote, cells)) + "\n" for cells in rows)


def _delimiter(text: str) -> str:
    """The one that most lines have. A title or a decimal comma may hold another."""
    lines = [line.strip() for line in _QUOTED.sub("x", text[:200_000]).split("\n")]
    lines = [line for line in lines if not _COMMENT.match(line)]
    return max("\t;,", key=lambda mark: sum(mark in line for line in lines))


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    reader = csv.reader(
        map(_checked, io.StringIO(text)), delimiter=delimiter, skipinitialspace=True
    )
    number = 1
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not _COMMENT.match(cells[0]):
                if "\n" in raw[0]:
                    raise csv.Error("a quotation mark is not closed")
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise DictationError(
            f"Line {number} cannot be read ({reason(error)}).", "Put one term on each line."
        ) from error


def _checked(line: str) -> str:
    if len(line) > _LONGEST_LINE:
        raise csv.Error(f"it has over {_LONGEST_LINE:,} characters")
    return line


def _header(cells: Sequence[str]) -> list[str | None] | None:
    """The meaning of each column, if these are headings. Columns of other things are ignored."""
    names = (re.sub(r"[-_\s]+", " ", cell.lower()).strip(" :") for cell in cells)
    columns = [next((c for c in _COLUMNS if re.fullmatch(_HEADINGS[c], n)), None) for n in names]
    known = [column for column in columns if column]
    return columns if known.count("term") == 1 and len(known) >= min(2, len(cells)) else None


def _is_word_list(cells: Sequence[str]) -> bool:
    """Two cells such as "kubectl, cube control" may be two terms or one, so they are not."""
    if len(cells) < 2 or not cells[1] or _NUMBER.fullmatch(cells[1]):
        return False
    return len(cells) > 2 or (" " in cells[0]) == (" " in cells[1])


def _hotword(row: _Row, columns: Sequence[str | None], delimiter: str) -> Hotword:
    number, cells = row
    named = dict(zip(columns, cells, strict=False))
    term, strength = _unescape(named.get("term", "")), named.get("strength", "")
    sounds = named.get("sounds like", "")
    if strength and not _NUMBER.fullmatch(strength):
        raise DictationError(
            f"Line {number} has “{strength[:40]}” where the strength belongs.",
            "If it is another term, give it its own line. If it is how the term sounds, write "
            f"“{term[:40]}{delimiter}1{delimiter}{strength[:40]}”.",
        )
    if delimiter == "," and columns is _COLUMNS and strength[-1:].isdigit() and sounds.isdigit():
        raise DictationError(
            f"Line {number} has “{strength},{sounds}”, which may be one number or two columns.",
            f"For a strength, write {strength}.{sounds}.",
        )
    if len(cells) > len(columns):
        raise DictationError(
            f"Line {number} has more than {len(columns)} columns.",
            "Separate ways to sound with |, and put quotation marks around text with commas.",
        )
    try:
        return Hotword(
            term,
            float(strength.replace(",", ".").replace("−", "-") or 1),
            tuple(
                form.replace("||", "|") for form in _BAR.split(_unescape(sounds)) if form.strip()
            ),
            _unescape(named.get("replacement", "")),
        )
    except DictationError as error:
        raise DictationError(f"Line {number}: {error.cause}", error.remedy) from error


def _cells(hotword: Hotword) -> list[str]:
    cells = [
        _escape(hotword.term),
        f"{hotword.strength:g}",
        _escape(_join_forms(hotword.sounds_like)),
        _escape(hotword.replacement or ""),
    ]
    while not cells[-1] or cells[1:] == ["1"]:
        cells.pop()
    return cells


def _join_forms(forms: Iterable[str]) -> str:
    return " | ".join(form.replace("|", "||") for form in forms)


def _escape(cell: str) -> str:
    return f"'{cell}" if cell.startswith(_NEEDS_ESCAPE) else cell


def _unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_NEEDS_ESCAPE) else cell


def _quote(cell: str) -> str:
    # Every delimiter is quoted, not only the one in use: the reader has to guess which that is.
    return '"' + cell.replace('"', '""') + '"' if re.search(r'[",;\t\n]', cell) else cell
