"""The editor's menu for naming, merging and finding speakers."""

import time
from collections.abc import Callable
from functools import partial
from itertools import count
from threading import Event
from typing import TypeVar

from PySide6.QtWidgets import QMenu, QWidget
from shiboken6 import isValid

from dictation.app.controller import Controller
from dictation.app.voices import OnProgress, regrouped, voice_in
from dictation.errors import CancelledError, DictationError, explained
from dictation.speakers.clustering import MOST_SPEAKERS, Voice
from dictation.speakers.diarizer import Speakers
from dictation.speakers.naming import numbered
from dictation.text.recording import Line
from dictation.ui.banner import Banner
from dictation.ui.bridge import Bridge
from dictation.ui.recordings.dialogs import NameDialog, VoicesDialog
from dictation.ui.recordings.text import RecordingText
from dictation.ui.widgets import add_action, open_dialog

T = TypeVar("T")

_REPORT_EVERY_S = 0.25
_USUAL_COUNTS = 10


class SpeakerMenu(QMenu):
    """Its commands are about the paragraph at the caret."""

    def __init__(
        self, parent: QWidget, text: RecordingText, controller: Controller, bridge: Bridge
    ) -> None:
        super().__init__(parent)
        self._editor = parent
        self._text = text
        self._controller = controller
        self._bridge = bridge
        self._cancelled = Event()
        self.news = Banner()
        self.name_action = add_action(self, "&Name this speaker…", self._ask_name, "F2")
        self.give = self.addMenu("&Give this turn to")
        self.merge = self.addMenu("&Merge this speaker with")
        self.addSeparator()
        self.counts = counts = self.addMenu("N&umber of speakers")
        add_action(counts, "Detect", partial(self._regroup, None))
        for number in range(1, MOST_SPEAKERS + 1):
            counts = counts.addMenu("More") if number == _USUAL_COUNTS + 1 else counts
            add_action(counts, str(number), partial(self._regroup, number))
        add_action(
            self, "&Remembered voices…", lambda: open_dialog(VoicesDialog(parent, controller))
        )
        self.aboutToShow.connect(self._refresh)

    def cancel(self) -> None:
        self._cancelled.set()

    def _refresh(self) -> None:
        text = self._text
        own, names = text.speaker(), text.recording.speakers
        self.give.clear()
        self.merge.clear()
        for name in names:
            if name != own:
                title = name.replace("&", "&&")
                add_action(self.give, title, partial(text.give_turn, name))
                add_action(self.merge, title, partial(text.rename_speaker, name))
        new = next(name for name in map(numbered, count(len(names) + 1)) if name not in names)
        add_action(self.give, "Someone else…", lambda: self._ask(new, text.give_turn))
        self.merge.setEnabled(bool(own) and len(names) > 1)

    def _ask_name(self) -> None:
        self._ask(self._text.speaker(), self._text.rename_speaker)

    def _ask(self, name: str, apply: Callable[[str], None]) -> None:
        def accept() -> None:
            apply(dialog.name)
            if dialog.remember.isChecked() and dialog.remember.isEnabled():
                work = partial(voice_in, self._text.recording, dialog.name)
                self._run("Learning the voice…", work, partial(self._remember, dialog.name))

        others = [*self._text.recording.speakers, *self._controller.voices.known()]
        dialog = NameDialog(self._editor, name, others, self._text.is_private)
        dialog.accepted.connect(accept)
        open_dialog(dialog)

    def _remember(self, name: str, voice: Voice) -> None:
        self._controller.voices.remember(name, voice)
        self.news.tell(f"{name} will be named in later recordings and captions.")

    def _regroup(self, number: int | None) -> None:
        before = self._text.recording

        def show(lines: list[Line]) -> None:
            if self._text.recording.paragraphs != before.paragraphs:
                self._regroup(number)  # the user has typed meanwhile
                return
            self._text.replace_lines(lines)
            found = max(1, len(self._text.recording.speakers))
            self.news.tell(f"Speakers found: {found}.")

        speakers = Speakers(number, self._controller.voices.known())
        self._run("Finding the speakers…", partial(regrouped, before, speakers), show)

    def _run(self, title: str, work: Callable[[OnProgress], T], then: Callable[[T], None]) -> None:
        """In the background, with progress. It takes the place of any earlier work."""
        self.cancel()
        cancelled = self._cancelled = Event()
        heard = self._text.recording.heard
        total, told_at = int(heard[-1].end) if heard else 0, 0.0

        def if_wanted(step: Callable[[], object]) -> None:
            if isValid(self) and not cancelled.is_set():
                try:
                    step()
                except DictationError as error:
                    self.news.tell(str(error))

        def advance(seconds: float) -> None:
            nonlocal told_at
            if cancelled.is_set() or self._controller.is_closed:
                raise CancelledError
            if time.monotonic() - told_at > _REPORT_EVERY_S:
                told_at, progress = time.monotonic(), (min(int(seconds), total), total)
                tell = partial(self.news.tell, title, ("Cancel", cancelled.set), progress)
                self._bridge.call_soon(partial(if_wanted, tell))

        def run() -> Callable[[], object]:
            try:
                advance(0)
                return partial(then, work(advance))
            except Exception as error:
                return partial(self.news.tell, str(explained(error)))

        self._bridge.in_background(run, if_wanted)
