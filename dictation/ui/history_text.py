"""The texts in the history's table: their close calls are marked, and they can be corrected."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QShortcut, QTextLayout
from PySide6.QtWidgets import (
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QWidget,
)

from dictation.hotwords.retyped import Correction
from dictation.storage.history import Entry
from dictation.text.edit import Span
from dictation.text.readings import MarkedText, OtherReading
from dictation.ui.correctable_view import CorrectableView
from dictation.ui.dropped import dropped_format, format_range
from dictation.ui.hotwords.table import Index
from dictation.ui.layouts import Dialog
from dictation.ui.transcript_view import close_call_format
from dictation.ui.widgets import (
    add_action,
    button,
    open_dialog,
    python_index,
    qt_length,
    row,
)
from dictation.ui.word_menu import NearTerms, WordChoices, pop_up, word_at

_PADDING = 7


class HistoryText(QStyledItemDelegate):
    """For the first column."""

    changed = Signal(Entry)
    corrected = Signal(Correction)

    def __init__(
        self, table: QTableWidget, entry_at: Callable[[int], Entry], near_terms: NearTerms
    ) -> None:
        super().__init__(table)
        self._table = table
        self._entry_at = entry_at
        self._near_terms = near_terms
        table.setItemDelegateForColumn(0, self)
        table.doubleClicked.connect(self.correct)
        QShortcut(Qt.Key.Key_F2, table, self.correct)
        for widget in (table, table.viewport()):
            widget.installEventFilter(self)

    def correct(self) -> None:
        """Open the current entry for typing."""
        if (current := self._table.currentRow()) >= 0:
            entry = self._entry_at(current)
            dialog = EntryEditor(self._table.window(), entry.marked, self._near_terms)
            dialog.accepted.connect(lambda: self._change(entry, dialog.text.marked, dialog.made))
            open_dialog(dialog)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        blank = QStyleOptionViewItem(option)
        self.initStyleOption(blank, index)
        blank.text = ""
        element = QStyle.ControlElement.CE_ItemViewItem
        self._table.style().drawControl(element, blank, painter, self._table)
        layout = self._layout(index)
        painter.setPen(self._table.palette().text().color())
        layout.draw(painter, self._origin(index, layout))

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, round(self._layout(index).boundingRect().height()) + 2 * _PADDING)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QContextMenuEvent):
            if event.reason() is QContextMenuEvent.Reason.Keyboard:
                self._offer_close_calls()
            else:
                self._offer_readings(event.globalPos(), only_if_close=False)
            return True
        if (
            isinstance(event, QMouseEvent)
            and event.type() is QEvent.Type.MouseButtonRelease
            and event.button() is Qt.MouseButton.LeftButton
            and not event.modifiers()
            and watched is not self._table
        ):
            self._offer_readings(event.globalPosition().toPoint(), only_if_close=True)
        return False

    def _offer_close_calls(self) -> None:
        index = self._table.currentIndex().siblingAtColumn(0)
        if index.isValid():
            marked, menu = self._marked(index), self._menu()
            close = MarkedText(marked.text, tuple(r for r in marked.readings if r.is_close))
            choose = partial(self._choose, self._entry_at(index.row()))
            WordChoices(menu, close, (0, len(marked.text)), choose)
            under = self._table.visualRect(index).bottomLeft()
            pop_up(menu, self._table.viewport().mapToGlobal(under), by_key=True)

    def _offer_readings(self, place: QPoint, *, only_if_close: bool) -> None:
        point = self._table.viewport().mapFromGlobal(place)
        if not (index := self._table.indexAt(point)).isValid():
            return
        entry, marked = self._entry_at(index.row()), self._marked(index)
        at = self._index_at(index, point) if not index.column() and marked == entry.marked else None
        word = None if at is None else word_at(marked, at)
        if only_if_close and word not in marked.close_calls():
            return
        menu = self._menu()
        if word:
            choices = WordChoices(menu, marked, word, partial(self._choose, entry))
            choices.add_near_terms(self._near_terms)
        pop_up(menu, place)

    def _menu(self) -> QMenu:
        menu = QMenu(self._table)
        add_action(menu, "&Correct…\tF2", self.correct)
        return menu

    def _choose(self, entry: Entry, reading: OtherReading) -> None:
        made = Correction(entry.text[reading.start : reading.end], reading.text)
        self._change(entry, entry.marked.choosing(reading), [made])

    def _change(self, entry: Entry, marked: MarkedText, made: Sequence[Correction]) -> None:
        if marked.text.strip() and marked != entry.marked:
            self.changed.emit(entry.corrected(marked))
            for correction in made:
                self.corrected.emit(correction)

    def _marked(self, index: Index) -> MarkedText:
        """The words as spoken have no marks."""
        entry, shown = self._entry_at(index.row()), index.data() or ""
        return entry.marked if shown == entry.text.strip() else MarkedText(shown)

    def _layout(self, index: Index) -> QTextLayout:
        marked = self._marked(index)
        blank = len(marked.text) - len(marked.text.lstrip())
        shown = marked.text.strip()
        spans = [(start - blank, end - blank) for start, end in marked.close_calls()]
        marks = [format_range(shown, span, close_call_format()) for span in spans]
        shown, dropped = _with_dropped(shown, self._entry_at(index.row()))
        marks += [format_range(shown, span, dropped_format()) for span in dropped]
        layout = QTextLayout(shown.replace("\n", "\N{LINE SEPARATOR}"), self._table.font())
        layout.setFormats(marks)
        layout.beginLayout()
        top = 0.0
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self._table.columnWidth(0) - 2 * _PADDING)
            line.setPosition(QPointF(0, top))
            top += line.height()
        layout.endLayout()
        return layout

    def _origin(self, index: Index, layout: QTextLayout) -> QPointF:
        cell = self._table.visualRect(index)
        spare = cell.height() - layout.boundingRect().height()
        return QPointF(cell.left() + _PADDING, cell.top() + spare // 2)

    def _index_at(self, index: QModelIndex, point: QPoint) -> int | None:
        """In the entry's text."""
        layout, text = self._layout(index), self._marked(index).text
        inside = QPointF(point) - self._origin(index, layout)
        for line in map(layout.lineAt, range(layout.lineCount())):
            if line.naturalTextRect().contains(inside):
                blank = len(text) - len(text.lstrip())
                at = line.xToCursor(inside.x())
                is_dropped = at > qt_length(text.strip())
                return None if is_dropped else blank + python_index(text[blank:], at)
        return None


