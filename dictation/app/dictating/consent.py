"""The desktop's permission to type, asked for when the user is ready and not while they speak."""

from collections.abc import Callable

from dictation.app.work_thread import Work, WorkThread
from dictation.desktop.protocols import AskingKeyboard
from dictation.errors import DictationError
from dictation.storage.settings import Settings


class Consent:
    def __init__(
        self,
        keyboard: AskingKeyboard,
        on_answer: Work,
        on_problem: Callable[[DictationError], None],
        *,
        has_input_method: bool,
    ) -> None:
        self._keyboard = keyboard
        self._has_input_method = has_input_method
        self._is_asking = False
        self._thread = WorkThread("consent", on_problem, on_answer)

    def is_needed(self, settings: Settings) -> bool:
        """Whether to ask for the permission. Typing through an input method needs none."""
        uses_keyboard = not (self._has_input_method and settings.input_method)
        return uses_keyboard and self._keyboard.needs_consent and not self._is_asking

    def ask(self) -> None:
        if not self._is_asking:
            self._is_asking = True
            self._thread.post(self._wait_for_answer)

    def close(self) -> None:
        self._thread.close(0)

    def _wait_for_answer(self) -> None:
        try:
            self._keyboard.ask_consent()
        finally:
            self._is_asking = False
