"""Tabs whose pages need not stand right below them."""

from collections.abc import Mapping

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget


class PageTabs(QTabBar):
    def __init__(self, pages: Mapping[str, QWidget]) -> None:
        """`pages` are by their titles. The owner lays out `self.pages`."""
        super().__init__(expanding=False, drawBase=False)
        self.setObjectName("pages")
        self.pages = QStackedWidget()
        for title, page in pages.items():
            self.addTab(title)
            self.pages.addWidget(page)
        self.currentChanged.connect(self.pages.setCurrentIndex)

    def show_page(self, page: QWidget) -> None:
        self.setCurrentIndex(self.pages.indexOf(page))
