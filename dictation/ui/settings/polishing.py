"""The switches for polishing and its parts, for all apps or for one."""

from collections.abc import Collection

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from dictation.text.style import Part
from dictation.ui.widgets import label

_INDENT = 22
_PARTS = {
    Part.FILLERS: ("Remove fillers and repeats", "“Um, we we should” gives “We should”."),
    Part.CORRECTIONS: ("Follow corrections", "“Tuesday, no wait, Friday” gives “Friday”."),
    Part.WRITTEN_FORMS: ("Write figures and addresses", "$325, 7:30 p.m., info@example.com"),
    Part.PAUSES: (
        "Keep a sentence going after a pause",
        "A pause to think does not end the sentence.",
    ),
    Part.CARET: (
        "Fit the text around the cursor",
        "Spaces and capitals suit the text on both sides.",
    ),
    Part.EDITING: ("Edit by voice", "“Replace Monday with Tuesday”, “delete last word”"),
}


class PolishSwitches(QWidget):
    """Without examples, the parts have them as tool tips."""

    changed = Signal()

    def __init__(self, title: str, *, with_examples: bool) -> None:
        super().__init__()
        self.main = QCheckBox(title)
        self.parts = {part: QCheckBox(_PARTS[part][0]) for part in Part}
        self._off: tuple[Part, ...] = ()
        self._off_everywhere: Collection[Part] = ()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.main)
        column.addLayout(parts := QVBoxLayout())
        parts.setContentsMargins(_INDENT, 4, 0, 0)
        parts.setSpacing(2 if with_examples else 6)
        for part, switch in self.parts.items():
            example = _PARTS[part][1]
            switch.setAccessibleDescription(example)
            parts.addWidget(switch)
            if with_examples:
                parts.addWidget(note := label(example, role="note", wrap=True))
                note.setContentsMargins(_INDENT, 0, 0, 8)
            else:
                switch.setToolTip(example)
            switch.clicked.connect(lambda on, part=part: self._turn(part, on))
        self.main.toggled.connect(self._show_parts)
        self.main.toggled.connect(self.changed)

    @property
    def off(self) -> tuple[Part, ...]:
        return self._off

    def show_choice(self, on: bool, off: tuple[Part, ...]) -> None:
        self._off = off
        self.main.setChecked(on)
        self._show_parts()

    def stay_within(self, general: "PolishSwitches") -> None:
        """What is off for all apps cannot be turned on for one."""
        self.setEnabled(general.main.isChecked())
        self.setToolTip("" if general.main.isChecked() else "Polishing is off for all apps.")
        self._off_everywhere = general.off
        self._show_parts()

    def _turn(self, part: Part, on: bool) -> None:
        off = set(self._off) - {part} if on else {*self._off, part}
        self._off = tuple(each for each in Part if each in off)
        self.changed.emit()

    def _show_parts(self) -> None:
        for part, switch in self.parts.items():
            is_available = part not in self._off_everywhere
            switch.setChecked(is_available and part not in self._off)
            switch.setEnabled(is_available and self.main.isChecked())
