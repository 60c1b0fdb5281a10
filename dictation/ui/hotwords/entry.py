"""The fields in which terms are typed or pasted."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QClipboard, QGuiApplication
from PySide6.QtWidgets import QCompleter, QLineEdit

from dictation.app.hotword_book import HotwordBook
from dictation.hotwords.term import LONGEST_TERM
from dictation.ui.widgets import qt_length

# A text field takes about 100 bytes for each character, so it is never given a long paste.
_MOST_CHARACTERS = 20_000


class TermEntry(QLineEdit):
    pasted_lines = Signal(str)

    def __init__(self) -> None:
        super().__init__(placeholderText="Add a name or term", maxLength=_MOST_CHARACTERS)
        self.setAccessibleName("New hotword")
        self.setToolTip("Type terms with commas between, or paste a list")
        self.setAcceptDrops(False)  # the panel takes them
        self.textEdited.connect(self._take_lines)

    def _take_lines(self, text: str) -> None:
        is_cut_short = qt_length(text) >= _MOST_CHARACTERS - 1
        if is_cut_short or len(text.strip().splitlines()) > 1:
            self.clear()
            self.pasted_lines.emit(_whole_paste(text) if is_cut_short else text)


class TermField(QLineEdit):
    """For one term. It completes those that are listed."""

    def __init__(self, name: str, book: HotwordBook, term: str) -> None:
        super().__init__(term, maxLength=LONGEST_TERM)
        self.setAccessibleName(name)
        self.selectAll()
        terms = dict.fromkeys(hotword.term for each in book.lists for hotword in each.hotwords)
        completer = QCompleter(list(terms), self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setCompleter(completer)


def _whole_paste(text: str) -> str:
    """`text` is what was typed before, and as much of the paste as the field could hold."""
    for mode in (QClipboard.Mode.Clipboard, QClipboard.Mode.Selection):
        pasted = QGuiApplication.clipboard().text(mode)
        opening = pasted[: _MOST_CHARACTERS // 4]
        if len(opening) < len(pasted) and opening in text:
            return text[: text.index(opening)] + pasted
    return text
