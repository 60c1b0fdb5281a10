"""The window's part in editing by voice: the transcript's selection, and the sheet of commands."""

from html import escape

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QTextBrowser, QWidget

from dictation.app.controller import Controller
from dictation.app.state import Request, State, TranscriptEdit
from dictation.text.commands import Commands
from dictation.text.sheet import sheet
from dictation.ui.bridge import Bridge
from dictation.ui.concealing import concealed
from dictation.ui.hotwords.teacher import languages_of
from dictation.ui.layouts import Dialog
from dictation.ui.transcript_view import TranscriptView
from dictation.ui.widgets import button, keep_lines_visible, row

_LOOK_MS = 200


class CommandSheet(Dialog):
    def __init__(self) -> None:
        """It has no parent, so that it can show while the window is closed."""
        super().__init__(None, "What you can say", 600, 640)
        self.text = QTextBrowser()
        self.text.setAccessibleName("Spoken commands")
        self.text.document().setDocumentMargin(16)
        keep_lines_visible(self.text, 8)
        self.column.addWidget(self.text)
        self.column.addLayout(row(None, button("Close", self.reject)))

    def fill(self, commands: Commands, language: str) -> None:
        rows = []
        for title, own in sheet(commands, language).items():
            rows.append(f"<tr><td colspan=2><h3>{escape(title)}</h3></td></tr>")
            for ways, does in own:
                said = "<br>".join(map(escape, ways))
                rows.append(f"<tr><td width=55%><b>{said}</b></td><td>{escape(does)}</td></tr>")
        note = "<p>Say a command by itself, with a pause before and after it.</p>"
        self.text.setHtml(f"{note}<table width=100% cellpadding=4>{''.join(rows)}</table>")


class SpokenCommands(QObject):
    """Make it after the window has connected `bridge.transcript_edit`, which must act first."""

    def __init__(
        self, window: QWidget, controller: Controller, bridge: Bridge, transcript: TranscriptView
    ) -> None:
        super().__init__(window)
        self.sheet: CommandSheet | None = None
        self._window = window
        self._controller = controller
        self._transcript = transcript
        # Qt has no signal for a menu that opens.
        self._looks = QTimer(self, interval=_LOOK_MS)
        self._looks.timeout.connect(self._note_menus)
        bridge.state.connect(self._follow)
        bridge.transcript_edit.connect(self._show_selection)
        bridge.request.connect(self._obey)

    def show_sheet(self, *, takes_focus: bool = True) -> None:
        if self.sheet is None:
            self.sheet = CommandSheet()
            self._window.destroyed.connect(self.sheet.deleteLater)
        state, commands = self._controller.state, self._controller.preferences.commands_in_use
        language = next((each for each in languages_of(state) if each in commands), "en")
        if commands:
            self.sheet.fill(commands[language], language)
        else:
            self.sheet.text.setPlainText("Spoken commands are turned off in Settings › Dictating.")
        self.sheet.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not takes_focus)
        self.sheet.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint, not takes_focus)
        self.sheet.show()

    def _obey(self, request: Request) -> None:
        if request is Request.COMMANDS and self.sheet and self.sheet.isVisible():
            self.sheet.hide()
        elif request is Request.COMMANDS:
            self.show_sheet(takes_focus=False)  # so that dictation goes on where it was

    def _show_selection(self, edit: TranscriptEdit) -> None:
        view = self._transcript
        if edit.selection:
            start, end = (max(len(view.marked.text) + offset, 0) for offset in edit.selection)
            view.setTextCursor(view.cursor_over((start, end)))
        if edit.copied and view.is_private:
            QGuiApplication.clipboard().setMimeData(concealed(edit.copied))
        elif edit.copied:
            QGuiApplication.clipboard().setText(edit.copied)

    def _follow(self, state: State) -> None:
        if not state.phase.in_session:
            self._looks.stop()
        elif not self._looks.isActive():
            self._note_menus()
            self._looks.start()

    def _note_menus(self) -> None:
        active, transcript = QApplication.activeWindow(), self._controller.outputs.transcript
        if QApplication.activePopupWidget():
            transcript.is_covered = True
        elif active or not self._controller.outputs.own_window_is_active:
            transcript.is_covered = active not in (None, self._window)
