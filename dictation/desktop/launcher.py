"""The desktop entry by which Linux desktops know the app."""

import os
import re
import sys
from pathlib import Path

import platformdirs

from dictation.errors import DictationError, reason

APP_ID = "org.dictation.Dictation"

_ICON = Path(__file__).parent.parent / "assets" / "icon.svg"


def install_desktop_entry() -> None:
    """The portals refuse an app that has none. One that is there already is left alone."""
    name = f"applications/{APP_ID}.desktop"
    own = platformdirs.user_data_path() / name
    shared = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    if own.exists() or any(Path(folder, name).exists() for folder in shared):
        return
    # Reserved characters are escaped once for the command line, and once more for the file.
    program = (
        re.sub(r'["`$\\]', r"\\\g<0>", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    )
    entry = (
        "[Desktop Entry]\nType=Application\nName=Dictation\nComment=Offline speech to text\n"
        f'Exec="{program}" -P -m dictation\nIcon={_ICON}\nCategories=Utility;Accessibility;\n'
    )
    try:
        own.parent.mkdir(parents=True, exist_ok=True)
        own.write_text(entry, encoding="utf-8", errors="surrogateescape")
    except OSError as error:
        raise DictationError(
            f"Cannot write {own} ({reason(error)}).", "Check that you may write to that folder."
        ) from error
