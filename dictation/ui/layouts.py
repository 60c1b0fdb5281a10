"""Dialogs and containers that fit the font and the screen."""

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QScrollArea, QVBoxLayout, QWidget

_USUAL_LINE_HEIGHT = 15  # of a 9 pt font, for which sizes in pixels are given
_WINDOW_FRAME = QSize(16, 48)
_GAP = 8
_NARROWEST_DIALOG = 420


def scaled(widget: QWidget, pixels: int) -> int:
    """A length that grows with the font."""
    return max(pixels, pixels * widget.fontMetrics().height() // _USUAL_LINE_HEIGHT)


def resize_within_screen(window: QWidget, size: QSize) -> None:
    window.resize(size.boundedTo(window.screen().availableSize() - _WINDOW_FRAME))


class Dialog(QDialog):
    """Its contents go in `column`. It cannot be made so small that they are cut off."""

    def __init__(
        self, parent: QWidget | None, title: str, width: int, height: int = 0, *, spacing: int = 10
    ) -> None:
        """It opens at that size, scaled with the font. Without a height, it takes what it needs."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(20, 18, 20, 18)
        self.column.setSpacing(spacing)
        self.column.addStrut(scaled(self, min(width, _NARROWEST_DIALOG) - 40))
        self._first_size: QSize | None = QSize(scaled(self, width), scaled(self, height))

    def showEvent(self, event: QShowEvent) -> None:
        if self._first_size is not None:
            size, self._first_size = self._first_size.expandedTo(self.minimumSizeHint()), None
            size.setHeight(max(size.height(), self.column.minimumHeightForWidth(size.width())))
            resize_within_screen(self, size)
        super().showEvent(event)


class Scrolling(QScrollArea):
    """Scrolls up and down only, so it is never narrower than its contents."""

    def __init__(self, contents: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self._contents = contents
        self.setWidget(contents)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def minimumSizeHint(self) -> QSize:
        bar = self.verticalScrollBar().sizeHint().width()
        return QSize(self._contents.minimumSizeHint().width() + bar, scaled(self, 200))


class Flow(QWidget):
    """A row of controls that wraps when it is short of room."""

    def __init__(self, *controls: QWidget) -> None:
        super().__init__()
        self._controls = controls
        for control in controls:
            control.setParent(self)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def minimumSizeHint(self) -> QSize:
        places = self._places().values()
        if not places:
            return QSize(0, 0)
        return QSize(max(p.width() for p in places), max(p.bottom() + 1 for p in places))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            for control, place in self._places().items():
                control.setGeometry(place)
            self.updateGeometry()
        return super().event(event)

    def _places(self) -> dict[QWidget, QRect]:
        rows: list[dict[QWidget, QRect]] = []
        left = 0
        for control in self._controls:
            if control.isVisibleTo(self):
                size = control.sizeHint()
                if not rows or left + size.width() > self.width():
                    rows.append({})
                    left = 0
                rows[-1][control] = QRect(QPoint(left, 0), size)
                left += size.width() + _GAP
        top = 0
        for row in rows:
            height = max(place.height() for place in row.values())
            for place in row.values():
                place.moveTop(top + (height - place.height()) // 2)
            top += height + _GAP
        return {control: place for row in rows for control, place in row.items()}
