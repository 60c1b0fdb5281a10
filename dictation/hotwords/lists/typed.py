"""Lists that people type, and tables saved as CSV."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dictation.hotwords.lists.cells import (
    OTHER_COMMAS,
    QUOTED,
    csv_rows,
    delimiter_of,
    filled,
    typed_rows,
)
from dictation.hotwords.lists.guesses import Guesser
from dictation.hotwords.lists.headers import is_heading, table_with_header
from dictation.hotwords.lists.table import (
    MOST_ROWS,
    NUMBER,
    Entry,
    Row,
    Table,
    left_out,
    number_in,
    table_of_entries,
    too_many_rows,
)
from dictation.hotwords.term import HIGHEST_STRENGTH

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
_PAIR = re.compile(
    r'(?P<term>[^,;\t"]{1,80}?)(?P<strength>[,;\t] ?[-+]?[\d.]{1,5})?'
    r"(?:(?P<arrow> {0,40}(?:--?>|=>|→))|(?P<comment>[ \t]{1,80}(?:#|//)(?= )|(?:\t|  )#)"
    r"|(?::| {1,40}[-–—=]|—)(?= )| (?P<bracket>\())"
    r" *+(?P<rest>\S.*)(?(bracket)\))"
)


def typed_table(text: str, guesser: Guesser) -> Table:
    if _MARKDOWN_RULE.search(text):
        return _markdown_table(text, guesser)
    # Under a header every cell is as it was meant, and may begin with what looks like a bullet.
    if table := table_with_header(filled(csv_rows(text, delimiter_of(text))), guesser):
        return table
    text = _without_markup(_without_title_above_items(text, guesser))
    delimiter, lines = delimiter_of(text), text.split("\n")
    rows = _with_pairs(filled(typed_rows(text, delimiter)), lines, guesser)
    return table_of_rows(list(rows), delimiter, guesser, lines)


def table_of_rows(
    rows: list[Row], delimiter: str, guesser: Guesser, lines: Sequence[str] = ()
) -> Table:
    """`rows` are `filled` ones. `lines` are their text, unless they are a spreadsheet's."""
    if table := table_with_header(rows, guesser):
        return table
    rows = _from_first_filled_column(_without_headings(rows, guesser))
    rows = _with_commas_settled(rows, delimiter, lines, guesser)
    if len(rows) > MOST_ROWS:
        raise too_many_rows()
    return _weighted_table(rows, guesser) or Table(rows, delimiter=delimiter)


def _markdown_table(text: str, guesser: Guesser) -> Table:
    lines = enumerate(_EMPHASIS.sub(r"\g<words>", text).split("\n"), 1)
    rows, others = [], []
    for number, (line,) in filled(Row(number, [line]) for number, line in lines):
        if "|" not in line:
            others.append(number)
        elif not _MARKDOWN_RULE.match(line):
            rows.append(Row(number, line.removeprefix("|").removesuffix("|").split("|")))
    table = table_of_rows(filled(rows), "|", guesser)
    return replace(table, notices=left_out("Lines outside the table", others) + table.notices)


def _without_title_above_items(text: str, guesser: Guesser) -> str:
    """A title is a first line that alone has no bullet or number."""
    title, *items = _CONTENT_LINE.findall(text) or [""]
    if len(items) < 2 or _ITEM.match(title) or not all(map(_ITEM.match, items)):
        return text
    lines = text.split("\n")
    index = lines.index(title)
    if guesser.ask("heading", "heading", index + 1, title) == "heading":
        lines[index] = ""
    return "\n".join(lines)


def _without_markup(text: str) -> str:
    """Takes off bullets, numbering and Markdown's emphasis, except within quotation marks."""
    lines = _CONTENT_LINE.findall(text)
    # A lone number belongs to its term: 1. FC Köln.
    is_numbered = 2 * sum(1 for line in lines if _ITEM.match(line)) > len(lines) > 1
    marker = _ITEM.pattern if is_numbered else rf"[ \t]*+(?:{_BULLET})"
    markup = re.compile(f"({QUOTED.pattern})|^{marker}|{_EMPHASIS.pattern}", re.MULTILINE)
    return markup.sub(lambda found: found[1] or found["words"] or "", text)


def _with_pairs(rows: Sequence[Row], lines: Sequence[str], guesser: Guesser) -> Iterator[Row]:
    """Lines that have a replacement or a remark after their term."""
    matches = [_PAIR.fullmatch(lines[row.number - 1].strip()) for row in rows]
    pairs = [found if found and not NUMBER.fullmatch(found["rest"]) else None for found in matches]
    are_usual = 2 * sum(map(bool, pairs)) >= max(len(rows), 4)
    for row, pair in zip(rows, pairs, strict=True):
        if pair is None or not (are_usual or _stands_out(pair)):
            yield row
            continue
        question, likely = ("arrows", "replacement") if pair["arrow"] else ("remarks", "ignored")
        term, rest = pair["term"].strip(), pair["rest"]
        strength = (pair["strength"] or "")[1:].strip()
        ways = {
            "replacement": [term, strength, "", rest],
            "sound": [term, strength, rest],
            "ignored": [term, strength],
            "text": [pair[0]],
        }
        yield Row(row.number, ways[guesser.ask(question, likely, row.number, rest)])


