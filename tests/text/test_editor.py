"""Said, with this at the caret, gives this. In speech a bar is a pause, in a field the caret."""

import pytest

from dictation import DictationError
from dictation.caret import Caret
from dictation.text.edit import Edit, Join
from dictation.text.editor import Editor
from dictation.text.steps import steps_of
from dictation.text.style import Part
from tests.text.speaking import dictate, heard, style_of


@pytest.mark.parametrize(
    ("speech", "field", "text"),
    [
        ("See you then.", "Come on Friday.|", "Come on Friday. See you then."),
        ("see you then.", "Come on Friday. |", "Come on Friday. See you then."),
        ("Quarterly.", "Send the |slides.", "Send the quarterly slides."),
        ("Really quite good.", "It is| today.", "It is really quite good today."),
        ("Anna and I.", "Ask|, please.", "Ask Anna and I, please."),
        ("I agree.", "Yes, |", "Yes, I agree."),
        ("It rains.", "One. |Two.", "One. It rains. Two."),
        ("It rains.", "|\nlater", "It rains.\nlater"),
        ("With.", "I met |Anna.", "I met with Anna."),
        ("Twenty.", "We have | apples.", "We have 20 apples."),
        ("See below.", "It works (|).", "It works (see below)."),
        ("Known.", "A well-| name", "A well-known name"),
        ("Hello.", 'He said "|"', 'He said "Hello"'),
        ("Then he left.", 'He said "no."|', 'He said "no." Then he left.'),
        ("Apples.", "Fruit, e.g.|", "Fruit, e.g. apples."),
        ("milk.", "List:\n- |", "List:\n- Milk."),
        ("Thanks.", "Dear Ann,\n|", "Dear Ann,\nThanks."),
        ("Wednesday.", "Come on |Tuesday| at noon.", "Come on Wednesday at noon."),
        ("Good.", "It is |bad|.", "It is good."),
        ("Comma.", "Yes| and no", "Yes, and no"),
        ("Info at example dot com.", "Write. |", "Write. info@example.com"),
    ],
)
def test_text_is_fitted_to_both_sides_of_the_caret(speech, field, text):
    assert dictate(speech, field) == text


@pytest.mark.parametrize(
    ("language", "speech", "field", "text"),
    [
        ("de", "Sehr gut.", "Das ist| heute.", "Das ist sehr gut heute."),
        ("de", "Problem.", "Das ist ein|.", "Das ist ein Problem."),
        ("fr", "Très bien.", "C'est| ici.", "C'est très bien ici."),
        ("fr", "Homme.", "C'est l'|", "C'est l'homme."),
        ("es", "Muy bien.", "Está| hoy.", "Está muy bien hoy."),
    ],
)
def test_it_is_fitted_in_other_languages(language, speech, field, text):
    assert dictate(speech, field, language=language) == text


@pytest.mark.parametrize(
    ("speech", "text"),
    [
        ("One.|Two.|Scratch that.", "One."),
        ("One.|Two.|Scratch that.|Scratch that.|Three.", "Three."),
        ("One.|Two.|Scratch that.|Undo that.", "One. Two."),
        ("Hello. Send it today, scratch that, we can wait.", "Hello. We can wait."),
        ("Hello. Send it today. Scratch that. Keep it.", "Hello. Keep it."),
        ("Come on Tuesday, scratch that, Wednesday.", "Come on Wednesday."),
        ("One.|Send it today, scratch that.", "One."),
        ("Meet Anna on Monday.|Replace Monday with Friday.", "Meet Anna on Friday."),
        ("Red hats are red.|Replace red hats with green caps.", "Green caps are red."),
        ("It is twenty dollars.|Replace twenty with thirty.", "It is $30."),
        ("It is 2.5 kg.|Replace the 5 with a 6.", "It is 2.5 kg. Replace the 5 with a 6."),
        ("It is Monday. Replace Monday with Friday.", "It is Friday."),
        ("It is Monday.|Replace Monday with Friday.|Undo that.", "It is Monday."),
        ("It is very late.|Delete last word.|Early.", "It is very early."),
        ("Ask Dr. Lee. It is 2.5 kg.|Delete the last sentence.", "Ask Dr. Lee."),
        ("One. Ask Dr. Lee.|Delete last sentence.", "One."),
        ("One. Two.|Delete last sentence.|Undo that.", "One. Two."),
        ("I read|The old man's boat.|Capitalise that.", "I read The Old Man's Boat."),
        ("Um, twenty dollars.|As spoken.", "Um, twenty dollars."),
        ("See you. Press enter.", "See you.⏎"),
        ("See you, press enter.", "See you.⏎"),
        ("Anna press tab", "Anna⇥"),
        ("Buy: Bullet point, milk. Bullet point, eggs.", "Buy:\n- Milk.\n- Eggs."),
        (
            "Numbered list, wash.|Next number, dry.|Next number.|Fold.",
            "1. Wash.\n2. Dry.\n3. Fold.",
        ),
        ("你好。|今天很好。|Delete last word.", "你好。今天很"),
    ],
)
def test_editing_by_voice(speech, text):
    assert dictate(speech) == text


