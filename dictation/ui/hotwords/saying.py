"""The dialog in which the user says a term three times, and what the model heard is kept."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from dictation.app.controller import Controller
from dictation.app.state import Comparison
from dictation.errors import DictationError
from dictation.hotwords.retyped import MOST_WORDS
from dictation.hotwords.teaching import SAYINGS, sayings_in
from dictation.hotwords.term import Hotword
from dictation.ui.bridge import Bridge
from dictation.ui.hotwords.entry import TermField
from dictation.ui.hotwords.listening import ListeningDialog
from dictation.ui.hotwords.teacher import languages_of, teach
from dictation.ui.widgets import button, label, row

_ASKING = "Say the term three times, as you would in a sentence, with a pause after each."


class SayingDialog(ListeningDialog):
    taught = Signal(str)
    """What has come of it, for the user."""

    def __init__(self, parent: QWidget, controller: Controller, bridge: Bridge, term: str) -> None:
        super().__init__(parent, controller, bridge, "Say a term", 540)
        self._sayings: list[str] = []
        self.note.setText(_ASKING)
        self.term = TermField("The term, as it should be written", controller.hotwords, term)
        self.heard = QListWidget()
        self.heard.setAccessibleName("What Dictation heard")
        self.heard.setWordWrap(True)
        self.heard.setMinimumHeight(SAYINGS * (2 * self.fontMetrics().height() + 8) + 12)
        self.keep_button = button("Save", self._keep)
        self.keep_button.setDefault(True)
        layout = self.column
        layout.setSpacing(4)
        layout.addWidget(self.note)
        for field in (self.term, self.heard):
            layout.addSpacing(10)
            layout.addWidget(label(field.accessibleName(), role="note"))
            layout.addWidget(field)
        layout.addSpacing(10)
        cancel = button("Cancel", self.reject)
        layout.addLayout(row(self.record_bar, cancel, self.keep_button, stretch=self.record_bar))
        self.term.textChanged.connect(self._show_sayings)
        self.term.setFocus()
        self._show_sayings()
        self.listen(start=True)

    def listen(self, start: bool) -> None:
        if start and len(self._sayings) == SAYINGS:
            self._sayings = []
            self._show_sayings()
            self.tell(_ASKING)
        super().listen(start)

    def hear(self, comparison: Comparison) -> None:
        if not comparison.without_hotwords or len(self._sayings) == SAYINGS:
            return
        sayings = sayings_in(comparison.without_hotwords.text)
        if any(len(s.split()) >= len(self.term.text().split()) + MOST_WORDS for s in sayings):
            self.tell("That sounded like a sentence. Say the term by itself.")
            return
        self._sayings = [*self._sayings, *sayings][:SAYINGS]
        self._show_sayings()
        if len(self._sayings) < SAYINGS:
            self.tell(f"That was {len(self._sayings)} of {SAYINGS}. Say it again.")
        else:
            self.listen(start=False)
            self.tell(f"{self._outcome()} Press Record to start again.")

    def _outcome(self) -> str:
        if all(map(self._why_not_kept, self._sayings)):
            return "There is no new sound to learn. Save adds the term as it is spelt."
        return "After you save, the ticked words will be written as your term."

    def _show_sayings(self) -> None:
        unticked = self._unticked()
        self.heard.clear()
        for saying in self._sayings:
            remark = self._why_not_kept(saying)
            item = QListWidgetItem(f"{saying}\n{remark}" if remark else saying, self.heard)
            if not remark:
                states = Qt.CheckState
                item.setCheckState(states.Unchecked if saying in unticked else states.Checked)
        self.keep_button.setEnabled(bool(self._sayings and self.term.text().strip()))

    def _why_not_kept(self, saying: str) -> str:
        book, languages = self.controller.hotwords, languages_of(self.controller.state)
        try:
            _, lesson = book.lesson(self.term.text(), [saying], languages)
        except DictationError:  # it is told if the user tries to keep it
            return ""
        if lesson.refused:
            return "Ordinary words, so they will not be changed to your term."
        return "" if lesson.new_forms else "This already comes out as your term."

    def _unticked(self) -> set[str]:
        items = map(self.heard.item, range(self.heard.count()))
        return {each.text() for each in items if each.checkState() is Qt.CheckState.Unchecked}

    def _keep(self) -> None:
        kept = [saying for saying in self._sayings if saying not in self._unticked()]
        try:
            Hotword(self.term.text(), sounds_like=tuple(kept))
        except DictationError as error:
            self.tell(str(error))
            return
        self.taught.emit(teach(self.controller, self.term.text(), kept))
        self.accept()
