"""Choosing the microphone, the model and the language."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QLocale, QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
)

from dictation.app.controller import Controller
from dictation.app.state import State
from dictation.engines.accelerators import TITLES
from dictation.models.catalogue import MIT, catalogue
from dictation.pipeline.language import AUTO, system_language
from dictation.ui.widgets import row

PickerItems = Sequence[tuple[str, str]]
"""What is shown, and the value behind it."""

DETECT = "Detect the language"
_CHINESE_SCRIPTS = [("Chinese, Simplified", "zh-CN"), ("Chinese, Traditional", "zh-TW")]


def model_title(model: str) -> str:
    return model.replace("-", " ").capitalize() if model in catalogue() else Path(model).name


class Picker(QComboBox):
    """It is wide enough for every choice. One that `elides` is for names of any length."""

    opening = Signal()

    def __init__(
        self, name: str, on_choice: Callable[[str], object], *, elides: bool = False
    ) -> None:
        super().__init__(maxVisibleItems=16)
        self.elides = elides
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self._choices: PickerItems = ()
        self.activated.connect(lambda: on_choice(self.currentData()))
        self.currentTextChanged.connect(self.updateGeometry)

    def offer(self, choices: PickerItems, current: str) -> None:
        if choices != self._choices:
            self._choices = choices
            self.clear()
            for text, value in choices:
                self.addItem(text, value)
            self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
            self.updateGeometry()
        self.setCurrentIndex(max(0, self.findData(current)))

    def sizeHint(self) -> QSize:
        texts = [self.currentText()] if self.elides else [text for text, _ in self._choices]
        return self._size_for(max(map(self.fontMetrics().horizontalAdvance, texts), default=0))

    def minimumSizeHint(self) -> QSize:
        if not self.elides:
            return self.sizeHint()
        return self._size_for(8 * self.fontMetrics().averageCharWidth()).boundedTo(self.sizeHint())

    def text_width(self) -> int:
        """The room that the chosen text has."""
        part = QStyle.SubControl.SC_ComboBoxEditField
        control = QStyle.ComplexControl.CC_ComboBox
        return self.style().subControlRect(control, self._option(), part, self).width()

    def paintEvent(self, _event: QPaintEvent) -> None:
        option = self._option()
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, self.text_width()
        )
        with (painter := QStylePainter(self)):
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must not change a setting on it

    def showPopup(self) -> None:
        self.opening.emit()
        super().showPopup()

    def _option(self) -> QStyleOptionComboBox:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        return option

    def _size_for(self, text_width: int) -> QSize:
        self.ensurePolished()
        around_text = self.width() - self.text_width()
        text = QSize(text_width, self.fontMetrics().height() + 2)
        kind = QStyle.ContentsType.CT_ComboBox
        height = self.style().sizeFromContents(kind, self._option(), text, self).height()
        return QSize(text_width + around_text + 2, height)


class Pickers(QFrame):
    """The line at the foot of the window."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("footer")
        change = controller.change_settings
        self.microphone = Picker("Microphone", lambda value: change(microphone=value), elides=True)
        self.model = Picker("Model", controller.choose_model, elides=True)
        self.language = Picker("Language", lambda value: change(language=value), elides=True)
        self.microphone.opening.connect(lambda: controller.refresh_microphones())
        for picker in (self.microphone, self.language):
            picker.setToolTip(picker.accessibleName())
        layout = row(self.microphone, self.model, self.language, None)
        layout.setContentsMargins(9, 2, 9, 2)
        layout.setSpacing(0)
        self.setLayout(layout)

    def show_state(self, state: State) -> None:
        self.microphone.offer(_microphones(state), state.settings.microphone)
        is_chosen = state.settings.model or (state.progress and state.progress.total)
        self.model.offer(_models(state), state.model if is_chosen else "")
        where = f", on {TITLES[state.accelerator]}" if state.accelerator else ""
        self.model.setToolTip(f"Model{where}")
        languages, chosen = language_choices(state.languages), state.settings.language
        if state.languages and chosen not in ("", AUTO, *(code for _, code in languages)):
            languages = [*languages, (f"{language_name(chosen)} (not in this model)", chosen)]
        self.language.offer(languages, chosen)
        self.language.setEnabled(len(languages) > 1)


def _microphones(state: State) -> PickerItems:
    choices = [
        ("Default microphone", ""),
        *((device.name, device.id) for device in state.microphones),
    ]
    chosen = state.settings.microphone
    if all(value != chosen for _, value in choices):
        choices.append((f"{chosen} (not connected)", chosen))
    return choices


def _models(state: State) -> PickerItems:
    automatic = "Automatic" if state.settings.model else f"{model_title(state.model)} (automatic)"
    choices = [(automatic, "")]
    for name, entry in catalogue().items():
        here = name in state.installed or name == state.model
        note = "" if here else f" ({entry.size_text} download)"
        if here or entry.licence == MIT:  # the manager shows the others' licence first
            choices.append((model_title(name) + note, name))
    folders = dict.fromkeys([*state.imported, state.model])
    return choices + [(model_title(each), each) for each in folders if each not in catalogue()]


def language_choices(codes: Sequence[str]) -> PickerItems:
    scripts = _CHINESE_SCRIPTS if "zh" in codes else []
    named = sorted([*((language_name(code), code) for code in codes), *scripts])
    if len(named) == 1:
        return named
    own = system_language()
    system = "System language" if own == AUTO else f"{language_name(own)} (system)"
    return [(system, ""), (DETECT, AUTO), *named]


def language_name(code: str) -> str:
    language = QLocale.codeToLanguage(code.partition("-")[0])
    return code if language is QLocale.Language.AnyLanguage else QLocale.languageToString(language)
