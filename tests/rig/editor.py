"""A text editor to dictate into. It keeps what it holds and has seen in a JSON file."""

import json
import sys
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QPlainTextEdit

_MODIFIER_KEYS = (Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Shift, Qt.Key.Key_Meta)


class Editor(QPlainTextEdit):
    def __init__(self, report: Path):
        super().__init__(windowTitle=report.stem)
        self._report = report
        self._seen = {"focused": False, "focus_losses": 0, "shortcuts": 0}
        self._seen |= {"committed": "", "preedits": [""]}
        self._soon = QTimer(self, singleShot=True, interval=0, timeout=self._save)
        self.textChanged.connect(self._soon.start)

    def focusInEvent(self, event):
        super().focusInEvent(event)
        self._seen["focused"] = True
        self._save()

    def focusOutEvent(self, event):
        super().focusOutEvent(event)
        self._seen["focused"] = False
        self._seen["focus_losses"] += 1
        self._save()

    def keyPressEvent(self, event):
        held = event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
        if held and event.key() not in _MODIFIER_KEYS:
            self._seen["shortcuts"] += 1
            self._save()
        super().keyPressEvent(event)

    def inputMethodEvent(self, event):
        super().inputMethodEvent(event)
        self._seen["committed"] += event.commitString()
        if event.preeditString() != self._seen["preedits"][-1]:
            self._seen["preedits"].append(event.preeditString())
        self._save()

    def _save(self):
        fresh = self._report.with_suffix(".new")
        fresh.write_text(json.dumps(self._seen | {"text": self.toPlainText()}))
        fresh.replace(self._report)


if __name__ == "__main__":
    application = QApplication(["editor"])
    application.setApplicationName("editor")
    application.setDesktopFileName("editor")
    editor = Editor(Path(sys.argv[1]))
    editor.show()
    application.exec()
