"""Files that the user brings in or takes away."""

import re
from collections.abc import Sequence
from pathlib import Path

from dictation.errors import DictationError, reason
from dictation.hotword import Hotword
from dictation.size_limits import TooLargeError, read_at_most
from dictation.storage.files import write_atomically
from dictation.text.hotword_table import format_hotwords, parse_hotwords

LARGEST_FILE = 20_000_000

# No Western word has so many accents in a row, so this is Cyrillic, Greek or the like.
_OTHER_SCRIPT = re.compile(rb"[\xc0-\xff]{4}")


def read_text(path: Path) -> str:
    try:
        data = read_at_most(path, LARGEST_FILE)
    except OSError as error:
        raise DictationError(
            f"Cannot read {path} ({reason(error)}).", "Check its name, and that you may read it."
        ) from error
    except TooLargeError as error:
        raise DictationError(f"Cannot use {path}: {error}.", "Use a shorter file.") from error
    from bs4 import UnicodeDammit  # late: most runs read no such file

    # A fixed order after the byte-order mark: guessing by statistics misreads short lists.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup
    if text is None or "\0" in text:
        raise DictationError(f"{path} is not plain text.", "Save it as text or CSV, in UTF-8.")
    if not (decoded.original_encoding or "").startswith("utf") and _OTHER_SCRIPT.search(data):
        raise DictationError(f"{path} does not say how it is encoded.", "Save it in UTF-8.")
    return text


def import_hotwords(path: Path) -> tuple[Hotword, ...]:
    text = read_text(path)
    try:
        return parse_hotwords(text)
    except DictationError as error:
        raise DictationError(f"{path}: {error.cause}", error.remedy) from error


def export_hotwords(path: Path, hotwords: Sequence[Hotword]) -> None:
    as_csv = path.suffix.lower() == ".csv"
    # Excel needs the byte-order mark to read a CSV file as UTF-8.
    text = format_hotwords(hotwords, as_csv=as_csv)
    write_atomically(path, text.encode("utf-8-sig" if as_csv else "utf-8"))
