"""The desktop entry by which Linux desktops know the app."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from dictation.errors import DictationError, reason
from dictation.program import app_command

APP_ID = "org.dictation.Dictation"
ICON = Path(__file__).parent.parent / "assets" / "icon.svg"

_NAME = f"applications/{APP_ID}.desktop"


def entry_text(command: Sequence[str], icon: str | Path = ICON) -> str:
    """The desktop ignores it once the program is gone."""
    fields = {
        "Type": "Application",
        "Name": "Dictation",
        "GenericName": "Speech to text",
        "Comment": "Type by speaking, and caption what you hear, offline",
        "TryExec": command[0],
        "Exec": " ".join(map(_quoted, command)),
        "Icon": str(icon),
        "Categories": "Utility;Accessibility;",
        "Keywords": "speech;voice;transcribe;captions;subtitles;",
        "StartupWMClass": "Dictation",
    }
    lines = (f"{name}={value}".replace("\\", "\\\\") for name, value in fields.items())
    return "\n".join(["[Desktop Entry]", *lines, ""])


def _quoted(argument: str) -> str:
    if re.fullmatch(r"[\w./-]+", argument):
        return argument
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("%", "%%") + '"'


def has_shared_entry() -> bool:
    """A package has one for all users."""
    shared = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    return any(Path(folder, _NAME).exists() for folder in shared)


def has_own_entry() -> bool:
    return (platformdirs.user_data_path() / _NAME).exists()


def set_own_entry(wanted: bool) -> None:
    text = entry_text(app_command()).encode(errors="surrogateescape")
    place(platformdirs.user_data_path() / _NAME, text if wanted else None)


def install_desktop_entry() -> None:
    """The portals refuse an app that has none. One that is there already is left alone."""
    if not (has_own_entry() or has_shared_entry()):
        set_own_entry(True)


def place(path: Path, content: bytes | None) -> None:
    """None removes the file."""
    try:
        if content is None:
            path.unlink(missing_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    except OSError as error:
        raise DictationError(
            f"Cannot change {path} ({reason(error)}).", "Check that you may write to that folder."
        ) from error
