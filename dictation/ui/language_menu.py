"""A quick switch among the user's languages."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from dictation.app.controller import Controller
from dictation.pipeline.language import AUTO
from dictation.ui.pickers import DETECT, language_name
from dictation.ui.widgets import add_action


class LanguageMenu(QMenu):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__("&Language", parent)
        self._controller = controller
        self._next = add_action(self, "&Next language", self._cycle, "Ctrl+L")
        self._translate = add_action(self, "&Translate to English", self._switch_translation)
        self._translate.setCheckable(True)
        self._fixed = {self._next, self._translate, self.addSeparator()}
        self.aboutToShow.connect(self._refresh)

    def _codes(self) -> list[str]:
        state = self._controller.state
        return [AUTO, *(code for code in state.settings.shortlist if code in state.languages)]

    def _cycle(self) -> None:
        codes, current = self._codes(), self._controller.state.settings.language
        following = codes.index(current) + 1 if current in codes else 0
        self._controller.change_settings(language=codes[following % len(codes)])

    def _switch_translation(self) -> None:
        self._controller.change_settings(translate=not self._controller.state.settings.translate)

    def _refresh(self) -> None:
        settings = self._controller.state.settings
        self._translate.setChecked(settings.translate)
        for action in set(self.actions()) - self._fixed:
            self.removeAction(action)
            action.deleteLater()
        for code in self._codes():
            choose = partial(self._controller.change_settings, language=code)
            action = add_action(self, DETECT if code == AUTO else language_name(code), choose)
            action.setCheckable(True)
            action.setChecked(code == settings.language)
