"""Words in and text out. A bar marks a pause, and the words are as the models write them."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictation.text.commands import Action
from dictation.text.steps import Verbatim, steps_of, text_of
from dictation.text.style import Style
from tests.text.speaking import dictate, heard, style_of


@pytest.mark.parametrize(
    ("speech", "text"),
    [
        ("It rains.|We stay in.", "It rains. We stay in."),
        ("Is it on?|yes it is.", "Is it on? Yes it is."),
        ("I went to the.|Store yesterday.", "I went to the store yesterday."),
        ("I was thinking...|That we could go.", "I was thinking that we could go."),
        ("We should leave.|before it gets dark.", "We should leave before it gets dark."),
        ("When you come,|Bring bread.", "When you come, bring bread."),
        ("I spoke with|John and|I left for|NASA.", "I spoke with John and I left for NASA."),
        ("We chose plan A.|It worked.", "We chose plan A. It worked."),
        ("你好。|今天很好。", "你好。今天很好。"),
        ("Hello comma world period", "Hello, world."),
        ("Hello, comma, world. Period.", "Hello, world."),
        ("Hello. Comma. How are you? Question mark.", "Hello, how are you?"),
        ("Stop exclamation mark do it now full stop", "Stop! Do it now."),
        ("I went to the store period.", "I went to the store."),
        ("Bring these, colon, eggs; semicolon, milk.", "Bring these: eggs; milk."),
        ("Thanks.|Comma.|Really.", "Thanks, really."),
        ("Done.|Period.", "Done."),
        ("Dear Ann comma new line thanks.", "Dear Ann,\nThanks."),
        ("First. New paragraph. Second.", "First.\n\nSecond."),
        ("One, newline, two.|New-line.|Three.", "One\nTwo.\nThree."),
        ("He said open quote hello close quote and left.", "He said “hello” and left."),
        ("A well hyphen known name, dash, mine.", "A well-known name – mine."),
        ("Write literal comma here.", "Write comma here."),
        ("Literal new line.", "New line."),
        ("Literal scratch that.", "Scratch that."),
        ("Spell K-U-B-E.", "kube"),
        ("Ask|Spell capital sierra, India, oh, B, 2.|Today.", "Ask Siob2 today."),
        ("Snake case, user name.", "user_name"),
        ("Camel case get user ID.", "getUserId"),
        ("Uppercase read me.", "READ ME"),
    ],
)
def test_speech_becomes_text(speech, text):
    assert dictate(speech) == text


@pytest.mark.parametrize(
    "speech",
    [
        "The mass is in the sigmoid colon.",
        "It ends after the trial period.",
        "trial period",
        "Note the last menstrual period.",
        "Colon cancer is treatable.",
        "We waited a period of time.",
        "The refractory period is short.",
        "It measures 5 mm, at 120 mm Hg.",
        "She was sent to the ER.",
        "Take one tab daily.",
        "We sell a new line of shoes.",
        "Try something new. Line up here.",
        "The car came to a full stop.",
        "Add a dash of salt and the Oxford comma.",
        "That is the literal meaning.",
        "Spell it out for me.",
        "Please scratch that off the list.",
        "You press enter to go on.",
        "Type your name and press enter.",
        "To go on, press enter.",
        "The children should go to sleep.",
        "It is late, go to sleep.",
        "Good morning. Wake up.",
        "You cannot undo that.",
        "Replace the battery with a new one.",
        "The first bullet point is wrong.",
        "Cats scratch that sofa.",
        "Upper case letters are much harder to read than these.",
    ],
)
def test_ordinary_speech_survives(speech):
    assert dictate(speech) == speech


@pytest.mark.parametrize(
    ("speech", "action"),
    [
        ("Scratch that!", Action.SCRATCH),
        ("press Enter.", Action.ENTER),
        ("Go to sleep.", Action.SLEEP),
        ("Wake-up", Action.WAKE),
        ("Add that to hot words.", Action.REMEMBER),
    ],
)
def test_whole_utterances_are_commands(speech, action):
    assert [step.action for step in steps_of(heard(speech), style_of())] == [action]


@pytest.mark.parametrize(
    ("speech", "options", "text"),
    [
        ("List files.|Now.", {"prose": False}, "list files now"),
        ("Done.|iPhone next.", {}, "Done. iPhone next."),
        ("Yours,\nAnn", {}, "Yours, Ann"),
        ("Yours,\nAnn", {"line_breaks": True}, "Yours,\nAnn"),
        ("Done.|Period.|and more.", {"may_mend": False}, "Done. And more."),
    ],
)
def test_options(speech, options, text):
    assert dictate(speech, **options) == text


@pytest.mark.parametrize(
    ("speech", "text"),
    [
        ("<Upper Case Coffee>", "Upper Case Coffee"),
        ("Use the|<Period> app.", "Use the Period app."),
        ("<Scratch That>.", "Scratch That."),
        ("It is at <New Line Cinema> today.", "It is at New Line Cinema today."),
        ("Ask, <um>, today.", "Ask, um, today."),
        ("I like <Twenty One Pilots>.", "I like Twenty One Pilots."),
        ("I like <The The> a lot.", "I like The The a lot."),
        ("Play Tuesday, <No Wait>, Wednesday.", "Play Tuesday, No Wait, Wednesday."),
        ("Hello <comma> world <new line> bye", "Hello, world\nBye"),
    ],
)
def test_only_the_hotwords_that_listen_for_commands_are_commands(speech, text):
    assert dictate(speech) == text


def test_a_language_without_data_keeps_its_words():
    speech = "Um carro, er, um dia dia."
    assert text_of(steps_of(heard(speech), Style(language="pt")), Style(language="pt")) == speech


@pytest.mark.parametrize(("line_breaks", "text"), [(False, "ls rm x"), (True, "ls\nrm x")])
def test_inserted_text_obeys_the_rule_for_line_breaks(line_breaks, text):
    assert text_of([Verbatim("ls\r\nrm\x1bx")], style_of(line_breaks=line_breaks)) == text


@given(
    st.lists(st.text() | st.sampled_from(["comma", "|", "literal", "period", "...", "\x1b\r\n"]))
)
def test_no_speech_gives_a_control_character(words):
    assert not [c for c in dictate(" ".join(words)) if unicodedata.category(c) == "Cc"]


@pytest.mark.parametrize(
    ("language", "before", "said"),
    [("fr", "On se voit", "Mardi"), ("es", "Nos vemos el", "Martes")],
)
def test_a_day_in_mid_sentence_is_small_where_the_language_writes_it_so(language, before, said):
    assert dictate(f"{said}.", f"{before}|", language=language) == f"{before} {said.lower()}."
