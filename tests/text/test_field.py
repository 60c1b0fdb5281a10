"""The model of a text field, and edits to text whose letters have several characters."""

import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wcwidth import iter_graphemes

from dictation import DictationError
from dictation.caret import Caret
from dictation.chord import BACKSPACE, DELETE, ENTER, PRIMARY, TAB, parse_keystroke
from dictation.text.edit import Edit
from dictation.text.editor import Editor
from dictation.text.field import Field, erases_by_character, shared_start
from tests.text.test_editor import say

PLAIN = ["a", "Z", "7", " ", ".", "é", "ß", "й", "ά", "が", "한", "你", "😀", "ب"]
COMPOSED = [
    *("👍🏽", "❤️", "🇩🇪", "👩‍👩‍👧", "1️⃣", "कि", "น้ำ", "שָׁ", "أ"),
    *(unicodedata.normalize("NFD", each) for each in "éệ한"),
]
texts = st.lists(st.sampled_from(PLAIN + COMPOSED), max_size=12).map("".join)
quick = settings(derandomize=True, max_examples=200, deadline=None)


def field(written):
    return Field(*re.split("[⟦⟧]", written))


@pytest.mark.parametrize(
    ("old", "edit", "new"),
    [
        ("On ⟦Monday⟧.", Edit(write="Friday"), "On Friday⟦⟧."),
        ("On Monday⟦⟧.", Edit(erase="Monday", write="Friday"), "On Friday⟦⟧."),
        ("On Monday.⟦⟧", Edit(select=(-7, -1)), "On ⟦Monday⟧."),
        ("⟦On⟧ Monday.", Edit(select=(3, 3)), "On ⟦⟧Monday."),
        ("On Monday.⟦⟧", Edit(select=(-8, -1), erase=" Monday"), "On⟦⟧."),
        ("A cat sat.⟦⟧", Edit(select=(-8, -5), write="pony", then_select=(5, 5)), "A pony sat.⟦⟧"),
        ("A\xa0b⟦⟧", Edit(erase=" b", keys=(ENTER, TAB)), "A\n\t⟦⟧"),
        ("a👍🏽⟦⟧🇩🇪b", Edit(keys=(BACKSPACE, DELETE)), "a⟦⟧b"),
        ("a⟦bc⟧d", Edit(keys=(parse_keystroke("Ctrl+S"), BACKSPACE)), "a⟦⟧d"),
    ],
)
def test_an_edit_is_applied(old, edit, new):
    assert str(field(old).apply(edit)) == new


@pytest.mark.parametrize(
    ("old", "edit"),
    [
        ("Mine⟦⟧", Edit(erase="Ours")),
        ("urs⟦⟧", Edit(erase="Ours")),
        ("Ours⟦mine⟧", Edit(erase="Ours")),
        ("ab⟦⟧", Edit(select=(-3, 0))),
        ("ab⟦⟧", Edit(select=(0, 1))),
    ],
)
def test_an_edit_for_another_text_is_refused(old, edit):
    with pytest.raises(DictationError, match="has changed"):
        field(old).apply(edit)


@pytest.mark.parametrize(
    ("ours", "shown", "is_alike"),
    [
        ("One.\nTwo ⟦⟧\nThree", "Two\xa0⟦⟧", True),
        ("⟦⟧", "The paragraph above.\n⟦⟧\n", True),
        ("Hi⟦⟧", "Hi Hi⟦⟧", False),
        ("⟦⟧", "Not erased yet⟦⟧", False),
        ("Pay 1500⟦⟧", "Pay 150⟦⟧", False),
        ("a⟦b⟧c", "a⟦⟧bc", False),
    ],
)
def test_it_is_compared_with_what_an_app_shows(ours, shown, is_alike):
    assert field(ours).matches(field(shown).caret) is is_alike


def test_only_plain_letters_take_one_backspace_in_every_app():
    assert erases_by_character("".join(PLAIN) + "\n")
    assert not any(map(erases_by_character, [*COMPOSED, "\N{COMBINING ACUTE ACCENT}"]))


@quick
@given(texts, texts, texts)
def test_no_difference_begins_inside_a_letter(start, one, other):
    old, new = start + one, start + other
    same = shared_start(old, new)
    assert old[:same] == new[:same]
    for text in (old, new):
        halves = [*iter_graphemes(text[:same]), *iter_graphemes(text[same:])]
        assert halves == list(iter_graphemes(text))


@quick
@given(texts, texts, texts, st.sampled_from(["Hello.", "Delete last word.", "Capitalise that."]))
def test_whatever_is_said_undo_brings_the_text_back(before, selected, after, speech):
    start = now = Field("Word " + before, selected, after)
    editor = Editor()
    for said in (speech, "Undo that."):
        editor.see(now.caret)
        try:
            now = now.apply(say(editor, said))
        except DictationError:
            break
    assert now.text == start.text


def test_a_long_selection_of_several_lines_is_put_back():
    editor, start = Editor(), Field("Start. ", "One line.\n" * 500, "End.")
    editor.see(start.caret)
    replaced = start.apply(say(editor, "Short."))
    editor.see(replaced.caret)
    assert replaced.apply(say(editor, "Scratch that.")).text == start.text


def test_a_selection_that_was_not_read_whole_is_left_to_the_app_s_undo():
    editor = Editor()
    editor.see(Caret(selected="Only its start", is_selection_cut=True))
    say(editor, "Short.")
    with pytest.raises(DictationError, match="own undo"):
        say(editor, "Scratch that.")


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("control + s", "Ctrl+S"),
        ("primary+z", f"{PRIMARY}+Z"),
        ("shift+page down", "Shift+PageDown"),
        ("esc", "Escape"),
        ("Ctrl++", "Ctrl++"),
        ("Ctrl+_", "Ctrl+_"),
        ("7", "7"),
    ],
)
def test_any_key_can_be_named(written, name):
    assert str(parse_keystroke(written)) == name


@pytest.mark.parametrize("written", ["", "Ctrl", "Ctrl+", "A+B", "Mouse Back", "Ctrl+Banana"])
def test_what_is_no_key_is_refused(written):
    with pytest.raises(DictationError, match="not a key"):
        parse_keystroke(written)
