"""The guide's last step: mending a word by voice."""

from dictation.app.controller import Controller
from dictation.app.state import Destination, State, TranscriptEdit
from dictation.text.commands import Action, Commands
from dictation.text.sheet import phrases_for
from dictation.ui.bridge import Bridge
from dictation.ui.guide.steps import Step
from dictation.ui.hotwords.teacher import languages_of

_EXAMPLES = {
    "en": ("See you on Monday", "Replace Monday with Friday"),
    "de": ("Wir sehen uns am Montag", "Ersetze Montag durch Freitag"),
    "fr": ("On se voit lundi", "Remplace lundi par vendredi"),
    "es": ("Nos vemos el lunes", "Reemplaza lunes por viernes"),
}


class FixStep(Step):
    def __init__(self, controller: Controller, bridge: Bridge) -> None:
        super().__init__("Fix a word by voice")
        self._controller = controller
        self._language = "en"
        bridge.transcript_edit.connect(self._hear)

    def show_state(self, state: State) -> None:
        self._language = next((each for each in languages_of(state) if each in _EXAMPLES), "en")
        sentence, command = _EXAMPLES[self._language]
        self.text.setText(f"Press Record below, and say “{sentence}”. Pause, then say “{command}”.")

    def leave(self) -> None:
        if self._controller.state.destination is Destination.TRANSCRIPT:
            self._controller.stop()

    def _hear(self, edit: TranscriptEdit) -> None:
        if self.isVisible() and all(any(map(str.isalpha, e)) for e in (edit.erase, edit.write)):
            commands = self._controller.preferences.commands_in_use.get(self._language, Commands())
            sheet = phrases_for(Action.HELP, commands, self._language)[0]
            self.tell(f"✓ That works in other apps too. For all commands, say “{sheet}”.")
