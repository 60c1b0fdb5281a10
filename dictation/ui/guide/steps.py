"""Each step uses the real thing, so what is done here is done for good."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from dictation.app.controller import Controller
from dictation.app.state import Destination, State, TranscriptEdit
from dictation.errors import DictationError
from dictation.hotwords.lists.cells import split_terms
from dictation.hotwords.term import Hotword
from dictation.storage.settings import ALWAYS, HOLD, HOLD_OR_TAP
from dictation.ui.bridge import Bridge
from dictation.ui.desktop_notes import ALLOW_TYPING, WHY_CONSENT, bound_key_note
from dictation.ui.hotwords.panel import HotwordPanel
from dictation.ui.pickers import Picker
from dictation.ui.settings.key_field import MODES, KeyField, check_chosen
from dictation.ui.widgets import announce, button, label, row


class Step(QWidget):
    def __init__(self, title: str, text: str = "") -> None:
        super().__init__()
        self.title = title
        self.text = label(text, wrap=True)
        self.outcome = label(wrap=True)
        self.outcome.hide()
        self.body = QVBoxLayout()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 4, 0)
        layout.setSpacing(8)
        layout.addWidget(self.text)
        layout.addLayout(self.body)
        layout.addWidget(self.outcome)

    def show_state(self, state: State) -> None:
        """While it is the one that shows."""

    def leave(self) -> None:
        """The user goes on to another."""

    def tell(self, outcome: str) -> None:
        if outcome != self.outcome.text():
            self.outcome.setText(outcome)
            self.outcome.setVisible(bool(outcome))
            announce(self, outcome)


class SpeakStep(Step):
    def __init__(self, controller: Controller, bridge: Bridge) -> None:
        super().__init__(
            "Welcome. Say a sentence",
            "Press Record and speak. If the bars beside it do not move, choose another microphone "
            "at the bottom of the window. No sound leaves this computer.",
        )
        self._controller = controller
        bridge.transcript_edit.connect(self._hear)

    def leave(self) -> None:
        if self._controller.state.destination is Destination.TRANSCRIPT:
            self._controller.stop()

    def _hear(self, edit: TranscriptEdit) -> None:
        if edit.words:
            self.tell("✓ Your microphone works.")


class HotkeyStep(Step):
    def __init__(self, controller: Controller) -> None:
        super().__init__(
            "Choose a hotkey",
            "It dictates into any app. To change it, click its field and press the new keys.",
        )
        self._controller = controller
        self._shown = controller.state.settings.hotkey
        self.key = KeyField(self._shown)
        self.key.setAccessibleName("Hotkey")
        self.mode = Picker("To dictate", lambda mode: controller.change_settings(mode=mode))
        self.body.addLayout(row(self.key, self.mode, stretch=self.key))
        self.bound = label(role="note", wrap=True)
        self.body.addWidget(self.bound)
        self.key.textChanged.connect(self._choose)
        self.key.installEventFilter(self)

    def show_state(self, state: State) -> None:
        self.mode.offer(MODES, state.settings.mode)
        self.bound.setText(bound_key_note(state))
        self.bound.setVisible(bool(self.bound.text()))
        if state.settings.hotkey != self._shown:
            self._shown = state.settings.hotkey
            self.key.setText(self._shown)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._controller.pause_hotkeys(event.type() is QEvent.Type.FocusIn)
        return False

    def _choose(self, keys: str) -> None:
        try:
            check_chosen(keys, self._controller.state.settings.cancel_key)
        except DictationError as error:
            self.tell(str(error))
        else:
            self.tell("")
            self._controller.change_settings(hotkey=keys)


class TrialBox(QLineEdit):
    """While it has the focus, it is typed into like any other app's field."""


class TryStep(Step):
    def __init__(self, controller: Controller) -> None:
        super().__init__("Try it")
        self.allow_button = button(ALLOW_TYPING, controller.ask_consent)
        self.body.addLayout(row(self.allow_button, None))
        self.box = TrialBox(placeholderText="Your words appear here")
        self.box.setAccessibleName("Test box")
        self.box.textChanged.connect(lambda text: self.tell(text and "✓ That is all it takes."))
        self.body.addWidget(self.box)

    def show_state(self, state: State) -> None:
        was_asking = not self.allow_button.isHidden()
        self.allow_button.setVisible(state.needs_consent)
        self.box.setVisible(not state.needs_consent)
        self.setFocusProxy(self.allow_button if state.needs_consent else self.box)
        if state.needs_consent:
            self.text.setText(WHY_CONSENT)
            return
        if was_asking:
            self.box.setFocus()
        key = state.hotkey
        if state.settings.mode == ALWAYS:
            how = "speak."
        elif not key:
            how = (
                "use your own shortcut. Dictation has no hotkey here, so have the desktop run "
                "“dictation toggle” on a key."
            )
        elif state.settings.mode == HOLD:
            how = f"hold {key}, speak, and let go."
        elif state.settings.mode == HOLD_OR_TAP:
            how = f"hold {key}, speak, and let go. For longer, tap it to start and again to stop."
        else:
            how = f"press {key}, speak, and press it again."
        self.text.setText(f"With the cursor in the box, {how}")


class OtherJobsStep(Step):
    def __init__(self) -> None:
        super().__init__(
            "It also captions and transcribes",
            "The Captions tab, at the top, subtitles a call, a video or a talk as it happens. "
            "The Files tab turns recordings into text and subtitles. Both use your words too.",
        )


class WordsStep(Step):
    def __init__(self, panel: HotwordPanel) -> None:
        super().__init__(
            "Add your own words",
            "Names and jargon that you list are heard better, and spelt your way.",
        )
        self._panel = panel
        self.entry = QLineEdit(placeholderText="Siobhan, Kubernetes, hydralazine")
        self.entry.setAccessibleName("Hotwords, with commas between")
        self.entry.returnPressed.connect(self._add)
        self.body.addLayout(row(self.entry, button("Add", self._add)))
        self.setFocusProxy(self.entry)

    def leave(self) -> None:
        self._add()  # whoever types words and goes on means to have them

    def _add(self) -> None:
        try:
            if terms := [*map(Hotword, split_terms(self.entry.text()))]:
                self._panel.book.add(terms)
                self.entry.clear()
                self.tell("✓ They are in the Hotwords panel, where you can add more at any time.")
        except DictationError as error:
            self.tell(str(error))
