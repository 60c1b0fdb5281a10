"""The page that ties hotword lists, language and formatting to apps."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from dictation.app.state import State
from dictation.storage.settings import Profile
from dictation.ui.pickers import Picker, language_choices
from dictation.ui.widgets import button, label, row


class ProfilesPage(QWidget):
    def __init__(self, state: State, list_names: Sequence[str]) -> None:
        super().__init__()
        self._profiles = list(state.settings.profiles)
        self._list_names = list_names
        self._last_app = state.last_app
        self._languages = [
            ("As in the window", ""),
            *(c for c in language_choices(state.languages) if c[1]),
        ]
        self._showing = False
        self.apps = QListWidget()
        self.apps.setAccessibleName("Apps")
        self.apps.setFixedWidth(160)
        self.apps.ensurePolished()  # or its rows are measured without their padding
        self.apps.addItems([profile.app for profile in self._profiles])
        self.add_button = button("Add", self._add)
        self.remove_button = button("Remove", self._remove)
        self.name = QLineEdit(placeholderText="Part of it, such as “term”")
        self.name.setAccessibleName("The app's name")
        self.language = Picker("Language", lambda _: self._store())
        self.lists = QListWidget()
        self.lists.setAccessibleName("Hotword lists; with none, those that are on")
        self.prose = QCheckBox("Begin with a capital and end with a full stop")
        self.line_breaks = QCheckBox("Keep line breaks in snippets")
        self._details = QWidget()
        self._lay_out()
        self.apps.currentRowChanged.connect(self._show)
        for signal in (
            self.name.textChanged,
            self.lists.itemChanged,
            self.prose.toggled,
            self.line_breaks.toggled,
        ):
            signal.connect(self._store)
        self.apps.setCurrentRow(0)
        self._show()

    def values(self) -> dict[str, object]:
        return {"profiles": tuple(self._profiles)}

    def _lay_out(self) -> None:
        details = QVBoxLayout(self._details)
        details.setContentsMargins(8, 0, 0, 0)
        for field in (self.name, self.language, self.lists):
            details.addWidget(label(field.accessibleName(), role="note"))
            details.addWidget(field)
        details.addWidget(self.prose)
        details.addWidget(self.line_breaks)
        apps = QVBoxLayout()
        apps.addWidget(self.apps)
        apps.addLayout(row(self.add_button, self.remove_button))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 16, 0, 0)
        layout.addLayout(apps)
        layout.addWidget(self._details, 1)

    def _add(self) -> None:
        is_new = all(profile.app != self._last_app for profile in self._profiles)
        self._profiles.append(Profile(self._last_app if is_new else ""))
        self.apps.addItem(self._profiles[-1].app)
        self.apps.setCurrentRow(len(self._profiles) - 1)
        self.name.setFocus()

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
        self._details.setEnabled(index >= 0)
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
        )
        self.apps.item(index).setText(self.name.text())
