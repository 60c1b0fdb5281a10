"""Words that polishing dropped are shown struck through, in the overlay and in the history."""

from dictation.app.state import OverlayWords
from dictation.ui.history import HistoryDialog
from dictation.ui.overlay import Overlay

HEARD = "As I wrote, we meet on Monday, no wait, Friday."
DROPPED = ((23, 39),)


def struck(layout):
    marks = (each for each in layout.formats() if each.format.fontStrikeOut())
    return [layout.text()[each.start : each.start + each.length] for each in marks]


def test_the_overlay_shows_them_for_a_moment(qapp, wait, monkeypatch):
    monkeypatch.setattr("dictation.ui.overlay._DROPPED_MS", 50)
    overlay = Overlay()
    overlay.show_words(OverlayWords(HEARD, DROPPED))
    overlay.show_words(OverlayWords(""))
    assert overlay.text == "… meet on Monday, no wait, Friday."
    wait(lambda: not overlay.text)
    overlay.close()


def test_the_history_shows_them_under_the_text_and_in_the_words_as_spoken(wait, window):
    window.controller.history.add("As I wrote, we meet on Friday.", "Mail", HEARD, (), DROPPED)
    dialog = HistoryDialog(window, window.controller, window.bridge, print)
    wait(lambda: dialog.list.rowCount() == 1)
    for text in ("As I wrote, we meet on Friday.\u2028Monday, no wait,", HEARD):
        layout = dialog.texts._layout(dialog.list.model().index(0, 0))
        assert (layout.text(), struck(layout)) == (text, ["Monday, no wait,"])
        dialog.as_spoken.click()
