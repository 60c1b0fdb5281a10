"""The transcript by itself, in a real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QInputMethodEvent, QTextCursor
from PySide6.QtWidgets import QApplication

from dictation import Event, Word
from dictation.ui.transcript_view import TranscriptView


@pytest.fixture
def view(qtbot):
    view = TranscriptView()
    qtbot.addWidget(view)
    view.resize(420, 200)
    view.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # no blinking cursor
    with qtbot.waitExposed(view):
        view.show()
    return view


def words(text, *hotwords):
    terms = {term: term for term in hotwords}
    return tuple(
        Word(text=each, start=0, end=0, confidence=1, hotword=terms.get(each.strip(".")))
        for each in text.split()
    )


def partial(text, settled=None):
    settled = len(text.split()) if settled is None else settled
    return Event(type="partial", text=text, words=words(text), settled=settled)


def marked(view):
    return [selection.cursor.selectedText() for selection in view.extraSelections()]


def ink(view):
    """How far each pixel is from the background."""
    QApplication.processEvents()
    on_screen = view.screen().grabWindow(view.winId(), *view.viewport().geometry().getRect())
    image = on_screen.toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    rows = np.array(image.constBits()).reshape(image.height(), -1)[:, : image.width()]
    return np.abs(rows.astype(int) - rows[0, 0])


@pytest.mark.parametrize("clear", [TranscriptView.erase, TranscriptView.clear])
def test_after_clearing_only_hotwords_are_marked(view, clear):
    view.append_final("Ask Zoë.", words("Ask Zoë.", "Zoë"))
    assert marked(view) == ["Zoë"]
    clear(view)
    view.append_final("Nothing special.", words("Nothing special."))
    assert marked(view) == []
    view.append_final("😀 Ask Saoirse.", words("😀 Ask Saoirse.", "Saoirse"))
    assert marked(view) == ["Saoirse"]


def test_text_typed_over_or_after_a_hotword_is_not_marked(qtbot, view):
    view.append_final("Zoë", words("Zoë", "Zoë"))
    qtbot.keyClicks(view, " and more")
    assert marked(view) == ["Zoë"]
    view.selectAll()
    qtbot.keyClicks(view, "Other words")
    assert marked(view) == []


def test_an_edit_erases_and_writes_in_one_step_of_undo(view):
    view.append_final("Hi.\nAsk 😀 Zoë.", words("Hi. Ask 😀 Zoë.", "Zoë"))
    view.replace_end("\nAsk 😀 Zoë.", " Ask Annabel or Ann.", words("Um, ask Ann.", "Ann"))
    assert view.toPlainText() == view.caret().before == "Hi. Ask Annabel or Ann."
    assert [each.cursor.selectionStart() for each in view.extraSelections()] == [19]
    view.undo()
    assert view.toPlainText() == view.caret().before == "Hi.\nAsk 😀 Zoë."


def test_an_edit_never_erases_what_the_user_typed(qtbot, view):
    view.replace_end("", "One.")
    qtbot.keyClicks(view, " Mine")
    view.replace_end(".", " two.")
    view.replace_end("far more than there is in the transcript", "")
    assert view.toPlainText() == "One. Mine two."


@pytest.mark.parametrize(
    ("before", "text"),
    [
        ("", "It is sixteen years"),
        ("Dear Ann,\nIt was the best", "of times, it was the worst of times, it was the age"),
        ("A long text. " * 40 + "It was", "the best of times, " * 12 + "and that is all"),
        ("שלום לכולם", "מה שלומכם היום"),
    ],
    ids=["alone", "wrapped", "scrolled", "right to left"],
)
def test_a_partial_is_drawn_where_its_final_will_be(view, before, text):
    view.append_final(before, ())
    blank = ink(view)
    view.show_partial(partial(text))
    drawn = ink(view)
    assert view.toPlainText() == before
    view.append_final(text, ())
    assert drawn.sum() != blank.sum()
    assert np.abs(ink(view) - drawn).sum() < 0.02 * drawn.sum()


def test_unsettled_words_are_lighter_and_a_withdrawn_partial_leaves_nothing(view):
    view.show_partial(partial("It is sixteen years"))
    settled = ink(view).sum()
    view.show_partial(partial("It is sixteen years " * 20))
    assert view.verticalScrollBar().maximum() > 0
    view.show_partial(partial("It is sixteen years", settled=1))
    assert 0 < ink(view).sum() < 0.8 * settled
    view.show_partial(None)
    assert (ink(view).sum(), view.verticalScrollBar().maximum()) == (0, 0)


def test_text_that_the_user_is_composing_comes_before_the_partial(view):
    QApplication.sendEvent(view, QInputMethodEvent("ni hao", []))
    composing = ink(view)
    view.show_partial(partial("It is sixteen years"))
    assert (ink(view) == composing).all()


def test_a_partial_lays_out_one_line_of_a_long_transcript(qtbot, view):
    view.append_final("Fifteen thousand words. " * 5000, ())
    view.moveCursor(QTextCursor.MoveOperation.Start)
    QApplication.processEvents()
    scrolled_to = view.verticalScrollBar().value()
    with qtbot.assertNotEmitted(view.document().documentLayout().update):
        view.show_partial(partial("And a few more"))
    assert view.partial_layout.text().endswith("words. And a few more")
    assert len(view.partial_layout.text()) < 100
    assert view.verticalScrollBar().value() == scrolled_to


def test_hotwords_are_marked_as_they_come_into_sight(view):
    text = f"Ask Ann. {'Plain words. ' * 100}Ask Zoë."
    view.append_final(text, words(text, "Ann", "Zoë"))
    assert marked(view) == ["Zoë"]
    view.verticalScrollBar().setValue(0)
    assert marked(view) == ["Ann"]
    view.resize(1000, 700)
    QApplication.processEvents()
    assert marked(view) == ["Ann", "Zoë"]


def test_a_partial_waits_until_the_view_is_laid_out(qtbot):
    view = TranscriptView()
    qtbot.addWidget(view)
    view.show_partial(partial("Early words"))
    assert view.partial_layout is None
    with qtbot.waitExposed(view):
        view.show()
    assert view.partial_layout.text() == "Early words"
