"""The terms of one list."""

from collections.abc import Mapping, Sequence
from heapq import nlargest

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from dictation.hotwords.term import Hotword
from dictation.ui.widgets import keep_lines_visible, paint_hint

Index = QModelIndex | QPersistentModelIndex

_TITLES = ("Term", "Sounds like", "Strength", "Hits")
_TERM, _SOUNDS, _STRENGTH, _HITS = range(len(_TITLES))
_PADDING = 16
_MOST_MEASURED = 20
_ROOT = QModelIndex()


class HotwordModel(QAbstractTableModel):
    def __init__(self, hits: Mapping[str, int]) -> None:
        super().__init__()
        self.rows: Sequence[Hotword] = ()
        self.hits = hits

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
        return (
            _term_text(hotword),
            ", ".join(hotword.sounds_like),
            "" if hotword.strength == 1 else f"{hotword.strength:g}",
            str(self.hits.get(hotword.term) or ""),
        )[index.column()]


def _term_text(hotword: Hotword) -> str:
    if not hotword.replacement:
        return hotword.term
    return f"{hotword.term} → {' '.join(hotword.replacement.split())}"


def _alignment(column: int) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if column >= _STRENGTH else Qt.AlignmentFlag.AlignLeft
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
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        keep_lines_visible(self, 5)
        self._term_width = 0
        self._has_hits = False
        self.terms.modelReset.connect(self._choose_columns)
        self.doubleClicked.connect(self.edit_requested)
        self._choose_columns()

    def show_hits(self) -> None:
        """After they may have changed."""
        if self._has_hits != bool(self.terms.hits):
            self._choose_columns()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _choose_columns(self) -> None:
        """A column in which no term has anything is left out."""
        rows, self._has_hits = self.terms.rows, bool(self.terms.hits)
        self.setColumnHidden(_SOUNDS, not any(each.sounds_like for each in rows))
        self.setColumnHidden(_STRENGTH, all(each.strength == 1 for each in rows))
        self.setColumnHidden(_HITS, not self._has_hits)
        longest = nlargest(_MOST_MEASURED, map(_term_text, rows), key=len)
        self._term_width = max(map(self._width_of, [_TITLES[_TERM], *longest]))
        self._share_width()

    def _share_width(self) -> None:
        """The terms come first, and their sounds get what is left."""
        room = self.viewport().width()
        for column in (_STRENGTH, _HITS):
            self.setColumnWidth(column, self._width_of(_TITLES[column]))
            room -= self.columnWidth(column)
        spare = max(self._width_of(_TITLES[_SOUNDS]), min(room // 2, room - self._term_width))
        self.setColumnWidth(_SOUNDS, spare)
        self.setColumnWidth(_TERM, room - self.columnWidth(_SOUNDS))

    def _width_of(self, text: str) -> int:
        return self.fontMetrics().horizontalAdvance(text) + _PADDING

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
            paint_hint(self, self.hint)
