"""The settings and history dialogs, in the real window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from dictation.app.state import Phase
from dictation.storage.settings import Profile, settings_file
from dictation.ui.history import HistoryDialog
from dictation.ui.settings.dialog import SettingsDialog

HELD = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier


def test_settings_are_checked_then_saved(qtbot, wait, window):
    window.open_settings()
    dialog = window.findChild(SettingsDialog)
    qtbot.keyClick(dialog.fields["hotkey"], Qt.Key.Key_D)
    dialog.accept()
    assert "Add Ctrl, Alt or Super" in dialog.problem.text()
    assert dialog.isVisible()
    qtbot.keyClick(dialog.fields["hotkey"], Qt.Key.Key_D, HELD)
    qtbot.keyClick(dialog.fields["cancel_key"], Qt.Key.Key_Backspace)
    dialog.fields["private"].click()
    for name in ("mail", "term", "chat"):
        dialog.profiles.add_button.click()
        qtbot.keyClicks(dialog.profiles.name, name)
    dialog.profiles.prose.click()
    dialog.profiles.lists.item(0).setCheckState(Qt.CheckState.Checked)
    dialog.profiles.apps.setCurrentRow(1)
    dialog.profiles.remove_button.click()
    dialog.accept()
    wait(lambda: window.state.settings.private)
    saved = settings_file(window.controller.folder).load()
    assert (saved.hotkey, saved.cancel_key, saved.private) == ("Super+Ctrl+D", "", True)
    assert saved.profiles == (Profile("mail"), Profile("chat", ("My words",), prose=False))


def test_a_missing_accelerator_is_reported_and_the_real_one_shown(wait, open_window):
    window = open_window("moonshine-tiny")
    window.controller.change_settings(accelerator="directml")
    wait(window.news.problem.isVisible)
    assert "Using the CPU, not DirectML" in window.news.problem.message.text()
    wait(lambda: window.state.phase is Phase.READY)
    window.open_settings()
    note = window.findChild(SettingsDialog).fields["accelerator"].accessibleDescription()
    assert note == "In use now: CPU."


def test_the_history_is_searched_copied_and_deleted(qtbot, wait, window):
    history = window.controller.history
    for text in ("First apple.", "A pear.", "Second <b>apple</b>."):
        history.add(text, "Mail")
    window.open_history()
    dialog = window.findChild(HistoryDialog)
    wait(lambda: dialog.list.rowCount() == 3)
    qtbot.keyClicks(dialog.search, "APPLE")
    wait(lambda: dialog.list.rowCount() == 2)
    dialog.list.selectAll()
    dialog.copy_button.click()
    assert QGuiApplication.clipboard().text() == "First apple. Second <b>apple</b>."
    dialog.delete_button.click()
    wait(lambda: dialog.list.rowCount() == 0)
    assert [entry.text for entry in history.search("", 9)] == ["A pear."]


def test_the_history_gives_back_the_words_as_spoken(qtbot, wait, window):
    window.controller.history.add("At 7:30.", "Mail", heard="Um, at seven thirty.")
    window.controller.history.add("Thanks.", "Mail")
    inserted = []
    dialog = HistoryDialog(window, window.controller, window.bridge, inserted.append)
    wait(lambda: dialog.list.rowCount() == 2)
    assert dialog.list.item(1, 0).text() == "At 7:30."
    dialog.list.selectAll()
    dialog.as_spoken.click()
    assert dialog.list.item(1, 0).text() == "Um, at seven thirty."
    dialog.copy_button.click()
    dialog.insert_button.click()
    assert inserted == [QGuiApplication.clipboard().text()] == ["Um, at seven thirty. Thanks."]
