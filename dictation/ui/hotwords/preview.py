"""The dialog that shows a list as it is understood, before it is imported."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QGridLayout,
    QScrollArea,
    QWidget,
)

from dictation.errors import DictationError
from dictation.hotwords.lists import table_of_text
from dictation.hotwords.lists.guesses import WAYS
from dictation.hotwords.lists.table import Column, Columns, Table
from dictation.hotwords.term import Hotword
from dictation.storage.import_export import read_table
from dictation.ui.bridge import Bridge
from dictation.ui.hotwords.table import HotwordTable
from dictation.ui.layouts import Dialog, scaled
from dictation.ui.pickers import Picker
from dictation.ui.widgets import ElidedLabel, announce, button, label, row

_MOST_COLUMNS = 100
_COLUMN_WIDTH = 150
_MEANINGS = [("Ignore", ""), *((column.capitalize(), column.value) for column in Column)]
_ENCODINGS = [
    ("Western (Windows-1252)", "windows-1252"),
    ("Western (ISO 8859-1)", "iso-8859-1"),
    ("Western (Mac)", "mac_roman"),
    ("Western (MS-DOS)", "cp850"),
    ("Central European (Windows-1250)", "cp1250"),
    ("Central European (ISO 8859-2)", "iso-8859-2"),
    ("Baltic (Windows-1257)", "cp1257"),
    ("Turkish (Windows-1254)", "cp1254"),
    ("Cyrillic (Windows-1251)", "cp1251"),
    ("Cyrillic (KOI8-R)", "koi8-r"),
    ("Greek (Windows-1253)", "cp1253"),
    ("Hebrew (Windows-1255)", "cp1255"),
    ("Arabic (Windows-1256)", "cp1256"),
    ("Thai (Windows-874)", "cp874"),
    ("Vietnamese (Windows-1258)", "cp1258"),
    ("Japanese (Shift JIS)", "cp932"),
    ("Chinese, simplified (GB 18030)", "gb18030"),
    ("Chinese, traditional (Big5)", "cp950"),
    ("Korean (Windows-949)", "cp949"),
]


@dataclass(frozen=True)
class _Outcome:
    table: Table
    assumed_encoding: str = ""
    problem: str = ""
    hotwords: tuple[Hotword, ...] = ()
    notices: tuple[str, ...] = ()


class ImportPreview(Dialog):
    """Once it is accepted, `hotwords` are those that it showed."""

    def __init__(self, parent: QWidget, bridge: Bridge, source: Path | str) -> None:
        """`source` is a file, or pasted text."""
        super().__init__(
            parent, f"Import {source.name}" if isinstance(source, Path) else "Add terms", 700, 540
        )
        self._bridge = bridge
        self._source = source
        self._table = Table(())
        self._chosen: Columns = ()
        self._encoding: str | None = None
        self._answers: dict[str, str] = {}
        self._request = 0
        self.guess_pickers: dict[str, Picker] = {}
        self._guesses = QFormLayout(labelAlignment=Qt.AlignmentFlag.AlignVCenter)
        self.hotwords: tuple[Hotword, ...] = ()
        self.column_pickers: list[Picker] = []
        self.encoding = Picker("Encoding", self._choose_encoding)
        self._encoding_row = QWidget(visible=False)
        hint = label("If the letters look wrong, choose another encoding.", wrap=True)
        beside = row(hint, self.encoding, stretch=hint)
        beside.setContentsMargins(0, 0, 0, 0)
        self._encoding_row.setLayout(beside)
        self._columns = QScrollArea(widgetResizable=True)
        self._columns.hide()
        self._columns.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._columns.setFrameShape(QScrollArea.Shape.NoFrame)
        self.terms = HotwordTable(hits=None)
        self.notices = label(role="note", wrap=True)
        self.problem = label(role="error", wrap=True)
        self.skip_first = QCheckBox("The first line is a heading")
        self.skip_first.clicked.connect(lambda: self._start(partial(_Outcome, self._table)))
        self.import_button = button("Import", self.accept)
        self.import_button.setDefault(True)
        layout = self.column
        layout.addWidget(self._encoding_row)
        layout.addLayout(self._guesses)
        for widget in (self._columns, self.terms, self.notices, self.problem):
            layout.addWidget(widget, int(widget is self.terms))
        layout.addLayout(
            row(self.skip_first, None, button("Cancel", self.reject), self.import_button)
        )
        self._read()

    def done(self, result: int) -> None:
        self._request += 1  # work that is still running has nowhere to show its result
        super().done(result)

    def _read(self) -> None:
        self._start(partial(_read_source, self._source, self._encoding, dict(self._answers)))

    def _choose_encoding(self, encoding: str) -> None:
        self._encoding = encoding
        self._read()

    def _answer(self, question: str, answer: str) -> None:
        self._answers[question] = answer
        self._chosen = ()  # the columns may be others now
        self._read()

    def _choose_columns(self, _meaning: str) -> None:
        meanings = [picker.currentData() for picker in self.column_pickers]
        self._chosen = tuple(Column(meaning) if meaning else None for meaning in meanings)
        self._start(partial(_Outcome, self._table))

    def _start(self, read: Callable[[], _Outcome]) -> None:
        self._request += 1
        self.import_button.setEnabled(False)
        chosen, skip_first = self._chosen, self.skip_first.isChecked()
        self._bridge.in_background(
            lambda: _with_hotwords(read(), chosen, skip_first), partial(self._show, self._request)
        )

    def _show(self, request: int, outcome: _Outcome) -> None:
        if request != self._request:
            return
        if outcome.assumed_encoding:
            self.encoding.offer(_ENCODINGS, outcome.assumed_encoding)
            self._encoding_row.show()
        if outcome.table is not self._table:
            self._table = outcome.table
            self._offer_columns(outcome.table)
            self._offer_guesses(outcome.table)
        has_heading = outcome.table.headings or "heading" in self.guess_pickers
        self.skip_first.setVisible(bool(outcome.table.rows) and not has_heading)
        self.hotwords = outcome.hotwords
        self.terms.hint = "" if outcome.problem else "There are no terms in it."
        self.terms.terms.show_rows(self.hotwords[::-1], "")  # the table puts the last one first
        notices = "\n".join(outcome.notices)
        for line, text in ((self.notices, notices), (self.problem, outcome.problem)):
            line.setText(text)
            line.setVisible(bool(text))
        count = len(self.hotwords)
        self.import_button.setText(f"Import {count:,} terms" if count > 1 else "Import")
        self.import_button.setEnabled(count > 0)
        announce(self, outcome.problem or self.import_button.text())

    def _offer_guesses(self, table: Table) -> None:
        """A picker for each thing that can be read in several ways."""
        guesses = {guess.question: guess for guess in table.guesses}
        for question, guess in guesses.items():
            if question not in self.guess_pickers:
                picker = Picker(guess.subject, partial(self._answer, question))
                self.guess_pickers[question] = picker
                self._guesses.addRow(label(f"Read {guess.subject} as"), picker)
            ways = [(title, way) for way, title in WAYS[question].items()]
            self.guess_pickers[question].offer(ways, guess.answer)
        for question, picker in self.guess_pickers.items():
            self._guesses.setRowVisible(picker, question in guesses)

    def _offer_columns(self, table: Table) -> None:
        """A picker for each column that holds anything, over the first thing that it holds."""
        holder = QWidget()
        grid = QGridLayout(holder)
        grid.setContentsMargins(0, 0, 0, 0)
        meanings = self._chosen or table.columns
        self.column_pickers = []
        for index, example in enumerate(table.examples()[:_MOST_COLUMNS]):
            heading = "".join(table.headings[index : index + 1]) or f"Column {index + 1}"
            picker = Picker(heading, self._choose_columns)
            picker.offer(_MEANINGS, (meanings[index] if index < len(meanings) else None) or "")
            self.column_pickers.append(picker)
            cells = (
                ElidedLabel(_short(heading)),
                picker,
                ElidedLabel(_short(example), role="note"),
            )
            for place, widget in enumerate(cells if example else ()):
                widget.setFixedWidth(scaled(self, _COLUMN_WIDTH))
                grid.addWidget(widget, place, index)
        grid.setColumnStretch(len(self.column_pickers), 1)
        self._columns.setWidget(holder)
        bar = self._columns.horizontalScrollBar().sizeHint().height()
        self._columns.setFixedHeight(holder.sizeHint().height() + bar)
        self._columns.setVisible(len(self.column_pickers) > 1)


def _read_source(source: Path | str, encoding: str | None, answers: dict[str, str]) -> _Outcome:
    if isinstance(source, str):
        return _Outcome(table_of_text(source, "", answers))
    assumed: list[str] = []
    try:
        table, problem = read_table(source, encoding, assumed.append, answers), ""
    except DictationError as error:
        table, problem = Table(()), str(error)
    return _Outcome(table, "".join(assumed), problem)


def _with_hotwords(outcome: _Outcome, chosen: Columns, skip_first: bool) -> _Outcome:
    table = outcome.table.with_columns(chosen) if chosen else outcome.table
    if skip_first:
        table = replace(table, rows=table.rows[1:])
    notices: list[str] = []
    try:
        return replace(outcome, hotwords=table.hotwords(notices.append), notices=tuple(notices))
    except DictationError as error:
        return replace(outcome, problem=str(error))


def _short(text: str) -> str:
    return " ".join(text[:200].split())
