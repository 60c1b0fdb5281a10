"""Windows' privacy switches for the microphone.

A blocked one is missing, fails to open with no reason given, or is silent, depending on the switch.
"""

import sys
from contextlib import suppress

from dictation.errors import DictationError

_SWITCHES = r"Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore"


def check_microphone_permission() -> None:
    """For when a microphone does not work: raises if this is why."""
    if _is_blocked():
        raise DictationError(
            "Windows' privacy settings block the microphone.",
            "In Settings › Privacy & security › Microphone, turn on access for this device, for "
            "apps and for desktop apps.",
        )


def _is_blocked() -> bool:
    if sys.platform == "win32":
        import winreg

        for root in (winreg.HKEY_LOCAL_MACHINE, winreg.HKEY_CURRENT_USER):
            for switch in ("microphone", r"microphone\NonPackaged"):
                with suppress(OSError), winreg.OpenKey(root, rf"{_SWITCHES}\{switch}") as key:
                    if winreg.QueryValueEx(key, "Value")[0] == "Deny":
                        return True
    return False
