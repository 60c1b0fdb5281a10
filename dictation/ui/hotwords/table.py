"""The terms of one list."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from dictation.hotwords.term import Hotword

Index = QModelIndex | QPersistentModelIndex

_TITLES = ("Term", "Sounds like", "Strength", "Hits")
_FIRST_NUMBER = 2
_ROOT = QModelIndex()


class HotwordModel(QAbstractTableModel):
    def __init__(self, hits: Mapping[str, int]) -> None:
        super().__init__()
        self.rows: Sequence[Hotword] = ()
        self._hits = hits

    def show_rows(self, hotwords: Sequence[Hotword], search: str) -> None:
        """Newest first. Filtered here, since a proxy model would call Python for every cell."""
        wanted = search.strip().casefold()
        self.beginResetModel()
        self.rows = [
            each
            for each in reversed(hotwords)
            if not wanted or wanted in "\n".join((each.term, *each.sounds_like)).casefold()
        ]
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation is not Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _alignment(section)
        return _TITLES[section] if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> object:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _alignment(index.column())
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        hotword = self.rows[index.row()]
        replacement = f" → {' '.join(hotword.replacement.split())}" if hotword.replacement else ""
        return (
            hotword.term + replacement,
            ", ".join(hotword.sounds_like),
            "" if hotword.strength == 1 else f"{hotword.strength:g}",
            str(self._hits.get(hotword.term) or ""),
        )[index.column()]


def _alignment(column: int) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if column >= _FIRST_NUMBER else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter


class HotwordTable(QTableView):
    edit_requested = Signal()
    remove_requested = Signal()

    def __init__(self, hits: Mapping[str, int] | None) -> None:
        """Without `hits`, their column is left out."""
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.terms = HotwordModel({} if hits is None else hits)
        self.hint = ""
        self.setModel(self.terms)
        self.setAccessibleName("Hotwords")
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 15)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        for column, title in enumerate(_TITLES):
            if column < _FIRST_NUMBER:
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
            else:
                header.resizeSection(column, self.fontMetrics().horizontalAdvance(title) + 18)
        self.setColumnHidden(_TITLES.index("Hits"), hits is None)
        self.doubleClicked.connect(self.edit_requested)

    def selected(self) -> list[Hotword]:
        spans = self.selectionModel().selection().toList()
        return [each for span in spans for each in self.terms.rows[span.top() : span.bottom() + 1]]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.remove_requested.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            self.edit_requested.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.terms.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                area = self.viewport().rect().adjusted(24, 0, -24, 0)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(area, flags, self.hint)
