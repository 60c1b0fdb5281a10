"""A line of news above the transcript, with at most one thing to do about it."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QToolButton, QVBoxLayout

from dictation.ui.theme import icon
from dictation.ui.widgets import announce, button, label, row

_BAR_STEPS = 1000


class Banner(QFrame):
    dismissed = Signal()

    def __init__(self, *, problem: bool = False, dismissible: bool = True) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setProperty("problem", problem)
        self._on_action: Callable[[], object] | None = None
        self.message = label(wrap=True)
        self.action = button("", self._act)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        dismiss = QToolButton()
        dismiss.setIcon(icon("close"))
        dismiss.setProperty("role", "quiet")
        dismiss.setAccessibleName("Dismiss")
        dismiss.clicked.connect(self.hide)
        dismiss.clicked.connect(self.dismissed)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 8, 8, 8)
        layout.addLayout(row(self.message, self.action, dismiss, stretch=self.message))
        layout.addWidget(self.bar)
        dismiss.setVisible(dismissible)
        self.hide()

    def tell(
        self,
        text: str,
        action: tuple[str, Callable[[], object]] | None = None,
        progress: tuple[int, int] | None = None,
    ) -> None:
        """`progress` is done and total; a total of 0 shows activity of unknown length."""
        if self.isHidden() or (progress is None and text != self.message.text()):
            announce(self, text)
        self.message.setText(text)
        title, self._on_action = action or ("", None)
        self.action.setText(title)
        self.action.setVisible(action is not None)
        self.bar.setVisible(progress is not None)
        if progress:
            done, total = progress
            self.bar.setMaximum(_BAR_STEPS if total else 0)
            self.bar.setValue(_BAR_STEPS * done // max(total, 1))
        self.show()

    def _act(self) -> None:
        self.hide()
        if self._on_action:
            self._on_action()
