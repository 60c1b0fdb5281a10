"""Files of hotwords that the user brings in or takes away."""

import io
import logging
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from dictation.errors import DictationError, reason
from dictation.hotwords.lists import table_of_text
from dictation.hotwords.lists.guesses import WAYS
from dictation.hotwords.lists.refusal import not_read, refuse_other_bytes, refuse_other_suffix
from dictation.hotwords.lists.structured import plist_table
from dictation.hotwords.lists.table import Entry, Table, table_of_entries
from dictation.hotwords.lists.writing import as_csv, as_lines
from dictation.hotwords.term import Hotword
from dictation.size_limits import TooLargeError, check_json, check_size, read_at_most
from dictation.storage import hotwords as stored
from dictation.storage.files import NewerFormatError, write_atomically
from dictation.storage.spreadsheets import ZIP_ERRORS, is_spreadsheet, spreadsheet_table

LARGEST_FILE = 20_000_000

# It would warn that an empty file has characters which it could not decode.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


class Hypothesis(NamedTuple):
    text: str
    assumed_encoding: str = ""
    """Set if the file is not Unicode and no encoding was named."""


def import_hotwords(
    path: Path,
    encoding: str | None = None,
    on_notice: Callable[[str], object] = lambda _: None,
    answers: Mapping[str, str] = {},
) -> tuple[Hotword, ...]:
    """`on_notice` is told what was assumed or left out, even if an error follows."""

    def tell_of_encoding(name: str) -> None:
        on_notice(
            f"{path} is not Unicode, and is read as {name}. If letters come out wrong, name its "
            "encoding with --encoding, or save it in UTF-8."
        )

    table = read_table(path, encoding, tell_of_encoding, answers)
    for guess in (each for each in table.guesses if each.question not in answers):
        others = (way for way in WAYS[guess.question] if way != guess.answer)
        options = " or ".join(f"--read {guess.question}={way}" for way in others)
        on_notice(f"{path}: {guess} To change that: dictation hotwords show {options}")
    if not table.rows:
        on_notice(f"{path} holds no terms.")
    with naming(path):
        return table.hotwords(lambda notice: on_notice(f"{path}: {notice}"))


def read_table(
    path: Path,
    encoding: str | None,
    on_assumed_encoding: Callable[[str], object],
    answers: Mapping[str, str],
) -> Table:
    with naming(path):
        data, suffix = read_at_most(path, LARGEST_FILE), path.suffix.lower()
        refuse_other_bytes(data)
        if is_spreadsheet(data, suffix):
            return spreadsheet_table(data, answers)
        if data.startswith(b"bplist"):
            return plist_table(data)
        if data.startswith(b"PK\3\4"):
            data = check_size(_gboard_dictionary(data, suffix), LARGEST_FILE)
        text, assumed = _decode(data, encoding)
        if "\0" in text:
            refuse_other_suffix(suffix)
            raise _not_text()
        if assumed:
            on_assumed_encoding(assumed)
        return _own_lists(text) or table_of_text(text, suffix, answers)


def read_text(path: Path) -> str:
    with naming(path):
        text = _decode(read_at_most(path, LARGEST_FILE), None).text
        if "\0" in text:
            raise _not_text()
        return text


def export_hotwords(path: Path, hotwords: Sequence[Hotword]) -> None:
    if path.suffix.lower() == ".csv":
        # Excel needs the byte-order mark to read a CSV file as UTF-8.
        write_atomically(path, as_csv(hotwords).encode("utf-8-sig"))
    else:
        write_atomically(path, as_lines(hotwords).encode())


def _decode(data: bytes, encoding: str | None) -> Hypothesis:
    if encoding:
        try:
            return Hypothesis(data.decode(encoding))
        except LookupError as error:
            raise DictationError(
                f"There is no encoding called “{encoding}”.",
                "Use a name such as utf-8, cp1250, cp1251, shift_jis or mac_roman.",
            ) from error
        except ValueError as error:
            raise DictationError(
                f"It is not in {encoding} ({reason(error)}).", "Choose another encoding."
            ) from error
    from bs4 import UnicodeDammit  # late: most runs read no such file

    # A fixed order after the byte-order mark: guessing by statistics misreads short lists.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "iso-8859-1"])
    used = decoded.original_encoding or ""
    return Hypothesis(decoded.unicode_markup or "", "" if used.startswith("utf") else used)


def _not_text() -> DictationError:
    return DictationError("It is not plain text.", "Save it as text or CSV, in UTF-8.")


def _gboard_dictionary(data: bytes, suffix: str) -> bytes:
    """Gboard exports a ZIP archive that holds one text file."""
    refuse_other_suffix(suffix)
    with suppress(*ZIP_ERRORS), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "word/document.xml" in archive.namelist():
            refuse_other_suffix(".docx")
        with archive.open("dictionary.txt") as file:
            return file.read(LARGEST_FILE + 1)
    raise not_read("a ZIP archive and not plain text")


def _own_lists(text: str) -> Table | None:
    """Those of a hotwords.json, all together."""
    if not (text.lstrip().startswith("{") and '"lists"' in text and '"version"' in text):
        return None
    try:
        lists = stored.parse_hotwords(check_json(text.encode())).lists
    except NewerFormatError as error:
        raise DictationError("It is from a newer release.", "Update Dictation.") from error
    except (ValueError, RecursionError) as error:
        raise DictationError(f"It is damaged ({reason(error)}).", "Mend it.") from error
    hotwords = (hotword for each in lists for hotword in each.hotwords)
    entries = (
        Entry(number, each.term, each.strength, each.sounds_like, each.replacement or "")
        for number, each in enumerate(hotwords, 1)
    )
    notices = (f"All of its {len(lists)} lists are read, on or off.",) if len(lists) > 1 else ()
    return replace(table_of_entries(entries, "Entry"), notices=notices)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Has every failure name the file."""
    try:
        yield
    except OSError as error:
        raise DictationError(
            f"Cannot read {path} ({reason(error)}).", "Check its name, and that you may read it."
        ) from error
    except TooLargeError as error:
        raise DictationError(f"Cannot use {path}: {error}.", "Use a shorter file.") from error
    except DictationError as error:
        raise DictationError(f"{path}: {error.cause}", error.remedy) from error
