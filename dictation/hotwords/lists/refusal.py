"""Names the formats that are not read, so that their contents are never taken for terms."""

import re

from dictation.errors import DictationError

_BY_FIRST_BYTES = {
    b"%PDF-": "a PDF document",
    b"SQLite format 3": "an SQLite database",
    b"\x89PNG": "a PNG picture",
    b"\xff\xd8\xff": "a JPEG picture",
    b"\x1f\x8b": "a gzip archive",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"Rar!\x1a": "a RAR archive",
}
# Each pattern is looked for at the start of the text.
_BY_CONTENT = {
    r"\{\\rtf": "Rich Text (RTF)",
    r"(?i:(<\?xml.*?>\s*)?<(!doctype html|html|head|meta|body|table|ul|ol|div|p)[\s>])": (
        "a web page (HTML)"
    ),
    r"(?i:BEGIN:VCARD)": "a vCard address book",
    r"(?i:BEGIN:VCALENDAR)": "an iCalendar file",
    r"WEBVTT|(\d+\n)?\d+:\d\d:\d\d[.,]\d+ --> ": "a file of subtitles",
    r"(?s:(.*\n)?(matches:\s*\n|\s*- triggers?:))": "an Espanso match file (YAML)",
    r"(?s:(.*\n)?:[*?\w]*:[^:\n]+::)": "an AutoHotkey script",
    r"\[[\w. -]+\]\n+[\w.-]+ *=": "a file of settings (INI or TOML)",
    r"\\documentclass": "a LaTeX document",
    r"#!/": "a script",
}
_BY_SUFFIX = {
    (".yml", ".yaml"): "YAML",
    (".toml", ".ini"): "a file of settings (INI or TOML)",
    (".html", ".htm"): "a web page (HTML)",
    (".py", ".js", ".ahk", ".talon", ".sql"): "a script",
    (".aff",): "a Hunspell file of affix rules",
    (".acl",): "an Office AutoCorrect list",
    (".doc", ".docx"): "a Word document",
    (".odt",): "an OpenDocument text",
    (".ppt", ".pptx", ".odp"): "a presentation",
    (".numbers",): "a Numbers spreadsheet",
    (".pages",): "a Pages document",
    (".xlsb",): "a binary Excel workbook",
}


def not_read(kind: str) -> DictationError:
    return DictationError(
        f"It is {kind}, which is not read as a list.",
        "Save the terms as plain text, CSV or .xlsx, one on each line.",
    )


def refuse_other_bytes(data: bytes) -> None:
    for start, kind in _BY_FIRST_BYTES.items():
        if data.startswith(start):
            raise not_read(kind)


def refuse_other_text(text: str, suffix: str) -> None:
    start = text[:4000].lstrip()
    for pattern, kind in _BY_CONTENT.items():
        if re.match(pattern, start):
            raise not_read(kind)
    refuse_other_suffix(suffix)


def refuse_other_suffix(suffix: str) -> None:
    for suffixes, kind in _BY_SUFFIX.items():
        if suffix in suffixes:
            raise not_read(kind)
