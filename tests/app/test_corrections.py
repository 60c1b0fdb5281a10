"""What is kept of close calls, and the corrections that are noticed in other apps."""

from contextlib import closing
from dataclasses import replace

import pytest

from dictation import Hotword
from dictation.caret import Caret
from dictation.desktop.protocols import Focus
from dictation.hotwords.retyped import Correction
from dictation.storage.history import History
from dictation.storage.settings import Profile
from tests.rig.speaker import Speaker, weighed


@pytest.fixture
def app(tmp_path):
    with closing(Speaker(tmp_path, desktop=False, polish=True)) as app:
        yield app


def say(app, script, before="", after="", **target):
    target = replace(app.begin(), **{"caret": Caret(before, after)} | target)
    app.write(target, weighed(script))
    app.wait()


def corrections(app):
    return [(each.heard, each.written) for each in app.seen if isinstance(each, Correction)]


def test_close_calls_reach_the_history_through_commands_and_polishing(app, tmp_path):
    app.hotwords.add([Hotword("Zoë"), Hotword("apixaban")])
    say(app, "Um, give Zoë{Joey} twenty five milligrams comma of a{2:*apixaban} pixabin.")
    marked = History(tmp_path).search("", 1)[0].marked
    assert marked.text == "Give Zoë 25 mg, of a pixabin."
    assert [marked.text[start:end] for start, end in marked.close_calls()] == ["Zoë", "a pixabin"]


def test_names_from_the_caret_are_neither_stored_nor_counted(app, tmp_path):
    app.hotwords.add([Hotword("Okafor")])
    app.hotwords.set_enabled(False)
    say(app, "Ask Okafor{Oka} and Gudrun{*Guthrum}.", before="Guthrum met Okafor. ")
    app.close()
    assert not app.hotwords.hits
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert any(b"Gudrun" in path.read_bytes() for path in files)
    assert not any(b"Guthrum" in path.read_bytes() for path in files)


@pytest.mark.parametrize(
    ("before", "said", "later", "found"),
    [
        ("", "Please ask Sersha today.", "Please ask Saoirse today.", ("Sersha", "Saoirse")),
        ("", "Run cube control now.", "Hi. Run kubectl now. Bye.", ("cube control", "kubectl")),
        ("", "Please ask Neve.", "Please ask Niamh. She knows.", ("Neve", "Niamh")),
        ("", "Please ask Neve.", "Please ask Niamh about it", ("Neve", "Niamh")),
        ("Hi all. ", "Win is here.", "Hi all. Nguyen is here.", ("Win", "Nguyen")),
        ("", "Win is here.", "Dear Ann,\nNguyen is here.", ("Win", "Nguyen")),
        ("Please go and ask ", "Shivon.", "Please go and ask Siobhan", ("Shivon", "Siobhan")),
        ("", "It is Neve's turn.", "It is Niamh's turn.", ("Neve", "Niamh")),
        ("", "Push it to github now.", "Push it to GitHub now.", ("github", "GitHub")),
        ("", "We meet on Monday then.", "We meet on Tuesday then.", None),
        ("", "It is a big house.", "It is a magnificent house.", None),
        ("", "It costs 25 in all.", "It costs 250 in all.", None),
        ("", "Please ask Sersha today.", "Please ask Sersha and Niamh today.", None),
        ("", "Please ask Sersha.", "Please ask Sers", None),
        ("", "Please ask Sersha today.", "Another letter, to Saoirse today.", None),
        ("I asked Neve to ", "Come here today.", "I asked Niamh to come here today", None),
    ],
)
def test_a_corrected_term_is_told_once_at_the_next_utterance(app, before, said, later, found):
    say(app, said, before)
    say(app, "Thanks.", later)
    say(app, "Goodbye.", f"{later} Thanks.")
    assert corrections(app) == ([found] if found else [])


def test_a_correction_after_the_caret_is_found_and_belongs_to_the_app_s_lists(app):
    app.change_settings(profiles=(Profile("mail", lists=("Work",)),))
    app.wait()
    mail = Focus(1, "Mail")
    say(app, "Please ask Sersha today.", window=mail)
    say(app, "Hello.", "Please ask Niamh today.", window=Focus(2, "Chat"))
    say(app, "Hello.", "", "Please ask Saoirse today.", window=mail)
    assert app.seen.count(Correction("Sersha", "Saoirse", ("Work",))) == len(corrections(app)) == 1


def test_what_was_dictated_in_its_place_is_no_correction(app):
    say(app, "Please ask Sersha today.")
    say(app, "Please ask Niamh today.")
    say(app, "Thanks.", "Please ask Niamh today.")
    assert corrections(app) == []


@pytest.mark.parametrize("setting", [{"private": True}, {"polish_off": ("caret",)}])
@pytest.mark.parametrize("at", [0, 1])
def test_nothing_is_noticed_in_private_or_where_the_caret_is_not_used(app, setting, at):
    usual = {name: getattr(app.state.settings, name) for name in setting}
    steps = [("Please ask Sersha today.", ""), ("Thanks.", "Please ask Saoirse today.")]
    for index, step in enumerate(steps):
        app.change_settings(**(setting if index == at else usual))
        app.wait()
        say(app, *step)
    assert corrections(app) == []
