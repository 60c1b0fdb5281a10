"""The window's tabs, and the banners that belong to them."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from dictation.ui.theme import icon


class PageTabs(QTabBar):
    """A tab has a dot while a banner waits on it."""

    def __init__(self, pages: Mapping[str, QWidget]) -> None:
        """`pages` are by their titles. The owner lays out `self.body`, which shows them."""
        super().__init__(expanding=False, drawBase=False, usesScrollButtons=False)
        self.setObjectName("pages")
        self.setAccessibleName("Pages")
        self._pages = list(pages.values())
        self.pages = QStackedWidget()
        for title, page in pages.items():
            self.addTab(title)
            self.pages.addWidget(page)
        self.body = QWidget()
        self._column = QVBoxLayout(self.body)
        self._column.setContentsMargins(16, 12, 16, 12)
        self._column.setSpacing(10)
        self._column.addWidget(self.pages, 1)
        self._dot = icon("dot", "#e3a008")
        self._homes: dict[QWidget, QWidget | None] = {}
        self._holders: dict[QWidget, QWidget] = {}
        self.currentChanged.connect(self._turn_to)
        self._turn_to(0)

    def show_page(self, page: QWidget) -> None:
        self.setCurrentIndex(self.pages.indexOf(page))

    def place_banner(self, banner: QWidget, page: QWidget | None = None) -> None:
        """Show it above that page only, or else above all of them."""
        if banner not in self._holders:
            # The holder is hidden on other tabs, so the banner still shows and hides itself.
            holder = self._holders[banner] = QWidget()
            layout = QVBoxLayout(holder)
            layout.setContentsMargins(0, 0, 0, 0)
            layout.addWidget(banner)
            self._column.insertWidget(self._column.count() - 1, holder)
            banner.installEventFilter(self)
        self._homes[banner] = page
        self._show_banners()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self._show_banners()
        return False

    def _turn_to(self, current: int) -> None:
        self.pages.setCurrentIndex(current)
        for index, page in enumerate(self._pages):  # a hidden page must not keep the window tall
            tall = QSizePolicy.Policy.Preferred if index == current else QSizePolicy.Policy.Ignored
            page.setSizePolicy(QSizePolicy.Policy.Preferred, tall)
        self._show_banners()

    def _show_banners(self) -> None:
        current = self.pages.currentWidget()
        for banner, home in self._homes.items():
            self._holders[banner].setVisible(not banner.isHidden() and home in (None, current))
        waiting = {home for banner, home in self._homes.items() if not banner.isHidden()}
        for index, page in enumerate(self._pages):
            has_news = page in waiting - {current}
            self.setTabIcon(index, self._dot if has_news else QIcon())
