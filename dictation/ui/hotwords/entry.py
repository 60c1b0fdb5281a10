"""The field in which terms are typed or pasted."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit


class TermEntry(QLineEdit):
    pasted_lines = Signal(str)

    def __init__(self) -> None:
        # The default limit would cut a long paste short without a word.
        super().__init__(placeholderText="Add a name or term, or paste a list", maxLength=2**31 - 1)
        self.setAccessibleName("New hotword")
        self.setAcceptDrops(False)  # the panel takes them
        self.textEdited.connect(self._take_lines)

    def _take_lines(self, text: str) -> None:
        if len(text.strip().splitlines()) > 1:
            self.clear()
            self.pasted_lines.emit(text)
