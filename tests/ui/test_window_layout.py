"""The main window's room, its banners, and what it remembers."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QSize, Qt

from dictation import Hotword
from dictation.app.state import Comparison, Phase
from dictation.errors import DictationError
from dictation.models.progress import Progress
from dictation.pipeline.notices import Trouble, begun
from dictation.ui.hotwords.saying import SayingDialog
from dictation.ui.hotwords.table import HotwordTable
from dictation.ui.settings.dialog import SettingsDialog
from tests.rig.recordings import recording_of
from tests.ui.layout_faults import cut_off


def test_the_size_and_the_panel_are_remembered(open_window, wait):
    window = open_window(ready=False)
    window.resize(900, 560)
    wait(lambda: window.side.width() == 900)
    window.side.moveSplitter(500, 1)
    width = window.panel.width()
    window.panel_button.click()
    window.quit()
    again = open_window(ready=False)
    assert (again.size(), again.panel.isVisible()) == (QSize(900, 560), False)
    again.panel_button.click()
    assert again.panel.width() == width > 380


def test_in_a_narrow_window_the_panel_and_the_pages_take_turns(open_window, qtbot, wait):
    window = open_window(ready=False)
    window.resize(480, 500)
    wait(lambda: window.width() == 480 and window.panel.isHidden())
    qtbot.keyClick(window, Qt.Key.Key_K, Qt.KeyboardModifier.ControlModifier)
    wait(lambda: window.panel.entry.hasFocus() and not cut_off(window))
    assert not window.transcript.isVisible()
    qtbot.mouseClick(window.tabs, Qt.MouseButton.LeftButton, pos=window.tabs.tabRect(0).center())
    assert (window.transcript.isVisible(), window.panel.isVisible()) == (True, False)
    window.resize(1000, 500)
    wait(window.panel.isVisible)


def test_a_banner_stays_on_its_tab_and_goes_with_its_cause(window):
    banner, idle = window.news.problem, window.state
    listening = replace(idle, phase=Phase.LISTENING, wants_to_listen=True)
    show = window.bridge.state.emit
    show(listening)
    window.bridge.notice.emit(begun(Trouble.NO_SIGNAL, "The input is completely silent.", 0))
    show(idle)
    assert banner.isVisible()  # it explains why nothing was typed
    window.tabs.show_page(window.files)
    assert (banner.isVisible(), window.tabs.tabIcon(0).isNull()) == (False, False)
    window.tabs.show_page(window.dictate_page)
    assert (banner.isVisible(), window.tabs.tabIcon(0).isNull()) == (True, True)
    show(listening)
    assert banner.isHidden()

    loading = replace(idle, phase=Phase.LOADING, progress=Progress("loading"))
    show(loading)
    window.bridge.problem.emit(DictationError("The model is damaged.", "Choose another."))
    show(idle)
    window.tabs.show_page(window.files)
    assert banner.isVisible()  # every tab needs the model
    show(loading)
    assert banner.isHidden()


@pytest.mark.parametrize("sounds", [(), ("neev",)])
def test_a_term_gets_the_room_of_the_empty_columns(qtbot, sounds):
    qtbot.addWidget(table := HotwordTable(hits := {}))
    table.terms.show_rows([Hotword("Niamh O'Sullivan-Byrne", sounds_like=sounds)], "")
    table.resize(290, 200)
    table.show()
    assert table.columnWidth(0) >= table.sizeHintForColumn(0)
    assert [table.isColumnHidden(column) for column in (1, 2, 3)] == [not sounds, True, True]
    hits["Niamh O'Sullivan-Byrne"] = 1
    table.show_hits()
    assert not table.isColumnHidden(3)


def test_say_it_speaks_of_ticks_only_when_there_are_some(window):
    dialog = SayingDialog(window, window.controller, window.bridge, "Nyss")
    for sayings, has_ticks in ((["Nice"] * 3, False), (["Nice", "Nice", "Nissa blorp"], True)):
        dialog.listen(start=True)
        for saying in sayings:
            (segment,) = recording_of((0, saying)).segments()
            dialog.hear(Comparison(segment, segment))
        assert ("ticked" in dialog.note.text()) == has_ticks
    assert dialog.term.selectedText() == "Nyss"
    dialog.reject()


def test_languages_are_ticked_and_settings_of_no_use_here_are_left_out(window, wait):
    window.controller.change_settings(shortlist=("fr",), input_method=False)
    wait(lambda: window.state.settings.shortlist)
    window.open_settings("Languages")
    dialog = window.findChild(SettingsDialog)
    assert "input_method" not in dialog.fields
    assert dialog.fields["accelerator"].findData("coreml") < 0
    languages = dialog.fields["shortlist"]
    assert languages.item(0).text() == "French"
    (german,) = languages.findItems("German", Qt.MatchFlag.MatchExactly)
    german.setCheckState(Qt.CheckState.Checked)
    dialog.accept()
    wait(lambda: window.state.settings.shortlist == ("fr", "de"))
    assert not window.state.settings.input_method
