"""A page of the dialog: labelled fields, each for one setting."""

from collections.abc import Callable, Collection

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QColorDialog,
    QDoubleSpinBox,
    QFileDialog,
    QGridLayout,
    QLineEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from dictation.storage.settings import Settings
from dictation.ui.layouts import scaled
from dictation.ui.pickers import Picker, PickerItems
from dictation.ui.settings.key_field import KeyField
from dictation.ui.settings.languages import LanguageList
from dictation.ui.settings.polishing import PolishSwitches
from dictation.ui.widgets import button, in_documents, label, row

_PAST_TICK_BOX = 22


class Page(QWidget):
    changed = Signal()
    """A choice, a number or a colour has changed."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.fields: dict[str, QWidget] = {}
        self._settings = settings
        self._readers: dict[str, Callable[[], object]] = {}
        self.form = QGridLayout(self)  # a QFormLayout squeezes rows that wrap
        self.form.setContentsMargins(0, 0, 12, 0)
        self.form.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.form.setColumnStretch(1, 1)
        self.form.setVerticalSpacing(12)
        self.form.setHorizontalSpacing(16)

    def values(self) -> dict[str, object]:
        return {name: read() for name, read in self._readers.items()}

    def add_heading(self, title: str) -> None:
        heading = label(title, role="section")
        heading.setContentsMargins(0, 10 if self.form.count() else 0, 0, 0)
        self.add_row("", heading)

    def add_choice(
        self, name: str, title: str, choices: PickerItems, note: str = "", *, elides: bool = False
    ) -> None:
        current = getattr(self._settings, name)
        field = Picker(title, lambda _: None, elides=elides)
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
        field = NumberField(unit, decimals=0 if step >= 1 else 2)
        field.setSingleStep(step)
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

    def add_languages(self, name: str, title: str, of_model: Collection[str], note: str) -> None:
        field = LanguageList(getattr(self._settings, name), of_model)
        field.setAccessibleName(title)
        self.add_heading(title)
        self._add(name, "", field, field.ticked, note)
        self.form.setAlignment(Qt.AlignmentFlag(0))  # the list takes the spare height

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
        self.add_row("", field, note)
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
        if beside:
            column.addLayout(row(field, beside))
        elif isinstance(field, (NumberField, QPushButton)):
            column.addWidget(field, 0, Qt.AlignmentFlag.AlignLeft)
        else:
            column.addWidget(field)
        if note:
            column.addWidget(explanation := label(note, role="note", wrap=True))
            explanation.setIndent(_PAST_TICK_BOX if isinstance(field, QCheckBox) else 0)
        place = self.form.rowCount()
        if not title:
            self.form.addLayout(column, place, 0, 1, 2)
            return
        caption = label(title)
        caption.setContentsMargins(0, 7, 0, 0)
        caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        caption.setBuddy(field)
        self.form.addWidget(caption, place, 0)
        self.form.addLayout(column, place, 1)


class NumberField(QDoubleSpinBox):
    def __init__(self, unit: str, decimals: int) -> None:
        super().__init__(decimals=decimals, suffix=f" {unit}".rstrip())
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def sizeHint(self) -> QSize:
        return super().sizeHint().expandedTo(QSize(scaled(self, 130), 0))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must not change a setting on it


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
