"""Choosing the microphone, the model and the language."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QStyledItemDelegate, QWidget

from dictation.app.controller import Controller
from dictation.app.state import State
from dictation.engines.accelerators import TITLES
from dictation.models.catalogue import MIT, catalogue
from dictation.pipeline.language import AUTO
from dictation.ui.widgets import label

Choices = Sequence[tuple[str, str]]
"""What is shown, and the value behind it."""

_CHINESE_SCRIPTS = [("Chinese, Simplified", "zh-CN"), ("Chinese, Traditional", "zh-TW")]


def model_title(model: str) -> str:
    return model.replace("-", " ").capitalize() if model in catalogue() else Path(model).name


class Picker(QComboBox):
    opening = Signal()

    def __init__(self, name: str, on_choice: Callable[[str], object]) -> None:
        super().__init__(minimumContentsLength=8, maxVisibleItems=16)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self._choices: Choices = ()
        self.activated.connect(lambda: on_choice(self.currentData()))

    def offer(self, choices: Choices, current: str) -> None:
        if choices != self._choices:
            self._choices = choices
            self.clear()
            for text, value in choices:
                self.addItem(text, value)
            self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        self.setCurrentIndex(max(0, self.findData(current)))

    def showPopup(self) -> None:
        self.opening.emit()
        super().showPopup()


class Pickers(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        change = controller.change_settings
        self.microphone = Picker("Microphone", lambda value: change(microphone=value))
        self.model = Picker("Model", controller.choose_model)
        self.language = Picker("Language", lambda value: change(language=value))
        self.microphone.opening.connect(lambda: controller.refresh_microphones())
        self._captions = {}
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setVerticalSpacing(4)
        layout.setHorizontalSpacing(10)
        for column, picker in enumerate((self.microphone, self.model, self.language)):
            caption = self._captions[picker] = label(picker.accessibleName(), role="note")
            caption.setBuddy(picker)
            layout.addWidget(caption, 0, column)
            layout.addWidget(picker, 1, column)

    def show_state(self, state: State) -> None:
        self.microphone.offer(_microphones(state), state.settings.microphone)
        is_chosen = state.settings.model or (state.progress and state.progress.total)
        self.model.offer(_models(state), state.model if is_chosen else "")
        where = f", on {TITLES[state.accelerator]}" if state.accelerator else ""
        self._captions[self.model].setText(f"Model{where}")
        languages, chosen = language_choices(state.languages), state.settings.language
        if state.languages and chosen not in ("", AUTO, *(code for _, code in languages)):
            languages = [*languages, (f"{language_name(chosen)} (not in this model)", chosen)]
        self.language.offer(languages, chosen)
        self.language.setEnabled(len(languages) > 1)


def _microphones(state: State) -> Choices:
    choices = [("System default", ""), *((device.name, device.id) for device in state.microphones)]
    chosen = state.settings.microphone
    if all(value != chosen for _, value in choices):
        choices.append((f"{chosen} (not connected)", chosen))
    return choices


def _models(state: State) -> Choices:
    automatic = "Automatic" if state.settings.model else f"{model_title(state.model)} (automatic)"
    choices = [(automatic, "")]
    for name, entry in catalogue().items():
        here = name in state.installed or name == state.model
        note = "" if here else f" ({entry.size_text} download)"
        if here or entry.licence == MIT:  # the manager shows the others' licence first
            choices.append((model_title(name) + note, name))
    folders = dict.fromkeys([*state.imported, state.model])
    return choices + [(model_title(each), each) for each in folders if each not in catalogue()]


def language_choices(codes: Sequence[str]) -> Choices:
    scripts = _CHINESE_SCRIPTS if "zh" in codes else []
    named = sorted([*((language_name(code), code) for code in codes), *scripts])
    return named if len(named) == 1 else [("As system", ""), ("Detect", AUTO), *named]


def language_name(code: str) -> str:
    language = QLocale.codeToLanguage(code.partition("-")[0])
    return code if language is QLocale.Language.AnyLanguage else QLocale.languageToString(language)
