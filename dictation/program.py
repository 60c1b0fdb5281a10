"""This very installation, and how to start it again."""

import sys
from pathlib import Path

LICENCES = Path("share", "dictation", "THIRD-PARTY-LICENCES.txt")
"""Under an installer's Python."""


def manual_folder() -> Path:
    """A wheel has the manual inside the package, and a clone beside it."""
    package = Path(__file__).parent
    return package / "manual" if (package / "manual").is_dir() else package.parent / "docs"


def module_command(module: str) -> list[str]:
    # Both keep the working directory, which may hold anything, off the import path. The installers
    # use -I, which also shuts out the user's own Python packages and variables.
    return [sys.executable, "-I" if sys.flags.isolated else "-P", "-m", module]


def app_command() -> list[str]:
    """On Windows it has no console, and on a Mac it is the app to which permissions were given."""
    if (in_bundle := Path(sys.prefix).parent / "MacOS" / "Dictation").exists():
        return [str(in_bundle)]
    python, *arguments = module_command("dictation")
    windowed = Path(python).with_name("pythonw.exe")
    return [str(windowed) if windowed.exists() else python, *arguments]
