"""Close calls and corrections in the transcript and the history, from finals that are made up."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QTextCursor
from PySide6.QtWidgets import QApplication, QInputDialog

from dictation import Hotword
from dictation.app.hotword_book import active_hotwords
from dictation.caret import Caret
from dictation.storage.history import History
from dictation.storage.settings import Profile
from dictation.ui.history import HistoryDialog
from dictation.ui.history_text import EntryEditor
from dictation.ui.hotwords.teacher import teach
from dictation.ui.settings.profiles import ProfilesPage
from dictation.ui.transcript_view import close_call_format
from dictation.ui.window import MainWindow
from tests.rig.speaker import Speaker, weighed

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


@pytest.fixture
def window(qtbot, tmp_path, homes):
    """Without a model."""
    speaker = Speaker(tmp_path, desktop=False, language="en", polish=True)
    speaker.hotwords.add([Hotword("Saoirse"), Hotword("apixaban"), Hotword("R&D")])
    window = MainWindow(speaker)
    with qtbot.waitActive(window, timeout=60_000):
        window.show()
    yield window
    while menu := QApplication.activePopupWidget():
        menu.close()
    speaker.close()
    window.hide()
    window.deleteLater()


def say(window, script, **target):
    speaker = window.controller
    speaker.write(replace(speaker.begin(), **target), weighed(script))
    speaker.wait()
    QApplication.processEvents()


def close_calls(view):
    marks = (each for each in view.extraSelections() if each.format == close_call_format())
    return [each.cursor.selectedText() for each in marks]


def middle_of(view, word):
    cursor = view.document().find(word)
    cursor.setPosition((cursor.selectionStart() + cursor.selectionEnd()) // 2)
    return view.cursorRect(cursor).center()


def right_click(widget, point, reason=QContextMenuEvent.Reason.Mouse):
    QApplication.sendEvent(widget, QContextMenuEvent(reason, point, widget.mapToGlobal(point)))


def offered():
    menu = QApplication.activePopupWidget()
    return [action.text() for action in menu.actions()] if menu else []


@pytest.fixture
def choose(qtbot, wait):
    def click(title):
        wait(lambda: title in offered())
        menu = QApplication.activePopupWidget()
        menu.setActiveAction(menu.actions()[offered().index(title)])
        qtbot.keyClick(menu, Key.Key_Return)

    return click


def offer(banner):
    return banner.message.text() if banner.isVisible() else ""


def test_a_close_call_is_marked_and_a_click_gives_the_other_reading(qtbot, window, choose):
    view = window.transcript
    say(window, "Um, 😀 give Saoirse{Sasha} a{2:*apixaban} pixabin.")
    say(window, "Ask Arundee{*R&D} too.")
    assert close_calls(view) == ["Saoirse", "a pixabin", "Arundee"]
    qtbot.mouseClick(view.viewport(), LEFT, pos=middle_of(view, "give"))
    assert offered() == []
    qtbot.mouseClick(view.viewport(), LEFT, pos=middle_of(view, "pixabin"))
    choose("apixaban")
    qtbot.mouseClick(view.viewport(), LEFT, pos=middle_of(view, "Arundee"))
    choose("R&&D")
    assert view.toPlainText().endswith("ive Saoirse apixaban. Ask R&D too.")
    assert close_calls(view) == ["Saoirse"]
    right_click(view.viewport(), middle_of(view, "apixaban"))
    choose("a pixabin")
    assert "Saoirse a pixabin. Ask" in view.toPlainText()
    view.undo()
    assert "Saoirse apixaban. Ask" in view.toPlainText()


def test_keys_go_through_the_close_calls_while_dictation_goes_on(qtbot, window, choose):
    view = window.transcript
    say(window, "Anna met Saoirse{Sasha} and Sersha{*Saoirse}.")
    for expected in ("Saoirse", "Sersha", "Saoirse"):
        qtbot.keyClick(view, Key.Key_F8)
        assert view.textCursor().selectedText() == expected
        qtbot.keyClick(QApplication.activePopupWidget(), Key.Key_Escape)
    qtbot.keyClick(view, Key.Key_F8, Qt.KeyboardModifier.ShiftModifier)
    say(window, "Replace Anna with Annabel.")
    qtbot.keyClick(QApplication.activePopupWidget(), Key.Key_Return)
    assert view.toPlainText() == "Annabel met Saoirse and Saoirse."
    assert close_calls(view) == ["Saoirse"]


def test_any_word_offers_near_terms_and_the_choice_can_be_taught(qtbot, window, choose):
    view, banner = window.transcript, window.offer_banner
    say(window, "Take a pixabin today.")
    right_click(view.viewport(), middle_of(view, "pixabin"))
    assert any("Copy" in title for title in offered())
    choose("a pixabin → apixaban")
    assert view.toPlainText() == "Take apixaban today."
    assert offer(banner) == "Write “apixaban” whenever it sounds like “a pixabin”?"
    banner.action.click()
    assert offer(banner).startswith("Taught:")
    assert Hotword("apixaban", sounds_like=("a pixabin",)) in window.panel.book.current.hotwords


def test_a_key_offers_near_terms_and_a_possessive_stays(qtbot, window, choose):
    say(window, "It is Sersha's")
    window.transcript.setTextCursor(window.transcript.cursor_over((8, 8)))
    qtbot.keyClick(window.transcript, Key.Key_F7)
    choose("Sersha → Saoirse")
    assert window.transcript.toPlainText().startswith("It is Saoirse's")


def test_near_terms_in_another_script_go_by_their_letters(window, choose):
    window.panel.book.add([Hotword("Синергия"), Hotword("Москва")])
    say(window, "Это синэргея.")
    right_click(window.transcript.viewport(), middle_of(window.transcript, "синэргея"))
    choose("Синергия")
    assert window.transcript.toPlainText() == "Это Синергия."


def retype(qtbot, view, old, new):
    cursor = view.document().find(old)
    cursor.clearSelection()
    view.setTextCursor(cursor)
    for _ in old:
        qtbot.keyClick(view, Key.Key_Backspace)
    qtbot.keyClicks(view, new)
    view.finish_correction()


def test_a_retyped_term_is_offered_once_and_other_edits_never(qtbot, window):
    view, banner = window.transcript, window.offer_banner
    say(window, "Ask Neve on Monday, or Neve later, or win.")
    view.moveCursor(QTextCursor.MoveOperation.End)
    qtbot.keyClicks(view, " Okafer")
    view.finish_correction()
    retype(qtbot, view, "Okafer", "Okafor")
    retype(qtbot, view, "Monday", "Friday")
    assert offer(banner) == ""
    retype(qtbot, view, "eve", "iamh")
    assert offer(banner) == "Write “Niamh” whenever it sounds like “Neve”?"
    banner.hide()
    banner.dismissed.emit()
    retype(qtbot, view, "Neve", "Niamh")
    assert offer(banner) == ""
    retype(qtbot, view, "win", "Nguyen")
    assert offer(banner) == "Add “Nguyen” to your hotwords?"
    banner.action.click()
    assert window.panel.book.current.hotwords[3:] == (Hotword("Nguyen"),)


def test_corrections_in_other_apps_wait_in_turn_but_not_in_private_mode(qtbot, wait, window):
    banner, speaker = window.offer_banner, window.controller
    say(window, "Please ask Shivon and Nieve about cube control today.", caret=Caret())
    say(window, "Thanks.", caret=Caret("Please ask Siobhan and Niamh about kubectl today."))
    assert "“kubectl”" in offer(banner)
    banner.action.click()
    banner.action.click()
    assert "“Niamh”" in offer(banner)
    speaker.change_settings(private=True)
    wait(banner.isHidden)
    retype(qtbot, window.transcript, "Shivon", "Siobhan")
    assert offer(banner) == ""


@pytest.fixture
def history(window, wait):
    say(window, "Sersha{*Saoirse} met Nieve.")
    window.open_history()
    dialog = window.findChild(HistoryDialog)
    wait(lambda: dialog.list.rowCount() == 1)
    yield dialog
    dialog.reject()


def stored(window):
    return History(window.controller.folder).search("", 1)[0].text


@pytest.mark.parametrize("way", ["click", "right click", "key"])
def test_the_history_has_the_other_reading_too(qtbot, wait, window, history, choose, way):
    table = history.list
    cell = table.visualItemRect(table.item(0, 0))
    word = QPoint(cell.left() + 20, cell.center().y())
    if way == "click":
        qtbot.mouseClick(table.viewport(), LEFT, pos=word)
    elif way == "right click":
        right_click(table.viewport(), word)
    else:
        right_click(table, QPoint(), QContextMenuEvent.Reason.Keyboard)
    choose("Sersha → Saoirse" if way == "key" else "Saoirse")
    assert table.item(0, 0).text() == "Saoirse met Nieve."
    assert "“Sersha”" in offer(history.offer)
    wait(lambda: stored(window) == "Saoirse met Nieve.")


def test_a_word_that_is_retyped_in_the_history_is_kept_and_offered(qtbot, wait, window, history):
    history.texts.correct()
    editor = history.findChild(EntryEditor)
    retype(qtbot, editor.text, "Nieve", "Niamh")
    assert close_calls(editor.text) == ["Sersha"]
    editor.save_button.click()
    assert offer(history.offer) == "Write “Niamh” whenever it sounds like “Nieve”?"
    wait(lambda: stored(window) == "Sersha met Niamh.")


def test_a_term_is_taught_on_its_own_list_and_says_so(window):
    panel, book = window.panel, window.panel.book
    book.add_list("Talk")
    panel.add_correction("Sersha", "saoirse")
    assert offer(panel.lesson) == "Taught: “Sersha” is written “Saoirse” from now on."
    assert (book.lists[0].hotwords[0].sounds_like, book.lists[1].hotwords) == (("Sersha",), ())
    book.set_enabled(False)
    teach(window.controller, "Niamh", [])
    teach(window.controller, "Okafor", [], names=["Talk"])
    assert [each.hotwords[-1].term for each in book.lists] == ["Niamh", "Okafor"]
    assert teach(window.controller, "Okafor", ["Oka four"]).endswith("“Talk”, is off.")


def test_a_profile_keeps_its_list_through_a_new_name(wait, window, monkeypatch):
    speaker, book = window.controller, window.panel.book

    def terms_in_mail():
        names = speaker.settled_state().settings.profile_for("Mail").lists
        return [each.term for each in active_hotwords(book.lists, names)]

    book.add_list("Work")
    book.add([Hotword("Okafor")])
    book.set_enabled(False)
    speaker.change_settings(profiles=(Profile("mail"),))
    speaker.wait()
    window.open_settings("Apps")
    page = window.findChild(ProfilesPage)
    page.lists.item(1).setCheckState(Qt.CheckState.Checked)
    page.window().accept()
    assert terms_in_mail() == ["Okafor"]
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("Office", True))
    next(each for each in window.panel.menu.actions() if "Rename" in each.text()).trigger()
    assert (book.current.name, terms_in_mail()) == ("Office", ["Okafor"])
    book.undo()
    assert (book.current.name, terms_in_mail()) == ("Work", ["Okafor"])
    book.remove_list()
    assert terms_in_mail() == ["Saoirse", "apixaban", "R&D"]