def test_text_that_was_not_dictated_can_be_edited_where_it_can_be_read():
    assert dictate("Replace cat with dog.", "The cat sat.| End") == "The dog sat. End"
    assert dictate("Delete last word.", "The cat| sat.") == "The sat."
    assert dictate("Capitalize that.", "In |new york| today") == "In New York today"
    assert dictate("Dog.|Scratch that.", "The |cat| sat.") == "The cat sat."


def test_where_nothing_can_be_selected_an_earlier_line_is_not_typed_again():
    with pytest.raises(DictationError, match="cannot select"):
        dictate("Cat new line|Replace cat with dog.")


def test_without_editing_its_commands_are_words():
    speech = "Delete last word.|Hello. Press enter.|Bullet point."
    assert dictate(speech, parts=frozenset(Part) - {Part.EDITING}) == speech.replace("|", " ")


def say(editor, speech):
    [step] = steps_of(heard(speech), style_of())
    return editor.edit(step, style_of())


@pytest.mark.parametrize("command", ["Scratch that.", "Undo that.", "As spoken."])
@pytest.mark.parametrize(
    "caret", [Caret("Hello there!"), Caret(""), Caret("Hello there.", selected="x"), Caret("re.")]
)
def test_nothing_is_erased_if_the_text_is_not_what_was_written(command, caret):
    editor = Editor()
    say(editor, "Hello there.")
    editor.see(caret)
    with pytest.raises(DictationError, match=r"nothing to|no polished"):
        say(editor, command)


def test_an_app_that_shows_only_the_last_paragraph_is_believed():
    editor = Editor()
    say(editor, "One new line two.")
    editor.see(Caret("Two."))
    assert say(editor, "Scratch that.") == Edit(erase="One\nTwo.")


def test_nothing_is_deleted_where_no_text_is_known():
    with pytest.raises(DictationError, match="No text is known"):
        say(Editor(), "Delete last word.")


def test_a_password_is_not_remembered_and_gets_no_capital_or_stop():
    editor = Editor()
    editor.see(Caret(is_password=True))
    assert say(editor, "Open sesame.") == Edit(write="open sesame")
    assert not editor.last_text
    with pytest.raises(DictationError):
        say(editor, "Scratch that.")


@pytest.mark.parametrize(
    ("speech", "join", "text"),
    [
        ("Ask if you could.|Send it.", Join("", False), "Ask if you could send it."),
        ("When it rains.|We stay.", Join(",", False), "When it rains, we stay."),
        ("I saw.|Anna there.", Join("", True), "I saw Anna there."),
        ("Is it on.|It is.", Join("?", True), "Is it on? It is."),
        ("What is it for.|Nobody knows.", Join(".", True), "What is it for. Nobody knows."),
        ("Done full stop|Go on.", Join("", False), "Done. Go on."),
        ("It is three hundred.|And five dollars.", Join("", False), "It is $305."),
        ("Come on Tuesday.|No wait, Wednesday.", None, "Come on Wednesday."),
        (
            "Come on Tuesday.|No, Wednesday is fine.",
            None,
            "Come on Tuesday. No, Wednesday is fine.",
        ),
        ("I could.|Send it.|Scratch that.", Join("", False), "I could."),
    ],
)
def test_a_pause_is_mended(speech, join, text):
    assert dictate(speech, join=join) == text


def test_older_text_is_not_mended():
    speech = "Come on Tuesday.|No wait, Wednesday."
    assert dictate(speech, join=Join("", False), may_mend=False) == speech.replace("|", " ")
