"""Small widgets in the app's style."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QSize, QStandardPaths, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QAction,
    QGuiApplication,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QDialog,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListWidget,
    QMenu,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QTableWidget,
    QWidget,
)


class ProgressBar(QProgressBar):
    _STEPS = 1000

    def __init__(self) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName("Progress")

    def show_progress(self, done: float, total: float) -> None:
        """A total of 0 shows activity of unknown length."""
        self.setMaximum(self._STEPS if total else 0)
        self.setValue(int(self._STEPS * done / (total or 1)))


class _WrappingLabel(QLabel):
    """A window's smallest size counts one line for a plain label, and would cut the rest off."""

    def minimumSizeHint(self) -> QSize:
        hint = super().minimumSizeHint()
        return QSize(hint.width(), self.heightForWidth(self.width())) if self.isVisible() else hint

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.updateGeometry()


class ElidedLabel(QLabel):
    """For a name that the user chose, which may be of any length."""

    def __init__(self, text: str, *, role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(8 * self.fontMetrics().averageCharWidth(), super().minimumSizeHint().height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def paint_hint(view: QAbstractScrollArea, hint: str) -> None:
    """In the middle of a view that is empty. Unlike Qt's placeholders, it wraps."""
    with QPainter(view.viewport()) as painter:
        painter.setPen(view.palette().placeholderText().color())
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(view.viewport().rect().adjusted(24, 0, -24, 0), flags, hint)


class HintedList(QListWidget):
    """While it is empty, it says what will be in it."""

    def __init__(self, name: str, hint: str) -> None:
        super().__init__()
        self._hint = hint
        self.setAccessibleName(name)
        keep_lines_visible(self, 5)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count():
            paint_hint(self, self._hint)


def keep_lines_visible(view: QWidget, lines: int) -> None:
    """However small its window is made."""
    view.setMinimumHeight((lines + 2) * view.fontMetrics().lineSpacing())  # two for its margins


def label(text: str = "", *, role: str = "", wrap: bool = False) -> QLabel:
    """Its text is never read as markup, so it may show what the user typed or said."""
    result = _WrappingLabel(text, wordWrap=True) if wrap else QLabel(text)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setProperty("role", role)
    return result


def message_box(parent: QWidget, title: str, text: str) -> QMessageBox:
    """A warning that may quote the user's text. Qt's own would read that as markup."""
    box = QMessageBox(QMessageBox.Icon.Warning, title, text, QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def confirms_loss(parent: QWidget, question: str) -> bool:
    buttons = QMessageBox.StandardButton
    box = message_box(parent, "Dictation", question)
    box.setStandardButtons(buttons.Discard | buttons.Cancel)
    box.setDefaultButton(buttons.Cancel)
    return box.exec() == buttons.Discard


def button(text: str, on_click: Callable[[], object], *, role: str = "") -> QPushButton:
    result = QPushButton(text, autoDefault=False)
    result.setProperty("role", role)
    result.clicked.connect(lambda: on_click())
    return result


def row(*items: QWidget | QLayout | None, stretch: QWidget | None = None) -> QHBoxLayout:
    """None is a gap that takes the spare room."""
    layout = QHBoxLayout()
    layout.setSpacing(8)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item, int(item is stretch))
    return layout


def row_table(name: str, columns: int) -> QTableWidget:
    """Read-only, and selected by whole rows."""
    table = QTableWidget(0, columns)
    table.setAccessibleName(name)
    table.setShowGrid(False)
    table.setTabKeyNavigation(False)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
    table.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
    table.verticalHeader().hide()
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    table.horizontalHeader().setHighlightSections(False)
    return table


def add_action(
    menu: QMenu,
    text: str,
    on_trigger: Callable[[], object],
    shortcut: QKeySequence.StandardKey | str = "",
) -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(shortcut))
    action.triggered.connect(lambda: on_trigger())
    return action


def open_dialog(dialog: QDialog) -> None:
    """Show it without blocking, and free it afterwards."""
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def announce(source: QObject, text: str) -> None:
    """Have a screen reader say `text` without moving the focus."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(source, text))


def local_files(dropped: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]


def on_wayland() -> bool:
    return QGuiApplication.platformName().startswith("wayland")


def qt_length(text: str) -> int:
    """In the UTF-16 units that Qt counts."""
    return len(text.encode("utf-16-le")) // 2


def python_index(text: str, position: int) -> int:
    """Of a position that Qt has counted."""
    return len(text.encode("utf-16-le")[: 2 * position].decode("utf-16-le", errors="ignore"))


def in_documents(name: str = "") -> str:
    """Where a file dialog starts. The working directory may be the app's own, or the root."""
    documents = Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    )
    return str((documents if documents.is_dir() else Path.home()) / name.replace("/", " "))
