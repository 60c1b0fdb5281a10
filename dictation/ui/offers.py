"""Asks about a hotword in the overlay, where the user works, and takes the answer."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from dictation.app.state import CloseCall, NewHotword, Request
from dictation.hotwords.retyped import Correction
from dictation.text.commands import Action, Commands, key
from dictation.ui.hotwords.teacher import languages_of
from dictation.ui.overlay import Overlay
from dictation.ui.window import MainWindow

# It can still be taken for a while after the overlay has gone: the user must read, and then speak.
_OPEN_MS = 15_000


class Offers(QObject):
    """One is open at a time. An offer to teach also waits in the window."""

    def __init__(self, window: MainWindow, overlay: Overlay) -> None:
        super().__init__(window)
        self._window = window
        self._overlay = overlay
        self._controller = window.controller
        self._accept: Callable[[], object] | None = None
        self._closes = QTimer(self, singleShot=True, interval=_OPEN_MS)
        self._closes.timeout.connect(self._close)
        window.bridge.correction.connect(self._offer_teaching)
        window.bridge.close_call.connect(self._offer_term)
        window.bridge.new_hotword.connect(self._remember)
        window.bridge.request.connect(self._obey)

    def _offer_teaching(self, correction: Correction) -> None:
        if question := self._window.offer_banner.question_about(correction):
            self._open(question, self._teach, self._spoken_command())

    def _offer_term(self, call: CloseCall) -> None:
        if self._accept != self._teach:
            question = f"Did you say “{call.term}”, not “{call.heard}”?"
            self._open(question, lambda: self._controller.outputs.correct(call.heard, call.term))

    def _open(self, question: str, accept: Callable[[], object], spoken: str = "") -> None:
        keys = self._controller.accept_key
        ways = [f"press {keys}"] * bool(keys) + [f"say “{spoken}”"] * bool(spoken)
        if self._overlay.tell(f"{question} If so, {' or '.join(ways)}." if ways else question):
            self._accept = accept
            self._controller.bind_accept_key(True)
            self._closes.start()

    def _obey(self, request: Request) -> None:
        if request is Request.ACCEPT and (accept := self._accept):
            self._close()
            self._overlay.tell("")
            accept()

    def _remember(self, new: NewHotword) -> None:
        if self._accept == self._teach:
            self._obey(Request.ACCEPT)
        else:
            told = self._window.panel.add_correction(new.term, new.term)
            self._overlay.tell("" if self._window.isActiveWindow() else told)

    def _teach(self) -> None:
        self._overlay.tell(self._window.offer_banner.accept())

    def _close(self) -> None:
        self._accept = None
        self._closes.stop()
        self._controller.bind_accept_key(False)

    def _spoken_command(self) -> str:
        language = languages_of(self._controller.state)[0]
        commands = self._controller.preferences.commands_in_use.get(language, Commands())
        return next(
            (p for p in commands.phrases if commands.actions.get(key(p)) is Action.REMEMBER), ""
        )
