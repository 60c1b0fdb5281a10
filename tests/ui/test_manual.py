"""The manual, as the Help menu shows it."""

import pytest
from PySide6.QtCore import QUrl

from dictation.program import manual_folder
from dictation.ui.manual import ManualWindow


@pytest.fixture
def manual(qtbot):
    qtbot.addWidget(manual := ManualWindow(None))
    manual.show()
    manual.resize(480, 400)
    return manual


def formats(page):
    block = page.document().begin()
    while block.isValid():
        for span in block.textFormats():
            yield span.format
        block = block.next()


def test_links_lead_from_the_contents_to_every_page_and_pictures_fit(manual):
    page, waiting, found = manual.page, ["README.md"], {"README.md"}
    while waiting:
        page.anchorClicked.emit(QUrl(waiting.pop()))
        assert page.toPlainText()
        for style in formats(page):
            if style.isImageFormat():
                assert style.toImageFormat().width() < page.viewport().width()
            link = QUrl(style.anchorHref())
            if link.isRelative() and link.path() and link.path() not in found:
                found.add(link.path())
                waiting.append(link.path())
    assert found == {path.name for path in manual_folder().glob("*.md")}


def test_a_link_scrolls_to_its_heading_and_back_returns(manual):
    page = manual.page
    page.anchorClicked.emit(QUrl("dictating.md#history"))
    assert page.source().fileName() == "dictating.md"
    assert page.verticalScrollBar().value() > 0
    manual.back_button.click()
    assert page.source().fileName() == "README.md"
