"""The page of the user's own spoken commands."""

from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from dictation.app.controller import Controller
from dictation.errors import DictationError
from dictation.storage.own_commands import Kind, OwnCommand, read_own_commands
from dictation.text.commands import Commands, key
from dictation.ui.hotwords.teacher import languages_of
from dictation.ui.pickers import Picker, language_choices
from dictation.ui.settings.fields import Page
from dictation.ui.widgets import button, keep_lines_visible, label, row, row_table

_KEYS, _WORDS, _EXACT, _ACTION, _OFF = "keys", "words", "exact", "action", "off"
_DOES = {
    _KEYS: ("Press keys", "Ctrl+S, or Alt+F, Enter"),
    _WORDS: ("Write text", ":-)"),
    _EXACT: ("Write text, adding no spaces", "\\n is a line break"),
    _ACTION: ("Run another command", "scratch that"),
    _OFF: ("Write it as ordinary words", ""),
}
_NOTE = "Add phrases that press keys or write text. Help › What you can say lists all commands."


class CommandsPage(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._is_showing = False
        self.table = row_table("Your commands", 3)
        self.table.setHorizontalHeaderLabels(["When I say", "Result", "App"])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.setSelectionMode(self.table.SelectionMode.SingleSelection)
        self.add_button, self.remove_button = (
            button("Add", self._add),
            button("Remove", self._remove),
        )
        self.phrase = QLineEdit(placeholderText="Up to five words")
        self.does = Picker("Action", lambda _: self._store())
        self.value = QLineEdit()
        self.app = QLineEdit(placeholderText="All apps")
        self.language = Picker("Language", lambda _: self._store())
        self._details = Page(controller.state.settings)
        self.note = label(_NOTE, role="note", wrap=True)
        self._lay_out()
        try:
            self._saved = read_own_commands(controller.folder)
        except DictationError as error:
            self._saved = []
            self.note.setText(str(error))
            self.add_button.setEnabled(False)
        self._commands = list(self._saved)
        self.table.setRowCount(len(self._commands))
        for index in range(len(self._commands)):
            self._list(index)
        self.table.currentCellChanged.connect(self._show)
        for field in (self.phrase, self.value, self.app):
            field.textChanged.connect(self._store)
        self.table.setCurrentCell(0, 0)
        self._show()

    def values(self) -> dict[str, object]:
        """Commands are no settings: they have a file of their own."""
        return {}

    def save(self) -> None:
        """Raises `DictationError` if one of them is faulty."""
        commands = [each for each in self._commands if each.phrase or each.value.strip()]
        if commands != self._saved:
            self._controller.preferences.save_own_commands(commands)
            self._saved = commands

    def _lay_out(self) -> None:
        details = self._details
        details.form.setContentsMargins(0, 0, 0, 0)
        details.add_row("When I say", self.phrase, "To press keys, say the phrase by itself.")
        details.add_row("Action", self.does)
        details.add_row("Keys or text", self.value)
        details.add_row("Only in app", self.app)
        details.add_row("Language", self.language)
        keep_lines_visible(self.table, 6)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 12, 0)
        layout.addWidget(self.note)
        layout.addWidget(self.table, 1)
        layout.addLayout(row(self.add_button, self.remove_button, None))
        layout.addWidget(self._details)

    def _add(self) -> None:
        self._commands.append(OwnCommand(languages_of(self._controller.state)[0], "", "keys", ""))
        self.table.setRowCount(len(self._commands))
        self._list(len(self._commands) - 1)
        self.table.setCurrentCell(len(self._commands) - 1, 0)
        self.phrase.setFocus()

    def _remove(self) -> None:
        index = self.table.currentRow()
        self.table.setCurrentCell(-1, -1)
        del self._commands[index]
        self.table.removeRow(index)
        self.table.setCurrentCell(min(index, len(self._commands) - 1), 0)

    def _list(self, index: int) -> None:
        command = self._commands[index]
        does, value = _as_shown(command)
        result = {_KEYS: value, _ACTION: f"Same as {value}", _OFF: "No command"}.get(
            does, f"“{value}”"
        )
        for column, text in enumerate((command.phrase, result, command.app or "All")):
            self.table.setItem(index, column, QTableWidgetItem(text))

    def _show(self) -> None:
        index = self.table.currentRow()
        command = self._commands[index] if index >= 0 else OwnCommand("en", "", "keys", "")
        does, value = _as_shown(command)
        known = (*self._controller.state.languages, *self._controller.preferences.commands_in_use)
        languages = [
            each for each in language_choices(tuple(dict.fromkeys(known))) if each[1] in known
        ]
        if command.language not in known:
            languages.append((command.language, command.language))
        self._is_showing = True
        self._details.setVisible(index >= 0)
        self.remove_button.setEnabled(index >= 0)
        self.phrase.setText(command.phrase)
        self.does.offer([(title, name) for name, (title, _) in _DOES.items()], does)
        self.value.setText(value)
        self.app.setText(command.app)
        self.language.offer(languages, command.language)
        self._is_showing = False
        self._fit_fields()

    def _fit_fields(self) -> None:
        does = self.does.currentData()
        self.value.setPlaceholderText(_DOES[does][1])
        self.value.setEnabled(does != _OFF)
        self.app.setEnabled(does == _KEYS)

    def _store(self) -> None:
        if self._is_showing or (index := self.table.currentRow()) < 0:
            return
        does, typed, language = (
            self.does.currentData(),
            self.value.text(),
            self.language.currentData(),
        )
        known = self._controller.preferences.commands_in_use.get(language, Commands())
        text = typed.replace("\\n", "\n")
        stored: dict[str, tuple[Kind, str]] = {
            _KEYS: ("keys", typed.strip()),
            _WORDS: ("marks", f" {text.strip(' ')} "),
            _EXACT: ("marks", text),
            _ACTION: ("actions", str(known.actions.get(key(typed), typed.strip()))),
            _OFF: ("actions", ""),
        }
        app = self.app.text().strip() * (does == _KEYS)
        self._commands[index] = OwnCommand(language, self.phrase.text().strip(), *stored[does], app)
        self._list(index)
        self._fit_fields()


def _as_shown(command: OwnCommand) -> tuple[str, str]:
    value = command.value.replace("\n", "\\n")
    if command.kind == "keys":
        return _KEYS, value
    if not value:
        return _OFF, ""
    if command.kind == "actions":
        return _ACTION, value
    return (_WORDS, value[1:-1]) if value[0] == value[-1] == " " else (_EXACT, value)
