"""Switches for what the system keeps, and not our settings."""

import sys
from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from dictation.desktop import launcher, login


class SystemSwitch(QCheckBox):
    def __init__(self, text: str, is_on: Callable[[], bool], turn: Callable[[bool], None]) -> None:
        super().__init__(text)
        self._is_on = is_on
        self._turn = turn
        self.setChecked(is_on())

    def apply(self) -> None:
        """If that fails, it shows how things really are."""
        try:
            if self.isChecked() != self._is_on():
                self._turn(self.isChecked())
        finally:
            self.setChecked(self._is_on())


def system_switches() -> list[SystemSwitch]:
    switches = [SystemSwitch("Start at login", login.starts_at_login, login.set_start_at_login)]
    if sys.platform == "linux" and not launcher.has_shared_entry():
        title = "Show in the applications menu"
        switches.append(SystemSwitch(title, launcher.has_own_entry, launcher.set_own_entry))
    return switches