def _stands_out(pair: re.Match[str]) -> bool:
    """Whether it is a pair even among plain terms, as `a->b` and `Mission: Impossible` are not."""
    if pair["arrow"]:
        return " " in pair[0] or "→" in pair["arrow"]
    return bool(pair["comment"]) or pair["rest"][0].islower()


def _without_headings(rows: list[Row], guesser: Guesser) -> list[Row]:
    """A lone heading such as "Terms" at the top, and lines such as "People:" anywhere."""
    first = list(filter(None, rows[0].cells)) if rows else []
    if len(first) == 1 and not first[0].endswith(":") and is_heading(rows[0], guesser):
        rows = rows[1:]
    elif len(first) == 1 and "heading" not in guesser.guesses:
        rows = _without_title_above_columns(rows, guesser)
    return [
        Row(number, cells)
        for number, cells in rows
        if any(cells[1:])
        or not cells[0].endswith(":")
        or guesser.ask("sections", "heading", number, cells[0]) == "terms"
    ]


def _without_title_above_columns(rows: list[Row], guesser: Guesser) -> list[Row]:
    """It stands alone on its lines, with a blank one between it and the table."""
    count = next((index for index, row in enumerate(rows) if any(row.cells[1:])), 0)
    is_apart = 0 < count < 4 and rows[count].number > rows[count - 1].number + 1
    if is_apart and all(any(row.cells[1:]) for row in rows[count:]):
        is_title = guesser.ask("heading", "terms", rows[0].number, rows[0].cells[0]) == "heading"
        return rows[count:] if is_title else rows
    return rows


def _from_first_filled_column(rows: list[Row]) -> list[Row]:
    empty = min((next(i for i, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [Row(number, cells[empty:]) for number, cells in rows] if empty else rows


def _with_commas_settled(
    rows: Sequence[Row], delimiter: str, lines: Sequence[str], guesser: Guesser
) -> list[Row]:
    """A row with a strength, or an empty place for one, has columns. Any other is in doubt."""

    def line_of(row: Row) -> str:
        return lines[row.number - 1].strip() if lines else ", ".join(filter(None, row.cells))

    unclear = {row.number: row for row in rows if _lacks_strength(row, line_of(row))}
    likely = _likely_commas(list(unclear.values()), rows, delimiter, lines)
    settled = []
    for row in rows:
        line, way = line_of(row), "columns"
        if row.number in unclear:
            way = guesser.ask("commas", likely, row.number, line)
        elif delimiter == "," and _may_end_in_number(row, line):
            way = guesser.ask("numbers", "strength", row.number, line[len(row.cells[0]) :])
        if way == "terms":
            parts = (part.strip() for cell in row.cells for part in OTHER_COMMAS.split(cell))
            settled += [Row(row.number, [part]) for part in parts if part]
        else:
            settled.append(Row(row.number, [line]) if way == "text" else row)
    return settled


def _lacks_strength(row: Row, line: str) -> bool:
    first, second, *_ = *row.cells, ""
    if not any(row.cells[1:]):
        return bool(OTHER_COMMAS.search(first)) and not line.startswith('"')
    return bool(second) and not NUMBER.fullmatch(second)


def _may_end_in_number(row: Row, line: str) -> bool:
    """As `Windows 3,1` and `Apollo, 13` do."""
    if len(row.cells) != 2 or not row.cells[1].isdecimal():
        return False
    return number_in(row.cells[1]) > HIGHEST_STRENGTH or bool(re.search(r"\d,\d+$", line[-9:]))


def _likely_commas(
    unclear: Sequence[Row], rows: Sequence[Row], delimiter: str, lines: Sequence[str]
) -> str:
    """As columns these rows are refused, which is right where they may have been meant so."""
    lengths = {len(row.cells) for row in unclear}
    if lengths <= {1}:  # only commas that never separate columns
        return "terms"
    if len(rows) == 1:
        cells = list(filter(None, rows[0].cells))
        may_be_sound = len(cells) == 2 and cells[1].islower() and " " in cells[1]
        return "columns" if may_be_sound else "terms"
    # A spreadsheet saves rows of one length, with no spaces.
    is_even = len({len(row.cells) for row in rows}) == 1
    if delimiter not in ",;" or (is_even and not any(f"{delimiter} " in each for each in lines)):
        return "columns"
    if max(lengths) > 2:
        return "terms"
    return "columns" if any(row.cells[-1].islower() for row in unclear) else "text"


def _weighted_table(rows: Sequence[Row], guesser: Guesser) -> Table | None:
    """Speech services take "term:2". John 3:5 and 16:9 are not that."""
    if any(any(row.cells[1:]) for row in rows) or not any(":" in row.cells[0] for row in rows):
        return None
    entries, weighted = [], []
    for number, (cell, *_) in rows:
        found = _WEIGHTED.fullmatch(cell)
        if found and (not found[2] or found[1][-1].isalpha()):
            entries.append(Entry(number, found[1] + found[2], number_in(found[3])))
            weighted.append((number, f":{found[3]}"))
        else:
            entries.append(Entry(number, cell))
    are_usual = 2 * len(weighted) > len(rows)
    if are_usual or (weighted and guesser.ask("numbers", "strength", *weighted[0]) == "strength"):
        return table_of_entries(entries)
    return None
