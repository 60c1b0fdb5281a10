"""The buttons in the corner of the caption strip."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from dictation.storage.settings import Settings, limits
from dictation.ui.theme import icon
from dictation.ui.widgets import row

_SIZE_STEP = 1.15


class StripButtons(QWidget):
    """It changes the look itself. Its owner connects `live`, `search` and `off`."""

    def __init__(self, parent: QWidget, change_settings: Callable[..., None]) -> None:
        super().__init__(parent)
        self._change_settings = change_settings
        self._settings = Settings()
        self.live = _button("Jump to live", "Jump to live")
        self.smaller = _button("Smaller text", "A−")
        self.larger = _button("Larger text", "A+")
        self.search = _button("Read back and search")
        self.full_screen = _button("Full screen. Esc leaves it")
        self.off = _button("Turn captions off")
        layout = row(
            None, self.live, self.smaller, self.larger, self.search, self.full_screen, self.off
        )
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        self.setLayout(layout)
        self.smaller.clicked.connect(lambda: self._scale(1 / _SIZE_STEP))
        self.larger.clicked.connect(lambda: self._scale(_SIZE_STEP))
        self.full_screen.clicked.connect(
            lambda: change_settings(caption_full_screen=not self._settings.caption_full_screen)
        )

    def apply(self, settings: Settings) -> None:
        """They take the captions' colour, which the user has chosen to read well there."""
        self._settings, ink = settings, settings.caption_colour
        self.setStyleSheet(
            f"QToolButton {{ color: {ink}; background: none; border: none; padding: 3px 6px; }}"
            "QToolButton:hover { background: rgba(128, 128, 128, 40%); }"
        )
        self.search.setIcon(icon("search", ink))
        self.full_screen.setIcon(icon("full-screen", ink))
        self.off.setIcon(icon("close", ink))
        self.setVisible(not settings.caption_click_through)

    def _scale(self, by: float) -> None:
        low, high = limits("caption_size")
        size = round(by * self._settings.caption_size)
        self._change_settings(caption_size=min(max(size, low), high))


def _button(name: str, text: str = "") -> QToolButton:
    result = QToolButton()
    result.setText(text)
    result.setToolTip(name)
    result.setAccessibleName(name)
    result.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    result.setCursor(Qt.CursorShape.ArrowCursor)
    return result
