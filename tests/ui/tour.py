"""Opens every window of the app in turn, with something in it."""

from dataclasses import replace

import soundfile
from PySide6.QtWidgets import QMessageBox

from dictation import Hotword
from dictation.app.captions.sharing import Shared
from dictation.app.state import Comparison, Phase
from dictation.errors import DictationError
from dictation.models.progress import Progress
from dictation.storage.settings import Profile
from dictation.ui.banner import Banner
from dictation.ui.files import FilesDialog
from dictation.ui.history import HistoryDialog
from dictation.ui.history_delete import DeleteAllDialog
from dictation.ui.history_text import EntryEditor
from dictation.ui.hotwords.editor import HotwordEditor
from dictation.ui.hotwords.preview import ImportPreview
from dictation.ui.hotwords.saying import SayingDialog
from dictation.ui.hotwords.suggest import SuggestDialog
from dictation.ui.hotwords.trial import TrialDialog
from dictation.ui.manual import ManualWindow
from dictation.ui.models.dialog import ModelsDialog
from dictation.ui.recordings.dialogs import NameDialog, VoicesDialog
from dictation.ui.settings.dialog import SettingsDialog
from dictation.web.networks import THIS_COMPUTER
from tests.rig.recordings import recording_of

SAID = "Please ask Niamh O'Sullivan to restart the ~cluster before the meeting on Friday."
TERMS = [Hotword("Niamh O'Sullivan"), Hotword("kubectl", sounds_like=("cube control",))]


def tour(window, wait, folder):
    """Yields a name and the window to look at. Tabs, steps and pages are found by themselves."""
    window.panel.book.add_list("Names of the people and projects at the office in Dublin")
    window.panel.book.add(TERMS)
    yield from _main_window(window, folder)
    yield from _hotword_dialogs(window, wait, folder)
    yield from _other_dialogs(window, wait, folder)


def _main_window(window, folder):
    for index in reversed(range(window.tabs.count())):
        window.tabs.setCurrentIndex(index)
        yield f"{window.tabs.tabText(index)} tab", window

    state = window.state
    guided = replace(state, settings=replace(state.settings, guide=True))
    window.bridge.state.emit(guided)
    for number, step in enumerate(window.guide.steps, 1):
        yield f"step {number}", window
        if step is not window.guide.steps[-1]:
            window.guide.next_button.click()
    loading = {"phase": Phase.LOADING, "wants_to_listen": True, "model_in_use": ""}
    download = Progress("downloading", 200_000_000, 600_000_000)
    window.bridge.state.emit(replace(state, **loading, progress=download, needs_consent=True))
    yield "banners at the start", window
    window.bridge.state.emit(replace(state, held=SAID, pending_s=12))
    window.bridge.problem.emit(DictationError("No microphone was found.", "Plug one in."))
    yield "banners after trouble", window
    window.bridge.state.emit(state)
    for banner in window.findChildren(Banner):
        banner.hide()

    window.tabs.show_page(window.files)
    name = "A recording with a name that is far too long for any window.wav"
    soundfile.write(folder / name, [0.0] * 16_000, 16_000)
    window.files.add(recording_of((0, SAID), (9, SAID), file=folder / name))
    editor = window.files.editor
    yield "editor", window
    editor.find_bar.open()
    yield "find and replace", window
    editor.speakers.name_action.trigger()
    yield from _opened(window, NameDialog)
    _choose(editor.speakers, "Remembered voices")
    yield from _opened(window, VoicesDialog)


def _hotword_dialogs(window, wait, folder):
    panel = window.panel
    window.resize(1300, 700)
    panel.table.selectRow(0)
    panel.edit_button.click()
    yield from _opened(window, HotwordEditor)
    _choose(panel.menu, "Suggest")
    yield from _opened(window, SuggestDialog)
    (path := folder / "terms.csv").write_bytes("Name;Sounds like\nZoë;zoey\n".encode("cp1252"))
    ImportPreview(panel, window.bridge, path).open()
    wait(lambda: window.findChild(ImportPreview).hotwords)
    yield from _opened(window, ImportPreview)
    for title, kind in (("Try", TrialDialog), ("Say", SayingDialog)):
        _choose(panel.menu, title)
        for saying in ("Nice", "kubectl", "Coob cuttle"):
            (segment,) = recording_of((0, saying)).segments()
            window.bridge.comparison.emit(Comparison(segment, segment))
        yield from _opened(window, kind)


def _other_dialogs(window, wait, folder):
    window.controller.change_settings(profiles=(Profile("Thunderbird"),), history_sound=True)
    wait(lambda: window.state.settings.profiles)
    window.open_settings()
    settings = window.findChild(SettingsDialog)
    settings.commands.add_button.click()
    for index in range(settings.sections.count()):
        settings.sections.setCurrentRow(index)
        yield f"settings, {settings.sections.item(index).text()}", settings
    settings.reject()

    window.open_models()
    models = window.findChild(ModelsDialog)
    models.select("parakeet-v3")  # it has the longest description
    yield "three models", models
    models.all_button.click()
    yield from _opened(window, ModelsDialog)

    window.controller.history.add(SAID.replace("~", ""), "Thunderbird")
    window.open_history()
    history = window.findChild(HistoryDialog)
    wait(history.list.rowCount)
    history.texts.correct()
    yield from _opened(window, EntryEditor)
    history.clear_button.click()
    yield from _opened(window, DeleteAllDialog)
    yield from _opened(window, HistoryDialog)

    window.open_files([folder / "Interview.mp3"])
    yield from _opened(window, FilesDialog)
    window.spoken_commands.show_sheet()
    yield "commands", window.spoken_commands.sheet
    window.spoken_commands.sheet.reject()
    window.open_about()
    yield from _opened(window, QMessageBox)
    window.open_manual()
    yield from _opened(window, ManualWindow)

    window.captions.share_action.trigger()
    sharing = window.captions.share_dialog
    yield "before sharing", sharing
    shared = Shared(THIS_COMPUTER, "http://127.0.0.1:8378/k7m2-p9xq", "", False, 3)
    window.bridge.state.emit(replace(window.state, shared=shared))
    yield from _opened(window, type(sharing))


def _opened(window, kind):
    dialog = window.findChild(kind)
    yield kind.__name__, dialog
    dialog.reject()


def _choose(menu, title):
    next(a for a in menu.actions() if a.text().replace("&", "").startswith(title)).trigger()
