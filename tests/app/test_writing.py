"""Finals go through the text steps, into a transcript and the history."""

import shlex
import sys
import threading
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from dictation import Event
from dictation.app.state import NewHotword, TranscriptEdit
from dictation.caret import Caret
from dictation.desktop.protocols import Focus
from dictation.storage.settings import Profile
from dictation.text.edit import Join
from tests.rig.speaker import Speaker, segment

HESITANT = "Um, it costs three hundred and twenty five dollars."


@pytest.fixture
def speaker(tmp_path):
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(
            closing(Speaker(tmp_path, desktop=False, **settings))
        )


def transcript(app):
    text = ""
    for edit in (each for each in app.seen if isinstance(each, TranscriptEdit)):
        assert text.endswith(edit.erase)
        text = text.removesuffix(edit.erase) + edit.write
    return text


def say_to(app, text, **target):
    app.send(text, replace(app.begin(), **target))
    app.wait()


@pytest.mark.parametrize(
    ("said", "written"),
    [
        (["Hello comma world.", "New paragraph.", "Bye."], "Hello, world.\n\nBye."),
        (["One.", "This is a mistake.", "Scratch that."], "One."),
        (["Send it to Anna.", "Replace Anna with Maria."], "Send it to Maria."),
        (["Name.", "Press tab.", "Press enter."], "Name.\t\n"),
        (["I went to the.", "Shop."], "I went to the shop."),
        ([HESITANT], "It costs $325."),
        (["Um."], ""),
    ],
)
def test_the_transcript_obeys_commands_and_is_polished(speaker, said, written):
    app = speaker(polish=True)
    app.say(*said)
    assert (transcript(app), app.problems) == (written, [])


def test_what_the_user_typed_is_continued_and_never_scratched(speaker):
    app = speaker()
    app.say("One.")
    app.outputs.transcript.note_user_edit(Caret(before="One. Mine,"))
    app.say("Scratch that.", "The rest.")
    assert "nothing to scratch" in app.problems[0]
    assert [each for each in app.seen if isinstance(each, TranscriptEdit)][-1].write == " the rest."


@pytest.mark.parametrize(
    ("settings", "written"),
    [
        ({}, HESITANT),
        (
            {"polish": True, "polish_off": ("written_forms",)},
            "It costs three hundred and twenty five dollars.",
        ),
        ({"polish": True, "profiles": (Profile("mail", polish=False),)}, HESITANT),
        (
            {"polish": True, "profiles": (Profile("mail", polish_off=("fillers",)),)},
            "Um, it costs $325.",
        ),
        ({"polish": True, "profiles": (Profile("shell", polish=False),)}, "It costs $325."),
    ],
)
def test_polishing_goes_by_the_settings_and_the_profile(speaker, settings, written):
    app = speaker(**settings)
    say_to(app, HESITANT, window=Focus(1, "Mail"))
    (entry,) = app.history.search("", 9)
    assert (transcript(app), entry.text, entry.as_spoken) == (written, written, HESITANT)


def test_an_utterance_keeps_the_settings_that_it_began_with(speaker):
    app = speaker(private=True)
    target = app.begin()
    app.change_settings(private=False, polish=True)
    app.wait()
    app.send(HESITANT, target)
    app.wait()
    assert (transcript(app), app.history.search("", 9)) == (HESITANT, [])


def test_private_mode_also_covers_the_sentence_that_is_under_way(speaker):
    app = speaker()
    target = app.begin()
    app.change_settings(private=True)
    app.wait()
    app.send("A secret.", target)
    app.wait()
    assert (transcript(app), app.history.search("", 9)) == ("A secret.", [])


def test_between_sleep_and_wake_nothing_is_shown_written_or_kept(speaker):
    app, asleep = speaker(), threading.Event()
    for text in ("Wake up.", "Go to sleep.", "A secret.", "Wake up.", "Hello."):
        app.show(replace(app.begin(), asleep=asleep), Event(type="partial", text=text))
        say_to(app, text, asleep=asleep)
    assert transcript(app) == "Wake up. Hello."
    assert "secret" not in repr(app.seen + app.history.search("", 9))


def test_a_fault_in_the_text_steps_costs_no_word(speaker, monkeypatch):
    monkeypatch.setattr("dictation.app.outputs.target.steps_of", lambda *_: 1 / 0)
    app = speaker(polish=True)
    app.say(HESITANT)
    assert transcript(app) == app.history.search("", 9)[0].text == HESITANT
    assert "unexpected" in app.problems[0]


@pytest.mark.parametrize(
    ("between", "written"),
    [([], "It is done for now."), (["A mistake.", "Scratch that."], "It is done. For now.")],
)
def test_only_the_pause_after_the_last_words_is_mended(speaker, between, written):
    app = speaker(polish=True)
    app.say("It is done.", *between)
    app.write(app.begin(), segment("For now."), Join("", is_capital=False))
    app.wait()
    assert transcript(app) == written


def test_as_spoken_puts_the_words_back(speaker):
    app = speaker(polish=True)
    app.say(HESITANT, "As spoken.")
    assert transcript(app) == HESITANT


def test_the_last_phrase_can_become_a_hotword(speaker):
    app = speaker()
    app.say("Snake case first name.", "Add that to hotwords.")
    assert NewHotword("first_name") in app.seen


def with_program(speaker, code, *arguments, timeout=30):
    command = shlex.join([sys.executable, "-c", code, *arguments])
    app = speaker(
        polish=True, profiles=(Profile("mail", last_step=command, last_step_timeout=timeout),)
    )
    say_to(app, HESITANT, window=Focus(1, "Mail"))
    return app


def test_the_user_s_program_has_the_last_word_and_no_shell(speaker):
    app = with_program(speaker, "import sys; print(input().upper(), sys.argv[1])", "$HOME;")
    (entry,) = app.history.search("", 9)
    assert transcript(app) == entry.text == "IT COSTS $325. $HOME;"
    assert (entry.heard, app.problems) == (HESITANT, [])


@pytest.mark.parametrize(
    ("code", "timeout", "cause"),
    [
        ("print(1); exit(3)", 30, "status 3"),
        ("pass", 30, "printed nothing"),
        ("import time; time.sleep(600)", 0.3, "more than 0.3 s"),
        ("while True: print(99999999999)", 30, "more than 100 kB"),
        ("import os; os.write(1, bytes([255]))", 30, "decode"),
    ],
)
def test_without_a_program_that_fails_the_text_is_still_written(speaker, code, timeout, cause):
    app = with_program(speaker, code, timeout=timeout)
    assert transcript(app) == "It costs $325."
    assert cause in app.problems[0]


def test_a_program_that_is_missing_is_named(speaker):
    app = speaker(profiles=(Profile("mail", last_step="no-such-program --nice"),))
    say_to(app, "Hello.", window=Focus(1, "Mail"))
    assert transcript(app) == "Hello."
    assert "“no-such-program --nice”" in app.problems[0]


def test_the_history_has_each_item_with_the_number_that_was_typed(speaker):
    app = speaker(polish=True)
    app.say("Numbered list, wash.", "Next number, dry.")
    assert transcript(app) == "1. Wash.\n2. Dry."
    assert sorted(entry.text for entry in app.history.search("", 9)) == ["1. Wash.", "2. Dry."]
