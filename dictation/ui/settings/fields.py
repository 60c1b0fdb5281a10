"""A page of the dialog: labelled fields, each for one setting."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QColorDialog,
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from dictation.storage.settings import Settings
from dictation.ui.pickers import Choices, Picker
from dictation.ui.settings.key_field import KeyField
from dictation.ui.settings.polishing import PolishSwitches
from dictation.ui.widgets import button, in_documents, label, row


class Page(QWidget):
    changed = Signal()
    """A choice, a number or a colour has changed."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.fields: dict[str, QWidget] = {}
        self._settings = settings
        self._readers: dict[str, Callable[[], object]] = {}
        self.form = QFormLayout(self)
        self.form.setContentsMargins(0, 16, 0, 0)
        self.form.setVerticalSpacing(12)
        self.form.setHorizontalSpacing(16)

    def values(self) -> dict[str, object]:
        return {name: read() for name, read in self._readers.items()}

    def add_choice(self, name: str, title: str, choices: Choices, note: str = "") -> None:
        current = getattr(self._settings, name)
        field = Picker(title, lambda _: None)
        known = any(value == current for _, value in choices)
        field.offer(choices if known else [*choices, (current, current)], current)
        field.currentIndexChanged.connect(self.changed)
        self._add(name, title, field, field.currentData, note)

    def add_switch(self, name: str, text: str, note: str = "") -> None:
        field = QCheckBox(text)
        field.setChecked(getattr(self._settings, name))
        self._add(name, "", field, field.isChecked, note)

    def add_number(
        self, name: str, title: str, unit: str, limits: tuple[float, float], step: float, note: str
    ) -> QDoubleSpinBox:
        current = getattr(self._settings, name)
        field = QDoubleSpinBox(decimals=0 if step >= 1 else 2, singleStep=step, suffix=f" {unit}")
        field.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        field.setRange(*limits)
        field.setValue(current)
        field.valueChanged.connect(self.changed)
        shown = field.value()

        def read() -> object:
            if field.value() == shown:
                return current  # the file's value may be finer than the field can show
            return round(field.value()) if step >= 1 else field.value()

        self._add(name, title, field, read, note)
        return field

    def add_text(self, name: str, title: str, hint: str, note: str) -> None:
        """A setting that is a list is written with commas."""
        current = getattr(self._settings, name)
        is_list = isinstance(current, tuple)
        field = QLineEdit(", ".join(current) if is_list else current, placeholderText=hint)

        def read() -> object:
            return (
                tuple(field.text().lower().replace(",", " ").split())
                if is_list
                else field.text().strip()
            )

        self._add(name, title, field, read, note)

    def add_colour(self, name: str, title: str) -> "ColourField":
        field = ColourField(getattr(self._settings, name))
        field.changed.connect(self.changed)
        self._add(name, title, field, field.text, "")
        return field

    def add_file(self, name: str, title: str, suggested: str, note: str) -> None:
        """A file to write to."""
        field = QLineEdit(getattr(self._settings, name), placeholderText="None")

        def browse() -> None:
            start = field.text() or in_documents(suggested)
            if chosen := QFileDialog.getSaveFileName(self, title, start, "Text (*.txt)")[0]:
                field.setText(chosen)

        self.fields[name], self._readers[name] = field, lambda: field.text().strip()
        self.fields[f"{name}_browse"] = browser = button("Browse…", browse)
        self.add_row(title, field, note, beside=browser)

    def add_polishing(self, title: str, note: str) -> PolishSwitches:
        field = PolishSwitches(title, with_examples=True)
        field.show_choice(self._settings.polish, self._settings.polish_off)
        self._readers |= {"polish": field.main.isChecked, "polish_off": lambda: field.off}
        self.form.addRow(field)
        self.form.addRow(label(note, role="note", wrap=True))
        return field

    def add_key(self, name: str, title: str, note: str, *, takes_modifiers: bool) -> None:
        field = KeyField(getattr(self._settings, name), takes_modifiers=takes_modifiers)
        self._add(name, title, field, field.text, note)

    def _add(
        self, name: str, title: str, field: QWidget, read: Callable[[], object], note: str
    ) -> None:
        self.fields[name], self._readers[name] = field, read
        self.add_row(title, field, note)

    def add_row(
        self, title: str, field: QWidget, note: str = "", beside: QWidget | None = None
    ) -> None:
        if title:
            field.setAccessibleName(title)
        field.setAccessibleDescription(note)
        column = QVBoxLayout()
        column.setSpacing(3)
        column.addLayout(row(field, beside) if beside else row(field))
        if note:
            column.addWidget(label(note, role="note", wrap=True))
        caption = label(title)
        caption.setContentsMargins(0, 7, 0, 0)
        caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        caption.setBuddy(field)
        self.form.addRow(caption, column)


class ColourField(QPushButton):
    changed = Signal()

    def __init__(self, colour: str) -> None:
        super().__init__(autoDefault=False)
        self.choose(QColor(colour))
        self.clicked.connect(lambda: self.choose(QColorDialog.getColor(QColor(self.text()), self)))

    def choose(self, colour: QColor) -> None:
        if colour.isValid():
            swatch = QPixmap(16, 16)
            swatch.fill(Qt.GlobalColor.gray)  # a rim, for a colour that is the button's own
            with QPainter(swatch) as painter:
                painter.fillRect(1, 1, 14, 14, colour)
            self.setIcon(QIcon(swatch))
            self.setText(colour.name())
            self.changed.emit()
