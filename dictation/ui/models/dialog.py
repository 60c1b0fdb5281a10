"""The dialog that lists the models."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import (
    QFileDialog,
    QHeaderView,
    QMessageBox,
    QTableWidgetItem,
    QWidget,
)

from dictation.app.controller import Controller
from dictation.app.state import Phase
from dictation.models.catalogue import TERMS, catalogue, size_text, word_errors
from dictation.models.choice import three_choices
from dictation.models.speed import KEEPS_UP
from dictation.ui.banner import Banner
from dictation.ui.bridge import Bridge
from dictation.ui.layouts import Dialog, resize_within_screen, scaled
from dictation.ui.models.advice import accuracy, better_model, main_language, use_label, why_better
from dictation.ui.models.cards import ModelCards
from dictation.ui.models.tasks import ModelTasks
from dictation.ui.pickers import Picker, language_name, model_title
from dictation.ui.widgets import button, in_documents, keep_lines_visible, label, row, row_table

_COLUMNS = ("Model", "Languages", "Size", "Licence", "Speed", "Status")
_NOTE = (
    "Accuracy was measured on sentences read aloud, and varies with the voice. "
    f"A model needs {KEEPS_UP:g}× real speed to show words as you speak."
)
_HEIGHT_WITH_TABLE = 600


class ModelsDialog(Dialog):
    def __init__(
        self, parent: QWidget, controller: Controller, bridge: Bridge, tasks: ModelTasks
    ) -> None:
        super().__init__(parent, "Models", 780)
        self._controller = controller
        self._tasks = tasks
        self._models: list[str] = []
        self.choices = ModelCards()
        self._language = main_language(controller.state)
        self.language = Picker("Accuracy in", self._compare_in)
        caption = label("Accuracy in", role="note")
        caption.setBuddy(self.language)
        self.all_button = button("Show all models", self._switch_view)
        self.table = row_table("Models", len(_COLUMNS))
        self.table.setSelectionMode(self.table.SelectionMode.SingleSelection)
        self.table.setHorizontalHeaderLabels(_COLUMNS)
        self.table.setWordWrap(False)
        self.table.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height())
        columns = self.table.horizontalHeader()
        columns.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        columns.setStretchLastSection(True)
        self.details = label(wrap=True)
        self.advice = Banner(dismissible=False)
        self.activity = Banner(dismissible=False)
        self.problem = label(role="error", wrap=True)
        self.main_button = button("Use", self._use_or_download)
        self.main_button.setDefault(True)
        self.measure_button = button("Measure speed", lambda: tasks.measure(self.selected))
        self.remove_button = button("Remove…", self._remove)
        self.spare_button = button("Delete the download…", self._delete_download)
        self.import_button = button("Import a folder…", self._import)
        layout = self.column
        layout.addWidget(self.advice)
        layout.addWidget(self.choices, 1)
        layout.addWidget(self.table, 1)
        layout.addLayout(row(self.all_button, None, caption, self.language))
        keep_lines_visible(self.table, 6)
        self.table.hide()
        note = label(_NOTE, role="note", wrap=True)
        for widget in (note, self.details, self.activity, self.problem):
            layout.addWidget(widget)
        on_selection = (
            self.main_button,
            self.measure_button,
            self.remove_button,
            self.spare_button,
        )
        layout.addLayout(row(*on_selection, None, self.import_button, button("Close", self.reject)))
        self.choices.chosen.connect(self.select)
        self.table.itemSelectionChanged.connect(self._show_selection)
        self.table.doubleClicked.connect(self.main_button.click)
        bridge.state.connect(self._refresh)
        tasks.changed.connect(self._refresh)
        self._refresh()
        self.select(controller.state.model)
        if controller.state.phase is Phase.READY and not tasks.speeds.measured:
            tasks.measure(controller.state.model)

    @property
    def selected(self) -> str:
        return self._models[max(0, self.table.currentRow())]

    def select(self, model: str) -> None:
        self.table.selectRow(self._models.index(model))

    def _switch_view(self) -> None:
        shows_all = self.table.isHidden()
        self.choices.setVisible(not shows_all)
        self.table.setVisible(shows_all)
        self.all_button.setText("Show the top three" if shows_all else "Show all models")
        self.column.activate()
        height = scaled(self, _HEIGHT_WITH_TABLE) if shows_all else self.minimumHeight()
        resize_within_screen(self, QSize(self.width(), height))
        if shows_all:
            self.table.setFocus()

    def _compare_in(self, language: str) -> None:
        self._language = language
        self._refresh()

    def _refresh(self) -> None:
        state, tasks = self._controller.state, self._tasks
        self._models = list(dict.fromkeys([*catalogue(), *state.imported, state.model]))
        self.table.setRowCount(len(self._models))
        for index, model in enumerate(self._models):
            for column, text in enumerate(self._cells(model)):
                self.table.setItem(index, column, QTableWidgetItem(text))
        self._advise()
        self._show_choices()
        progress, cancel = tasks.progress, ("Cancel", tasks.cancel)
        if state.progress and state.progress.total and not tasks.doing:
            text = f"Downloading {model_title(state.model)}: {state.progress.amount}"
            stop = ("Cancel", self._controller.cancel_loading)
            self.activity.tell(text, stop, (state.progress.done, state.progress.total))
        elif not tasks.doing:
            self.activity.hide()
        elif progress and progress.total:
            text = f"{tasks.doing}: {progress.amount}"
            self.activity.tell(text, cancel, (progress.done, progress.total))
        else:
            self.activity.tell(f"{tasks.doing}…", cancel, (0, 0))
        self.problem.setText(tasks.problem)
        self.problem.setVisible(bool(tasks.problem))
        self._show_selection()

    def _advise(self) -> None:
        state, speeds = self._controller.state, self._tasks.speeds
        is_on_its_way = state.progress or self._tasks.downloading
        if not is_on_its_way and (better := better_model(state, speeds)):
            use = partial(self._controller.choose_model, better)
            self.advice.tell(why_better(better, speeds), (use_label(better, state), use))
        else:
            self.advice.hide()

    def _show_choices(self) -> None:
        language, settings = self._language, self._controller.state.settings
        measured = {code for errors in word_errors().values() for code in errors} | {language}
        self.language.offer(sorted((language_name(code), code) for code in measured), language)
        entries = three_choices(language, translates=settings.translate)
        for card, entry in zip(self.choices.cards, entries, strict=True):
            model = entry.name
            _, languages, size, _, times, state = self._cells(model)
            facts = [
                accuracy(entry, language),
                f"{times.capitalize()} real speed" if times else "Speed not measured yet",
                f"{languages} languages" if languages.isdigit() else f"{languages} only",
            ]
            card.show_model(model, facts, state or f"{size} download")

    def _cells(self, model: str) -> tuple[str, ...]:
        speeds = self._tasks.speeds
        speed = speeds.expected(model)
        about = "" if model in speeds.measured else "about "
        times = f"{about}{speed:.{int(speed < 10)}f}×" if speed else ""
        if (entry := catalogue().get(model)) is None:
            return model_title(model), "", "", "", times, self._state_of(model)
        count = entry.language_count or len(entry.languages)
        languages = language_name(entry.languages[0]) if count == 1 else str(count)
        published = (languages, entry.size_text, entry.licence)
        return model_title(model), *published, times, self._state_of(model)

    def _state_of(self, model: str) -> str:
        state, library = self._controller.state, self._controller.library
        if model == state.model and state.progress:
            return "Loading…"
        if model == state.model_in_use:
            return "In use"
        if model not in catalogue():
            return "Imported" if model in state.imported else ""
        if model in state.installed:
            return "Built in" if library.is_bundled(model) else "Installed"
        done = library.partial_size(model)
        return f"{100 * done // catalogue()[model].size}% downloaded" if done else ""

    def _is_here(self, model: str) -> bool:
        return model not in catalogue() or model in self._controller.state.installed

    def _show_selection(self) -> None:
        if self.table.currentRow() >= len(self._models):
            return
        model, state, library = self.selected, self._controller.state, self._controller.library
        self.choices.mark(model)
        entry, is_here, is_free = (
            catalogue().get(model),
            self._is_here(model),
            not self._tasks.doing,
        )
        if entry:
            terms = f"Licence: {entry.licence}. {TERMS[entry.licence]} {entry.credit}"
            about = f"{model_title(model)}: {entry.description}. {entry.gain}".strip()
            if self._language in word_errors().get(model, {}):
                about += f" In {language_name(self._language)}: {accuracy(entry, self._language)}."
            self.details.setText(f"{about}\n{terms.strip()}")
        else:
            self.details.setText(f"From {model}. Its licence is whatever came with it.")
        is_begun = not is_here and library.partial_size(model)
        self.main_button.setText("Use" if is_here else "Resume" if is_begun else "Download")
        self.main_button.setEnabled(model != state.model if is_here else is_free)
        self.measure_button.setEnabled(is_here and is_free)
        if entry:
            is_removable = (library.root / model).is_dir() or bool(library.partial_size(model))
        else:
            is_removable = model in state.imported
        is_wanted = model in (state.model, state.model_in_use)
        self.remove_button.setEnabled(is_removable and is_free and not is_wanted)
        self.spare_button.setVisible(bool(entry and library.spare_files(model)))
        self.spare_button.setEnabled(is_free and not state.progress)
        self.import_button.setEnabled(is_free)

    def _use_or_download(self) -> None:
        if self._is_here(model := self.selected):
            self._controller.choose_model(model)
            return
        licence = catalogue()[model].licence
        question = f"{model_title(model)} has the {licence} licence. {TERMS[licence]} Download it?"
        if not catalogue()[model].is_restricted or self._confirms(question):
            self._tasks.download(model)

    def _remove(self) -> None:
        if self._confirms(f"Remove {model_title(self.selected)} from this computer?"):
            self._tasks.remove(self.selected)

    def _delete_download(self) -> None:
        size = size_text(self._controller.library.spare_size(self.selected))
        if self._confirms(
            f"{model_title(self.selected)} runs on without the {size} that it was converted from. "
            "An accelerator would download them again. Delete them?"
        ):
            self._tasks.delete_download(self.selected)

    def _import(self) -> None:
        title = "Choose a folder that holds a model"
        if folder := QFileDialog.getExistingDirectory(self, title, in_documents()):
            self._tasks.import_folder(Path(folder))

    def _confirms(self, question: str) -> bool:
        # Qt looks for markup in the first line only, and a folder's name may look like some.
        answer = QMessageBox.question(self, "Models", f"Are you sure?\n\n{question}")
        return answer == QMessageBox.StandardButton.Yes
