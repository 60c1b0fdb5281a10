"""The settings and history dialogs, in the real window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtWidgets import QColorDialog, QFileDialog, QToolButton

from dictation.app.state import Phase
from dictation.storage.settings import Profile, settings_file
from dictation.text.style import Part
from dictation.ui.history import HistoryDialog
from dictation.ui.settings.dialog import SettingsDialog
from dictation.ui.theme import apply_theme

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


def test_polishing_is_chosen_for_all_apps_and_for_one(qtbot, wait, window):
    window.open_settings("Polishing")
    dialog = window.findChild(SettingsDialog)
    profiles = dialog.profiles
    profiles.add_button.click()
    qtbot.keyClicks(profiles.name, "mail")
    assert not profiles.polish.isEnabled()
    dialog.polish.main.click()
    dialog.polish.parts[Part.PAUSES].click()
    assert not profiles.polish.parts[Part.PAUSES].isEnabled()
    profiles.polish.parts[Part.FILLERS].click()
    profiles.timeout.setValue(12)
    profiles.add_button.click()
    qtbot.keyClicks(profiles.name, "term")
    assert profiles.polish.parts[Part.FILLERS].isChecked()
    profiles.polish.main.click()
    profiles.apps.setCurrentRow(0)
    for command, problem in (("tr 'a-z", "quote that is not closed"), ("tdiy -x", "“tdiy”")):
        profiles.last_step.setText(command)
        dialog.accept()
        assert problem in dialog.problem.text()
    profiles.last_step.setText("tr a-z A-Z")
    dialog.fields["unload_minutes"].setValue(15)
    dialog.accept()
    stored = settings_file(window.controller.folder)
    wait(lambda: (saved := stored.load()) and saved.polish)  # None until the first save
    saved = settings_file(window.controller.folder).load()
    assert (saved.polish_off, saved.unload_minutes) == (("pauses",), 15)
    assert saved.profiles == (
        Profile("mail", polish_off=("fillers",), last_step="tr a-z A-Z", last_step_timeout=12),
        Profile("term", polish=False),
    )


def test_the_caption_sample_follows_the_fields_and_a_file_is_browsed_for(wait, window, monkeypatch):
    window.open_settings("Captions")
    dialog = window.findChild(SettingsDialog)
    sample = dialog.fields["sample"]

    def background():
        on_screen = sample.screen().grabWindow(dialog.winId()).toImage()
        return on_screen.pixelColor(sample.mapTo(dialog, QPoint(15, 15))).name()

    dialog.fields["caption_opacity"].setValue(100)
    wait(lambda: background() == "#101216")
    monkeypatch.setattr(QColorDialog, "getColor", lambda *_: QColor("#008040"))
    dialog.fields["caption_background"].click()
    wait(lambda: background() == "#008040")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: ("/streams/live.txt", ""))
    dialog.fields["caption_file_browse"].click()
    dialog.accept()
    wait(lambda: window.state.settings.caption_file == "/streams/live.txt")


@pytest.mark.parametrize("appearance", ["dark", "light"])
def test_the_file_dialog_s_arrows_stand_out(qtbot, appearance):
    apply_theme(appearance)
    dialog = QFileDialog(options=QFileDialog.Option.DontUseNativeDialog)
    qtbot.addWidget(dialog)
    dialog.show()
    behind = dialog.palette().base().color().lightness()
    for name in ("backButton", "forwardButton", "toParentButton"):
        image = dialog.findChild(QToolButton, name).icon().pixmap(32).toImage()
        pixels = [image.pixelColor(x, image.height() // 2) for x in range(image.width())]
        assert min(abs(each.lightness() - behind) for each in pixels if each.alpha() > 200) > 80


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
