"""The hotword panel. Every change is saved, and applies to the next sentence."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFileDialog,
    QFrame,
    QInputDialog,
    QLineEdit,
    QMenu,
    QToolButton,
    QVBoxLayout,
)

from dictation.app.controller import Controller
from dictation.errors import DictationError
from dictation.hotwords.lists import table_of_text
from dictation.hotwords.lists.cells import split_terms
from dictation.hotwords.names import is_ordinary
from dictation.hotwords.starters import STARTER_LISTS
from dictation.hotwords.suggestions import suggest_terms
from dictation.hotwords.term import Hotword
from dictation.storage.import_export import export_hotwords
from dictation.ui.banner import Banner
from dictation.ui.bridge import Bridge
from dictation.ui.hotwords.boost import BoostSlider
from dictation.ui.hotwords.editor import HotwordEditor
from dictation.ui.hotwords.entry import TermEntry
from dictation.ui.hotwords.preview import ImportPreview
from dictation.ui.hotwords.saying import SayingDialog
from dictation.ui.hotwords.suggest import SuggestDialog, Suggestions
from dictation.ui.hotwords.table import HotwordTable
from dictation.ui.hotwords.teacher import languages_of, teach
from dictation.ui.hotwords.trial import TrialDialog
from dictation.ui.pickers import Picker
from dictation.ui.theme import icon
from dictation.ui.widgets import (
    add_action,
    announce,
    button,
    in_documents,
    label,
    local_files,
    open_dialog,
    row,
)

_EMPTY_HINT = "Add the names and jargon that you use, and they will be spelt your way."
_IMPORTED = (
    "Lists (*.txt *.csv *.tsv *.md *.xlsx *.xls *.ods *.json *.xml *.plist *.dic *.pws *.prepl "
    "*.talon-list *.zip);;All files (*)"
)
_EXPORTED = "Text (*.txt);;CSV (*.csv)"


class HotwordPanel(QFrame):
    def __init__(self, controller: Controller, bridge: Bridge) -> None:
        super().__init__()
        self._controller = controller
        self._bridge = bridge
        self.book = controller.hotwords
        self.setObjectName("sidebar")
        self.setAcceptDrops(True)
        self.list_picker = Picker("Hotword list", self._choose_list, elides=True)
        self.enabled = QCheckBox("On")
        self.enabled.setAccessibleName("Use this list")
        self.entry = TermEntry()
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search hotwords")
        self.table = HotwordTable(self.book.hits)
        self.lesson = Banner()
        self.summary = label(role="note")
        self.edit_button = button("Edit…", self._edit, role="quiet")
        self.remove_button = button("Remove", self._remove, role="quiet")
        self.undo_button = button("Undo", self.book.undo, role="quiet")
        self.boost = BoostSlider(
            controller.state.settings.boost, lambda boost: controller.change_settings(boost=boost)
        )
        self.menu = self._make_menu()
        self._lay_out()
        self._connect()
        self._refresh()

    def add_correction(self, heard: str, written: str) -> str:
        """What has come of it."""
        self.lesson.tell(told := teach(self._controller, written, [heard]))
        return told

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasText() or event.mimeData().hasUrls())

    def dropEvent(self, event: QDropEvent) -> None:
        dropped = event.mimeData()
        if paths := local_files(dropped):
            self._suggest().read(paths)
        else:
            self._suggest().source.setPlainText(dropped.text())

    def _make_menu(self) -> QMenu:
        menu = QMenu("&Hotwords", self)
        add_action(menu, "&Add a term", self.entry.setFocus, "Ctrl+K")
        add_action(menu, "&Find", self.search.setFocus, "Ctrl+F")
        add_action(menu, "&Suggest from text…", self._suggest)
        add_action(menu, "&Try it…", self._try, "Ctrl+T")
        add_action(menu, "Sa&y a term…", self._say, "Ctrl+Shift+T")
        menu.addSeparator()
        add_action(menu, "&New list…", partial(self._name_list, "New list", new=True))
        starters = menu.addMenu("Starter &lists")
        for name in STARTER_LISTS:
            use = partial(self.book.use_starter_list, name)
            add_action(starters, f"&{name}", partial(self._attempt, use))
        add_action(menu, "&Rename list…", partial(self._name_list, "Rename list", new=False))
        add_action(menu, "&Delete list", self.book.remove_list)
        menu.addSeparator()
        add_action(menu, "&Import…", self._import)
        add_action(menu, "&Export…", self._export)
        menu.addSeparator()
        # A text field that has the focus keeps this key for its own undo.
        self._undo_action = add_action(menu, "&Undo hotword change", self.book.undo, "Ctrl+Z")
        return menu

    def _lay_out(self) -> None:
        more = QToolButton()
        more.setIcon(icon("more"))
        more.setAccessibleName("Hotword actions")
        more.setMenu(self.menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 10, 16, 12)
        layout.setSpacing(8)
        heading = label("Hotwords", role="heading")
        say = button("Say it…", self._say, role="quiet")
        layout.addLayout(row(heading, None, say, button("Try it…", self._try, role="quiet")))
        layout.addLayout(row(self.list_picker, self.enabled, more, stretch=self.list_picker))
        layout.addLayout(row(self.entry, button("Add", self._add_typed)))
        layout.addWidget(self.search)
        layout.addWidget(self.table, 1)
        layout.addWidget(self.lesson)
        layout.addLayout(
            row(self.summary, None, self.edit_button, self.remove_button, self.undo_button)
        )
        layout.addWidget(self.boost)

    def _connect(self) -> None:
        self.book.watch(self._refresh)
        self.book.watch(self.lesson.hide)
        self.book.watch_renames(self._rename_in_profiles)
        for dictated in (self._bridge.live_words, self._bridge.state):
            dictated.connect(self._show_hits)
        self.enabled.clicked.connect(lambda on: self._attempt(partial(self.book.set_enabled, on)))
        self.entry.returnPressed.connect(self._add_typed)
        self.entry.pasted_lines.connect(self._add_pasted)
        self.search.textChanged.connect(self._refresh)
        self.table.edit_requested.connect(self._edit)
        self.table.remove_requested.connect(self._remove)
        self.table.selectionModel().selectionChanged.connect(self._enable_buttons)

    def _refresh(self) -> None:
        book, current = self.book, self.book.current
        names = [(each.name + ("" if each.enabled else " (off)"), each.name) for each in book.lists]
        self.list_picker.offer(names, current.name)
        self.enabled.setChecked(current.enabled)
        self.table.hint = "No term matches." if current.hotwords else _EMPTY_HINT
        self.table.terms.show_rows(current.hotwords, self.search.text())
        count = len(current.hotwords)
        self.summary.setText(f"{count:,} term{'' if count == 1 else 's'}")
        self._enable_buttons()

    def _show_hits(self) -> None:
        self.table.show_hits()

    def _enable_buttons(self) -> None:
        selected = len(self.table.selected())
        self.edit_button.setEnabled(selected == 1)
        self.remove_button.setEnabled(selected > 0)
        self.undo_button.setEnabled(self.book.can_undo)
        self._undo_action.setEnabled(self.book.can_undo)

    def _attempt(self, change: Callable[[], object]) -> bool:
        try:
            change()
        except DictationError as error:
            self._bridge.report(error)
            self._refresh()
            return False
        return True

    def _choose_list(self, _name: str) -> None:
        self.book.index = self.list_picker.currentIndex()
        self._refresh()

    def _name_list(self, title: str, *, new: bool) -> None:
        text = "" if new else self.book.current.name
        name, accepted = QInputDialog.getText(self, title, "Name", text=text)
        if accepted:
            self._attempt(partial(self.book.add_list if new else self.book.rename_list, name))

    def _rename_in_profiles(self, old: str, new: str) -> None:
        profiles = tuple(
            replace(profile, lists=tuple(new if name == old else name for name in profile.lists))
            for profile in self._controller.state.settings.profiles
        )
        self._controller.change_settings(profiles=profiles)

    def _add(self, hotwords: Sequence[Hotword]) -> None:
        before = set(self.book.current.hotwords)
        added = self.book.add(hotwords)
        updated = len(before.difference(self.book.current.hotwords))
        counts = [f"{n:,} {what}" for n, what in ((added, "added"), (updated, "updated")) if n]
        self.search.clear()
        self.table.scrollToTop()
        self.summary.setText(", ".join(counts) or "Already listed")
        announce(self, self.summary.text())

    def _try_adding(self, hotwords: Sequence[Hotword]) -> None:
        self._attempt(partial(self._add, hotwords))

    def _add_typed(self) -> None:
        """Commas separate terms here, except within quotation marks."""
        terms = self.entry.text()
        if terms.strip() and self._attempt(lambda: self._add([*map(Hotword, split_terms(terms))])):
            self.entry.clear()

    def _add_pasted(self, text: str) -> None:
        def read() -> Sequence[Hotword] | None:
            """None if something had to be assumed, which the user should see first."""
            table, notices = table_of_text(text), list[str]()
            found = None if table.guesses else table.hotwords(notices.append)
            return None if notices else found

        self._bridge.in_background(
            read, lambda found: self._preview(text) if found is None else self._try_adding(found)
        )

    def _preview(self, source: Path | str) -> None:
        preview = ImportPreview(self, self._bridge, source)
        preview.accepted.connect(lambda: self._try_adding(preview.hotwords))
        open_dialog(preview)

    def _edit(self) -> None:
        if len(selected := self.table.selected()) == 1:
            open_dialog(HotwordEditor(self, selected[0], partial(self.book.edit, selected[0])))

    def _remove(self) -> None:
        place = self.table.currentIndex().row()
        self.book.remove({hotword.term for hotword in self.table.selected()})
        self.table.selectRow(min(place, len(self.table.terms.rows) - 1))

    def _import(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Import hotwords", in_documents(), _IMPORTED)
        if name:
            self._preview(Path(name))

    def _export(self) -> None:
        current = self.book.current
        name, _ = QFileDialog.getSaveFileName(
            self, "Export", in_documents(f"{current.name}.txt"), _EXPORTED
        )
        if name:
            self._attempt(partial(export_hotwords, Path(name), current.hotwords))

    def _suggest(self) -> SuggestDialog:
        listed = {hotword.term.casefold() for hotword in self.book.current.hotwords}
        language = languages_of(self._controller.state)[0]

        def suggest(source: str) -> Suggestions:
            found = suggest_terms(source, self._controller.knows_word)
            new = (each for each in found if each[0].casefold() not in listed)
            return [each for each in new if not is_ordinary(each[0], language)]

        dialog = SuggestDialog(self, self._bridge, suggest)
        dialog.accepted.connect(lambda: self._try_adding([Hotword(t) for t in dialog.ticked()]))
        open_dialog(dialog)
        return dialog

    def _try(self) -> None:
        open_dialog(TrialDialog(self, self._controller, self._bridge, self._selected_term()))

    def _say(self) -> None:
        term = self.entry.text().strip() or self._selected_term()
        dialog = SayingDialog(self, self._controller, self._bridge, term)
        dialog.taught.connect(self.lesson.tell)
        dialog.accepted.connect(self.entry.clear)
        open_dialog(dialog)

    def _selected_term(self) -> str:
        return selected[0].term if len(selected := self.table.selected()) == 1 else ""
