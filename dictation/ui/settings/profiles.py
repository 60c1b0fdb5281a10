"""The page that ties hotword lists, language, formatting and polishing to apps."""

import shutil
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from dictation.app.state import State
from dictation.errors import DictationError
from dictation.storage.settings import Profile, limits
from dictation.ui.layouts import scaled
from dictation.ui.pickers import Picker, language_choices
from dictation.ui.settings.fields import NumberField, Page
from dictation.ui.settings.polishing import PolishSwitches
from dictation.ui.widgets import button, label, row


class ProfilesPage(QWidget):
    def __init__(
        self, state: State, list_names: Sequence[str], for_all_apps: PolishSwitches
    ) -> None:
        super().__init__()
        self._profiles = list(state.settings.profiles)
        self._known_steps = {profile.last_step for profile in self._profiles} | {""}
        self._list_names = list_names
        self._last_app = state.last_app
        self._languages = [
            ("Same as in other apps", ""),
            *(c for c in language_choices(state.languages) if c[1]),
        ]
        self._showing = False
        self.apps = QListWidget()
        self.apps.setAccessibleName("Apps with settings of their own")
        self.apps.setFixedHeight(scaled(self, 90))
        self.apps.ensurePolished()  # or its rows are measured without their padding
        self.apps.addItems([profile.app for profile in self._profiles])
        self.add_button = button("Add", self._add)
        self.remove_button = button("Remove", self._remove)
        self.name = QLineEdit(placeholderText="Part of the name is enough")
        self.name.setAccessibleName("App name")
        self.language = Picker("Language", lambda _: self._store())
        self.lists = QListWidget()
        self.lists.setAccessibleName("Hotword lists")
        self.lists.setFixedHeight(scaled(self, 70))
        self.prose = QCheckBox("Start with a capital, end with a full stop")
        self.line_breaks = QCheckBox("Allow line breaks in a terminal")
        self.polish = PolishSwitches("Polish what I dictate", with_examples=False)
        self.polish.stay_within(for_all_apps)
        for_all_apps.changed.connect(lambda: self.polish.stay_within(for_all_apps))
        self.last_step = QLineEdit(placeholderText="None")
        self.last_step.setAccessibleName("Program")
        self.timeout = NumberField("s", decimals=1)
        self.timeout.setAccessibleName("Time limit")
        self.timeout.setRange(*limits("last_step_timeout", Profile))
        self._details = Page(state.settings)
        self._lay_out()
        self.apps.currentRowChanged.connect(self._show)
        for signal in (
            self.name.textChanged,
            self.lists.itemChanged,
            self.prose.toggled,
            self.line_breaks.toggled,
            self.polish.changed,
            self.last_step.textChanged,
            self.timeout.valueChanged,
        ):
            signal.connect(self._store)
        self.apps.setCurrentRow(0)
        self._show()

    def values(self) -> dict[str, object]:
        return {"profiles": tuple(self._profiles)}

    def check(self) -> None:
        """Raises if a last step that was typed here could not be run."""
        for profile in (each for each in self._profiles if each.last_step not in self._known_steps):
            try:
                program = profile.last_step_arguments[0]
            except ValueError:
                raise DictationError(
                    f"The program for “{profile.app}” has a quote that is not closed.",
                    "Close it, or put it between quotes of the other kind.",
                ) from None
            if not shutil.which(program):
                raise DictationError(
                    f"The program “{program}”, for “{profile.app}”, was not found.",
                    "Give its whole path, in quotes if it has spaces.",
                )

    def _lay_out(self) -> None:
        details = self._details
        details.form.setContentsMargins(0, 0, 0, 0)
        for field in (self.name, self.language):
            details.add_row(field.accessibleName(), field)
        details.add_row("Hotword lists", self.lists, "With none ticked, your usual lists are used.")
        details.add_row("", self.prose)
        details.add_row("", self.line_breaks, "A terminal runs each line as a command.")
        details.add_row("", self.polish)
        details.add_heading("Rewrite the text with a program")
        note = "It reads the text on standard input, and prints what to type."
        details.add_row("Program", self.last_step, note)
        details.add_row("Time limit", self.timeout)
        buttons = QVBoxLayout()
        for each in (self.add_button, self.remove_button):
            buttons.addWidget(each)
        buttons.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 12, 0)
        layout.setSpacing(12)
        note = "Give an app its own language, hotwords or style."
        layout.addWidget(label(note, role="note", wrap=True))
        layout.addLayout(row(self.apps, buttons))
        layout.addWidget(details)
        layout.addStretch(1)

    def _add(self) -> None:
        is_new = all(profile.app != self._last_app for profile in self._profiles)
        self._profiles.append(Profile(self._last_app if is_new else ""))
        self.apps.addItem(self._profiles[-1].app)
        self.apps.setCurrentRow(len(self._profiles) - 1)
        self.name.setFocus()
        self.name.selectAll()

    def _remove(self) -> None:
        index = self.apps.currentRow()
        self.apps.setCurrentRow(-1)
        del self._profiles[index]
        self.apps.takeItem(index)
        self.apps.setCurrentRow(min(index, len(self._profiles) - 1))

    def _show(self) -> None:
        index = self.apps.currentRow()
        profile = self._profiles[index] if index >= 0 else Profile()
        self._showing = True
        self._details.setVisible(index >= 0)
        self.remove_button.setEnabled(index >= 0)
        self.name.setText(profile.app)
        known = any(code == profile.language for _, code in self._languages)
        other = [] if known else [(profile.language, profile.language)]
        self.language.offer([*self._languages, *other], profile.language)
        self.lists.clear()
        for name in dict.fromkeys([*self._list_names, *profile.lists]):
            state = Qt.CheckState.Checked if name in profile.lists else Qt.CheckState.Unchecked
            QListWidgetItem(name, self.lists).setCheckState(state)
        self.prose.setChecked(profile.prose)
        self.line_breaks.setChecked(profile.line_breaks)
        self.polish.show_choice(profile.polish, profile.polish_off)
        self.last_step.setText(profile.last_step)
        self.timeout.setValue(profile.last_step_timeout)
        self._showing = False

    def _store(self) -> None:
        if self._showing or (index := self.apps.currentRow()) < 0:
            return
        items = map(self.lists.item, range(self.lists.count()))
        self._profiles[index] = Profile(
            app=self.name.text().strip(),
            lists=tuple(
                each.text() for each in items if each.checkState() is Qt.CheckState.Checked
            ),
            language=self.language.currentData(),
            prose=self.prose.isChecked(),
            line_breaks=self.line_breaks.isChecked(),
            polish=self.polish.main.isChecked(),
            polish_off=self.polish.off,
            last_step=self.last_step.text().strip(),
            last_step_timeout=self.timeout.value(),
        )
        self.apps.item(index).setText(self.name.text())
