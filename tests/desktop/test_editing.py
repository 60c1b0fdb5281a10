"""Edits in other people's apps take exactly the text that they name."""

import random
from contextlib import closing

import pytest

from dictation import DictationError
from dictation.caret import Caret
from dictation.chord import parse_keystroke
from dictation.text.edit import Edit
from dictation.text.field import Field
from tests.desktop.conftest import on_sway
from tests.rig.desktop import wait_for
from tests.rig.speaker import Speaker, segment
from tests.text.test_field import COMPOSED, PLAIN

pytestmark = pytest.mark.usefixtures("patience")

LETTER = "Dear Zoë,\nSee the 😀 plan on Monday.\n\nPay 1500"
RICH_LETTER = """<div contenteditable autofocus><p>Dear <b>Zoë</b>,</p>
    <p>See <a href=#>the 😀 plan</a> on Monday.</p><p><br></p><p>Pay 1500</p></div>"""


def apply(app, edit):
    app.apps.reach(app.begin())
    app.apps.apply(edit, segment(""))


def keys(*names):
    return Edit(keys=tuple(map(parse_keystroke, names)))


class Document:
    """An app's field, beside the model of what it should show."""

    def __init__(self, app, reader, field):
        self.app, self.field, self._reader = app, field, reader
        self.expect()

    def apply(self, edit):
        self.field = self.field.apply(edit)
        apply(self.app, edit)
        self.expect()

    def span_of(self, words):
        start = self.field.text.index(words) - len(self.field.before)
        return start, start + len(words)

    def expect(self):
        def shown():
            caret = self._reader.read_field()
            return caret and str(Field.at(caret)).replace("\xa0", " ")

        try:
            wait_for(lambda: shown() == str(self.field), 20)
        except TimeoutError:
            pytest.fail(f"It shows {shown()!r}, not {str(self.field)!r}")


@pytest.fixture
def app(accessible, tmp_path):
    with closing(Speaker(tmp_path, polish=True)) as speaker:
        yield speaker


def open_letter(accessible, reader, app, editor, is_rich=False):
    getattr(accessible, editor)(**{"html": RICH_LETTER} if is_rich else {"text": LETTER})
    wait_for(lambda: reader.read() and app.apps.caret())
    apply(app, keys("Ctrl+End"))
    return Document(app, reader, Field(LETTER))


@pytest.mark.parametrize(
    ("editor", "is_rich"),
    [
        *((each, False) for each in ("mousepad", "qt_editor", "writer", "chromium")),
        ("firefox", True),
    ],
)
def test_text_is_erased_selected_and_put_back_exactly(accessible, reader, app, editor, is_rich):
    letter = open_letter(accessible, reader, app, editor, is_rich)
    letters = random.Random(editor).sample(PLAIN + COMPOSED, k=len(PLAIN + COMPOSED))
    letter.apply(Edit(write="".join(letters) + "."))
    letter.apply(Edit(erase="".join(letters) + "."))

    letter.apply(Edit(select=letter.span_of("Monday")))
    letter.apply(Edit(write="Friday"))
    letter.apply(Edit(select=letter.span_of("Dear "), erase="Dear "))
    letter.apply(Edit(select=letter.span_of("Zoë"), write="Ann", then_select=(6, 6)))
    letter.apply(Edit(select=letter.span_of("the 😀 plan on")))  # partly in the link

    letter.apply(Edit(select=letter.span_of(",\nSee")))
    app.say("And.", "Scratch that.")
    letter.field = Field(letter.field.before + letter.field.selected, "", letter.field.after)
    if editor == "writer":  # it does not show whether more is selected off the screen
        assert "own undo" in app.problems.pop()
    else:
        letter.expect()
        assert app.problems == []


def test_a_last_word_with_an_emoji_goes_and_a_long_selection_comes_back(accessible, reader, app):
    text = "Many words.\n" * 200 + "Pay 1500"
    accessible.mousepad(f"{text} 👍🏽")
    wait_for(app.apps.caret)
    apply(app, keys("Ctrl+End"))
    app.say("Delete last word.")
    Document(app, reader, Field(text))
    for polish in (True, False):
        app.change_settings(polish=polish)
        apply(app, keys("Primary+A"))
        Document(app, reader, Field(selected=text))
        app.say("Short.")
        Document(app, reader, Field("Short."))
        app.say("Scratch that.")
        Document(app, reader, Field(text))
    assert app.problems == []


def test_keys_reach_a_menu_and_a_dialog(accessible, app):
    accessible.mousepad("Mine.")
    title = accessible.focused_title()
    apply(app, keys("Alt+F"))
    apply(app, keys("Escape"))
    apply(app, keys("Ctrl+Shift+S"))
    wait_for(lambda: "Save As" in accessible.focused_title())
    apply(app, keys("Escape"))
    wait_for(lambda: accessible.focused_title() == title)


def test_a_password_in_chromium_is_known(accessible, reader):
    accessible.chromium(html="<input type=password autofocus>")
    wait_for(lambda: reader.read() == Caret(is_password=True))


def test_chords_are_pressed_under_every_layout(desktop, speaker):
    terminal, editor, app = desktop.terminal(), desktop.editor(), speaker()
    for count, layout in enumerate(("us", "fr", "ru"), start=1):
        desktop.set_layout(layout)
        desktop.activate(terminal)
        apply(app, keys("Escape", "Shift+Left", "F5", "Shift+Tab", "1", "?"))
        terminal.expect("\x1b\x1b[1;2D\x1b[15~\x1b[Z1?" * count)
        desktop.activate(editor)
        # Under a Russian layout alone, Qt on X11 knows no Ctrl+A from a real keyboard either.
        apply(app, keys("Shift+Home" if layout == "ru" else "Ctrl+A", "Delete"))
        apply(app, Edit(write=layout))
        editor.expect(layout)


def test_in_a_terminal_no_line_is_run_and_no_emoji_is_erased_by_guess(desktop, speaker):
    terminal, app = desktop.terminal(app="Unheard"), speaker()
    app.say("One new line two new paragraph three")
    terminal.expect("One Two Three")
    assert "press enter" in app.problems[0]
    app.say("Scratch that.")
    terminal.expect(typed := "One Two Three" + "\x7f" * 13)
    app.say("Good 👍🏽", "Scratch that.")
    assert "erase emoji" in app.problems[1]
    with pytest.raises(DictationError, match="cannot be selected"):
        apply(app, Edit(select=(-4, 0)))
    terminal.expect(f"{typed}Good 👍🏽")

    editor = desktop.editor()  # which shows no more of itself here
    app.say("One new line two")
    editor.expect("One\nTwo")


def test_a_terminal_s_prompt_for_a_password_is_known(desktop, speaker):
    app, prompt = speaker(), desktop.terminal(modes="-echo")
    target = app.begin()
    wait_for(lambda: target.is_password)
    app.send("Open sesame.", target)
    app.say("Press enter.")
    prompt.expect("open sesame\n")
    assert app.history.search("", 9) == []


@on_sway
def test_on_wayland_nothing_is_erased_unseen_once_the_user_has_touched_a_key(desktop, speaker):
    editor, app = desktop.editor(), speaker()
    app.say("One.")
    desktop.run("wtype", "-s", "200", "-k", "Left", "-k", "Left")
    app.say("Scratch that.")
    assert "caret may have moved" in app.problems[0]
    app.say("A.")
    desktop.run("wtype", "-s", "200", "-k", "Home")
    app.say("B.", "Scratch that.", "Scratch that.")
    assert "caret may have moved" in app.problems[1]
    editor.expect("OnA.e.")
