"""Lists of hotwords as people type them and as other programs save them.

Every format is read into a `Table`, whose columns the user may choose, and that gives the hotwords.
"""

from collections.abc import Mapping
from dataclasses import replace

from dictation.errors import DictationError
from dictation.hotwords.lists.guesses import Guesser
from dictation.hotwords.lists.other_tools import tool_table
from dictation.hotwords.lists.refusal import refuse_other_text
from dictation.hotwords.lists.structured import structured_table
from dictation.hotwords.lists.table import MOST_ROWS, Table, too_many_rows
from dictation.hotwords.lists.typed import typed_table
from dictation.hotwords.term import Hotword

LONGEST_TEXT = 20_000_000
_LONGEST_LINE = 2_000_000


def parse_hotwords(text: str) -> tuple[Hotword, ...]:
    """All of it or nothing: an error names the line."""
    return table_of_text(text).hotwords()


def table_of_text(text: str, suffix: str = "", answers: Mapping[str, str] = {}) -> Table:
    """`suffix` is that of the text's file, and `answers` are the user's to `guesses.WAYS`."""
    if len(text) > LONGEST_TEXT:
        raise DictationError(f"That is over {LONGEST_TEXT:,} characters.", "Use a shorter list.")
    # Joined files have byte-order marks inside, and those from DOS end in Ctrl+Z.
    text = text.replace("\ufeff", "").rstrip("\x1a")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    refuse_other_text(text, suffix)
    if table := structured_table(text, suffix):
        return table
    text = _without_blank_end(text)
    _check_lines(text)
    guesser = Guesser(answers)
    table = tool_table(text, suffix, guesser) or typed_table(text, guesser)
    return replace(table, guesses=tuple(guesser.guesses.values()))


def _without_blank_end(text: str) -> str:
    """A spreadsheet may save a million empty rows."""
    end = text.find("\n", len(text.rstrip(" \t\n,;")))
    return text if end < 0 else text[: end + 1]


def _check_lines(text: str) -> None:
    if text.count("\n") > MOST_ROWS:
        raise too_many_rows()
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > _LONGEST_LINE:
            raise DictationError(
                f"Line {number} has over {_LONGEST_LINE:,} characters.",
                "Put one term on each line.",
            )
