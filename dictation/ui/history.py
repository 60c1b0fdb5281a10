"""The dialog that shows what was dictated."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QDateTime, QLocale, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from dictation.app.controller import Controller
from dictation.app.stores import stores_of
from dictation.storage.history import Entry
from dictation.text.spacing import join
from dictation.ui.bridge import Bridge
from dictation.ui.history_delete import DeleteAllDialog
from dictation.ui.history_sound import SoundPanel
from dictation.ui.history_text import HistoryText
from dictation.ui.hotwords.teacher import OfferBanner
from dictation.ui.layouts import Dialog
from dictation.ui.widgets import button, keep_lines_visible, label, open_dialog, row, row_table
from dictation.ui.word_menu import NearTerms

_MOST_SHOWN = 300


class HistoryDialog(Dialog):
    deleted = Signal()
    """Any store of words may have been emptied."""

    def __init__(
        self, parent: QWidget, controller: Controller, bridge: Bridge, insert: Callable[[str], None]
    ) -> None:
        super().__init__(parent, "History", 640, 500)
        self._controller = controller
        self._history = controller.history
        self._settings = controller.state.settings
        self._bridge = bridge
        self._insert = insert
        self._entries: list[Entry] = []
        self._asked = 0
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the history")
        self.as_spoken = QCheckBox("As spoken")
        self.as_spoken.setToolTip("Show, copy and insert the words as heard, before polishing")
        self.list = _table()
        near_terms = NearTerms(controller.hotwords, bridge)
        self.texts = HistoryText(self.list, lambda index: self._entries[index], near_terms)
        self.offer = OfferBanner(controller, bridge)
        self.sound = SoundPanel(controller, bridge)
        self.note = label(role="note", wrap=True)
        self.insert_button = button("Insert again", self._insert_again)
        self.copy_button = button("Copy", self._copy)
        self.delete_button = button("Delete", self._delete)
        self.clear_button = button("Delete all…", self._clear, role="quiet")
        layout = self.column
        layout.addLayout(row(self.search, self.as_spoken, stretch=self.search))
        for widget in (self.list, self.sound, self.offer, self.note):
            layout.addWidget(widget, int(widget is self.list))
        keep_lines_visible(self.list, 4)
        on_selection = (self.insert_button, self.copy_button, self.delete_button)
        layout.addLayout(row(*on_selection, self.clear_button, None, button("Close", self.reject)))
        self.search.textChanged.connect(lambda: self._refresh())
        self.as_spoken.toggled.connect(self._show_texts)
        self.list.itemSelectionChanged.connect(self._enable_buttons)
        self.texts.changed.connect(self._keep_corrected)
        self.texts.corrected.connect(self.offer.offer)
        self.sound.replaced.connect(self._replace)
        QShortcut(QKeySequence.StandardKey.Delete, self.list, self._delete)
        self._refresh()

    def done(self, result: int) -> None:
        self._asked += 1  # an answer that is still on its way must not touch the closed dialog
        self.sound.finish()
        super().done(result)

    def _refresh(self, change: Callable[[], None] = lambda: None) -> None:
        self._asked += 1
        wanted = self.search.text()

        def look() -> list[Entry]:
            change()
            return self._history.search(wanted, _MOST_SHOWN)

        self._bridge.in_background(look, partial(self._show, self._asked))

    def _show(self, asked: int, entries: list[Entry]) -> None:
        if asked != self._asked:
            return
        chosen = [entry.id for entry in self._selected()]
        self.list.setRowCount(0)
        self._entries = entries
        self.list.setRowCount(len(entries))
        for index, entry in enumerate(entries):
            moment = QDateTime.fromSecsSinceEpoch(int(entry.at))
            when = QLocale().toString(moment, QLocale.FormatType.ShortFormat)
            origin = QTableWidgetItem(f"{when}\n{entry.app}".strip())
            origin.setForeground(self.palette().placeholderText())
            self.list.setItem(index, 1, origin)
        self._show_texts()
        rows = (index for index, entry in enumerate(entries) if entry.id in chosen)
        self.list.selectRow(next(rows, 0))
        self.note.setText(self._summary())
        self._enable_buttons()

    def _show_texts(self) -> None:
        for index, entry in enumerate(self._entries):
            self.list.setItem(index, 0, QTableWidgetItem(self._text_of(entry).strip()))

    def _keep_corrected(self, entry: Entry) -> None:
        self._entries = [entry if each.id == entry.id else each for each in self._entries]
        self._show_texts()
        self._bridge.in_background(partial(self._history.update, entry), lambda _: None)

    def _text_of(self, entry: Entry) -> str:
        return entry.as_spoken if self.as_spoken.isChecked() else entry.text

    def _summary(self) -> str:
        days = self._settings.expiry_days
        if self._settings.private:
            rule = "Private mode is on, so nothing is added."
        else:
            rule = (
                f"Text is kept for {days:g} days." if days else "Text is kept until you delete it."
            )
        if len(self._entries) == _MOST_SHOWN:
            return f"These are the newest {_MOST_SHOWN}; search for older ones. {rule}"
        return rule if self._entries else f"Nothing was found. {rule}"

    def _selected(self) -> list[Entry]:
        """Oldest first."""
        rows = sorted({index.row() for index in self.list.selectedIndexes()}, reverse=True)
        return [self._entries[each] for each in rows]

    def _enable_buttons(self) -> None:
        for each in (self.insert_button, self.copy_button, self.delete_button):
            each.setEnabled(bool(self.list.selectedIndexes()))
        selected = self._selected()
        self.sound.show_entry(selected[0] if len(selected) == 1 else None)

    def _replace(self, entry: Entry) -> None:
        self._refresh(partial(self._history.update, entry))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(join(map(self._text_of, self._selected())))

    def _insert_again(self) -> None:
        text = join(map(self._text_of, self._selected()))
        self.accept()
        self._insert(text)

    def _delete(self) -> None:
        self._refresh(partial(self._history.delete, [entry.id for entry in self._selected()]))

    def _clear(self) -> None:
        dialog = DeleteAllDialog(self, stores_of(self._controller))
        dialog.finished.connect(lambda: self._refresh())
        dialog.finished.connect(self.deleted)
        open_dialog(dialog)


def _table() -> QTableWidget:
    table = row_table("Dictated text", 2)
    table.setTextElideMode(Qt.TextElideMode.ElideNone)
    rows, columns = table.verticalHeader(), table.horizontalHeader()
    for header in (rows, columns):
        header.hide()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    columns.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    rows.setMinimumSectionSize(3 * table.fontMetrics().height())
    return table
