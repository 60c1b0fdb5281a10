"""The text of the user's documents, contacts and folders, to take hotwords from."""

import io
import os
import quopri
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dictation.errors import DictationError, reason
from dictation.size_limits import read_at_most
from dictation.storage.import_export import LARGEST_FILE, naming, read_text
from dictation.storage.spreadsheets import ZIP_ERRORS

MOST_FILES = 2000
MOST_CHARACTERS = 5_000_000
# In a folder, a larger text file is a log or data, and would drown the user's own words.
_LARGEST_IN_FOLDER = 300_000
_MOST_UNPACKED = 200_000_000
_DOCUMENTS = (".docx", ".vcf")
_NOT_THE_USERS = {"node_modules", "__pycache__", "venv", "site-packages", "build", "dist", "target"}
_CONTACT_NAME = re.compile(r"^(?:\w+\.)?(?:FN|N|NICKNAME|ORG)((?:;[^:\n]*)?):(.*)", re.I | re.M)


class Texts(NamedTuple):
    text: str
    files: int
    skipped: int = 0
    """Files in a folder that are not text, cannot be read or are too large."""
    is_cut: bool = False


def read_documents(paths: Sequence[Path]) -> Texts:
    """A file that is named must be readable. In a folder, one that is not is skipped."""
    texts: list[str] = []
    skipped = size = 0
    for path, is_named in _files(paths):
        if len(texts) + skipped == MOST_FILES or size > MOST_CHARACTERS:
            return Texts("\n".join(texts), len(texts), skipped, is_cut=True)
        if (text := _read(path) if is_named else _read_if_text(path)) is None:
            skipped += 1
        else:
            texts.append(text)
            size += len(text)
    return Texts("\n".join(texts), len(texts), skipped)


def _files(paths: Sequence[Path]) -> Iterator[tuple[Path, bool]]:
    for path in paths:
        if not path.is_dir():
            yield path, True
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(f for f in folders if f[0] != "." and f not in _NOT_THE_USERS)
            yield from ((Path(folder, name), False) for name in sorted(names) if name[0] != ".")


def _read_if_text(path: Path) -> str | None:
    with suppress(DictationError, OSError):
        is_document = path.suffix.lower() in _DOCUMENTS
        if path.is_file() and (is_document or path.stat().st_size <= _LARGEST_IN_FOLDER):
            return _read(path)
    return None


def _read(path: Path) -> str:
    if path.suffix.lower() == ".docx":
        with naming(path):
            return _word_text(read_at_most(path, LARGEST_FILE))
    text = read_text(path)
    return _contact_names(text) if text.lstrip().upper().startswith("BEGIN:VCARD") else text


def _word_text(data: bytes) -> str:
    """Paragraphs, also those in tables."""
    import docx  # late: most runs read no such file

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED:
                raise ValueError("it unpacks to too much")
        body = docx.Document(io.BytesIO(data)).element.body
    except (*ZIP_ERRORS, SyntaxError) as error:  # lxml's errors are SyntaxErrors
        raise DictationError(
            f"It cannot be read as a Word document ({reason(error)}).",
            "Save it again without a password, or paste its text.",
        ) from error
    return "\n".join(paragraph.text for paragraph in body.xpath(".//w:p"))


def _contact_names(text: str) -> str:
    """People and their organisations, without addresses, notes or pictures."""
    lines = re.sub(r"\n[ \t]", "", "\n".join(text.splitlines()))
    # Phones write vCard 2.1, in which "=" ends a line that goes on.
    lines = re.sub(r"=\n(?==|;)", "", lines)
    names = []
    for parameters, value in _CONTACT_NAME.findall(lines):
        if "QUOTED-PRINTABLE" in parameters.upper():
            is_utf8 = "CHARSET" not in parameters.upper() or "UTF-8" in parameters.upper()
            raw = quopri.decodestring(value.encode())
            value = raw.decode("utf-8" if is_utf8 else "windows-1252", "replace")
        names += re.split(r"\\?[;,]|\\n", value)
    return "\n".join(dict.fromkeys(names))
