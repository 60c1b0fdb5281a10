"""Hotwords as CSV or as lines of text, which read back unchanged."""

import csv
import io
from collections.abc import Sequence
from contextlib import suppress

from dictation.errors import DictationError
from dictation.hotwords.lists import table_of_text
from dictation.hotwords.lists.table import OWN_COLUMNS, own_cells
from dictation.hotwords.term import Hotword


def as_csv(hotwords: Sequence[Hotword]) -> str:
    return _written([OWN_COLUMNS, *map(_cells, hotwords)], ",")


def as_lines(hotwords: Sequence[Hotword]) -> str:
    """With tabs, and with a header only if the terms would be unclear without one."""
    rows = list(map(_cells, hotwords))
    with suppress(DictationError):
        table = table_of_text(text := _written(rows, "\t"))
        if not table.guesses and table.hotwords() == tuple(hotwords):
            return text
    return _written([OWN_COLUMNS, *rows], "\t")


def _cells(hotword: Hotword) -> list[str]:
    return own_cells(hotword.term, hotword.strength, hotword.sounds_like, hotword.replacement or "")


def _written(rows: Sequence[Sequence[str]], delimiter: str) -> str:
    text = io.StringIO()
    plain = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    quoted = csv.writer(text, delimiter=delimiter, lineterminator="\n", quoting=csv.QUOTE_ALL)
    # Whoever reads it has to guess the delimiter, so the other ones are quoted too.
    others = set(",;\t") - {delimiter}
    for row in rows:
        (plain if others.isdisjoint("".join(row)) else quoted).writerow(row)
    return text.getvalue()
