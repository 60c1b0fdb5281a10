"""A panel beside the window's pages that can be resized and hidden."""

from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget


class SidePanel(QSplitter):
    """In a window too narrow for both, the panel gives way. Opened there, it covers the pages."""

    changed = Signal(bool)
    """Whether the panel shows."""

    def __init__(self, pages: QWidget, panel: QWidget, *, is_open: bool, width: int) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=5)
        self.setObjectName("sides")
        self.is_open = is_open
        """Where there is room for both."""
        self.panel_width = width
        self._pages, self._panel = pages, panel
        self._covers = self._was_narrow = False
        self.addWidget(pages)
        self.addWidget(panel)
        self.setStretchFactor(0, 1)
        self.splitterMoved.connect(self._note_width)

    def show_panel(self, is_shown: bool = True) -> None:
        if self._is_narrow():
            self._covers = is_shown
        else:
            self.is_open = is_shown
        self._arrange()

    def show_pages(self) -> None:
        self._covers = False
        self._arrange()

    def minimumSizeHint(self) -> QSize:
        larger = self._pages.minimumSizeHint().expandedTo(self._panel.minimumSizeHint())
        return larger.grownBy(self.contentsMargins())

    def event(self, event: QEvent) -> bool:
        is_handled = super().event(event)
        if event.type() is QEvent.Type.LayoutRequest and self._is_narrow() != self._was_narrow:
            self._arrange()  # a page needs more room than before, or less
        return is_handled

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _is_narrow(self) -> bool:
        needed = sum(each.minimumSizeHint().width() for each in (self._pages, self._panel))
        return self.width() < needed + self.handleWidth()

    def _arrange(self) -> None:
        is_narrow = self._was_narrow = self._is_narrow()
        self._covers &= is_narrow
        self._pages.setVisible(not self._covers)
        self._panel.setVisible(self._covers if is_narrow else self.is_open)
        self.setSizes([1, self.panel_width])  # the pages stretch to fill the rest
        self.changed.emit(not self._panel.isHidden())

    def _note_width(self) -> None:
        self.panel_width = self._panel.width()
