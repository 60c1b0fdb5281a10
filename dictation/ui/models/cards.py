"""The three models that are worth a first look, side by side."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QHBoxLayout, QRadioButton, QVBoxLayout, QWidget

from dictation.ui.pickers import model_title
from dictation.ui.widgets import label

_MERITS = ("Most accurate", "All-round", "Quickest")


class ModelCard(QFrame):
    def __init__(self, merit: str) -> None:
        super().__init__()
        self.model = ""
        self.button = QRadioButton(merit)
        self.title = label(role="heading")
        self.facts = label()
        self.state = label(role="note")
        self.setProperty("role", "choice")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 12, 14, 12)
        for widget in (self.button, self.title, self.facts):
            layout.addWidget(widget)
        layout.addWidget(self.state, 1, Qt.AlignmentFlag.AlignBottom)

    def show_model(self, model: str, facts: list[str], state: str) -> None:
        self.model = model
        self.title.setText(model_title(model))
        self.facts.setText("\n".join(facts))
        self.state.setText(state)
        self.button.setAccessibleDescription(". ".join([model_title(model), *facts, state]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.button.setFocus()
        self.button.click()


class ModelCards(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.cards = [ModelCard(merit) for merit in _MERITS]
        self._group = QButtonGroup(self)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(10)
        for index, card in enumerate(self.cards):
            layout.addWidget(card, 1)
            self._group.addButton(card.button, index)
        self._group.idToggled.connect(self._tell)

    def mark(self, model: str) -> None:
        """If it is none of the three, none is marked."""
        self._group.setExclusive(False)  # or the marked one could not be cleared
        for card in self.cards:
            card.button.setChecked(card.model == model)
        self._group.setExclusive(True)

    def _tell(self, index: int, is_checked: bool) -> None:
        if is_checked:
            self.chosen.emit(self.cards[index].model)
