"""Starting at login. The system keeps this choice, since its own settings can change it too."""

import plistlib
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from dictation.desktop.launcher import APP_ID, entry_text, place
from dictation.errors import DictationError, reason
from dictation.program import app_command

_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
_RUN_VALUE = "Dictation"


def starts_at_login() -> bool:
    if sys.platform == "win32":
        import winreg

        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            return bool(winreg.QueryValueEx(key, _RUN_VALUE))
        return False
    return _file().exists()


def set_start_at_login(wanted: bool) -> None:
    command = [*app_command(), "--background"]
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
                winreg.SetValueEx(
                    key, _RUN_VALUE, 0, winreg.REG_SZ, subprocess.list2cmdline(command)
                )
                if not wanted:
                    winreg.DeleteValue(key, _RUN_VALUE)
        except OSError as error:
            raise DictationError(
                f"Windows refused to change what starts at login ({reason(error)}).",
                "Put a shortcut in the Startup folder instead.",
            ) from error
        return
    if sys.platform == "darwin":
        agent = {"Label": APP_ID, "ProgramArguments": command, "RunAtLoad": True}
        content = plistlib.dumps(agent)
    else:
        content = entry_text(command).encode(errors="surrogateescape")
    place(_file(), content if wanted else None)


def _file() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "LaunchAgents" / f"{APP_ID}.plist"
    return platformdirs.user_config_path() / "autostart" / f"{APP_ID}.desktop"
