"""A line of news above the transcript, with a thing or two to do about it."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QToolButton, QVBoxLayout

from dictation.ui.theme import icon
from dictation.ui.widgets import ProgressBar, announce, button, label, row

Action = tuple[str, Callable[[], object]]


class Banner(QFrame):
    dismissed = Signal()

    def __init__(self, *, problem: bool = False, dismissible: bool = True) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setProperty("problem", problem)
        self._actions: list[Action | None] = []
        self.message = label(wrap=True)
        self.action = button("", lambda: self._act(0))
        self.other_action = button("", lambda: self._act(1), role="quiet")
        self.bar = ProgressBar()
        dismiss = QToolButton()
        dismiss.setIcon(icon("close"))
        dismiss.setProperty("role", "quiet")
        dismiss.setAccessibleName("Dismiss")
        dismiss.clicked.connect(self.hide)
        dismiss.clicked.connect(self.dismissed)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 8, 8, 8)
        layout.addLayout(
            row(self.message, self.action, self.other_action, dismiss, stretch=self.message)
        )
        layout.addWidget(self.bar)
        dismiss.setVisible(dismissible)
        self.hide()

    def tell(
        self,
        text: str,
        action: Action | None = None,
        progress: tuple[int, int] | None = None,
        other: Action | None = None,
    ) -> None:
        """`progress` is done and total."""
        if self.isHidden() or (progress is None and text != self.message.text()):
            announce(self, text)
        self.message.setText(text)
        self._actions = [action, other]
        for each, given in zip((self.action, self.other_action), self._actions, strict=True):
            each.setText(given[0] if given else "")
            each.setVisible(given is not None)
        self.bar.setVisible(progress is not None)
        if progress:
            self.bar.show_progress(*progress)
        self.show()

    def withdraw(self, text: str) -> None:
        """Unless other news has come since."""
        if self.message.text() == text:
            self.hide()

    def _act(self, index: int) -> None:
        self.hide()
        if action := self._actions[index]:
            action[1]()