def _with_dropped(shown: str, entry: Entry) -> tuple[str, list[Span]]:
    """The dropped words are marked in the text as spoken, and stand under any other."""
    if shown == entry.heard:
        return shown, entry.dropped_spans
    spans: list[Span] = []
    for start, end in entry.dropped_spans:
        shown += "  " if spans else "\n"
        spans.append((len(shown), len(shown) + end - start))
        shown += entry.heard[start:end]
    return shown, spans


class EntryEditor(Dialog):
    def __init__(self, parent: QWidget, marked: MarkedText, near_terms: NearTerms) -> None:
        super().__init__(parent, "Correct the text", 560, 260)
        self.made: list[Correction] = []
        self.text = CorrectableView(near_terms, "Dictated text")
        self.text.show_marked(marked)
        self.text.corrected.connect(self.made.append)
        self.save_button = button("Save", self._save)
        self.save_button.setDefault(True)
        self.text.textChanged.connect(self._enable_saving)
        layout = self.column
        layout.addWidget(self.text)
        layout.addLayout(row(None, button("Cancel", self.reject), self.save_button))

    def _enable_saving(self) -> None:
        self.save_button.setEnabled(bool(self.text.toPlainText().strip()))

    def _save(self) -> None:
        self.text.finish_correction()
        self.accept()
