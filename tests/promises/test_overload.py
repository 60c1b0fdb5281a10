"""A real model, made slower than speech."""

import threading
import time
from contextlib import closing

import numpy as np
import pytest

from benchmarks.contestants import MAKERS_MOONSHINE, options_for
from benchmarks.corpus import normalise
from dictation.app.dictating.input import Input
from dictation.app.state import Phase
from dictation.engines import searching
from dictation.pipeline import overload
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.stream import live_events
from dictation.storage.pending import PendingSpeech
from tests.rig.live import Watched
from tests.rig.speech import Samples


@pytest.fixture
def phrase(two_cities):
    """Two and a half seconds, with its pause."""
    return np.pad(two_cities[19_200:44_200], (3000, 12_000))


@pytest.fixture
def blocked(monkeypatch):
    """The model does nothing until this is set."""
    event, final = threading.Event(), Recognizer.final
    monkeypatch.setattr(Recognizer, "final", lambda *given: event.wait() and final(*given))
    yield event
    event.set()


def test_partials_go_first_then_beams_then_comes_a_warning(load_engine, phrase, monkeypatch):
    steps, search, final = [], searching.search, Recognizer.final

    def slow(recognizer, utterance, options):
        if "warning" not in steps:
            time.sleep(2 * utterance.duration_s)
        return final(recognizer, utterance, options)

    def noting(*given, width, **options):
        steps.extend(["one beam"] * (width == 1))
        return search(*given, width=width, **options)

    monkeypatch.setattr(Recognizer, "final", slow)
    monkeypatch.setattr(searching, "search", noting)
    options = options_for(load_engine(MAKERS_MOONSHINE))
    finals = []
    for event in live_events(Samples(np.tile(phrase, 40), speed=1), lambda: options, "silero", 0.5):
        steps.append("caught up" if "caught up" in event.text else event.type)
        finals += [event] * (event.type == "final")
        if "caught up" in steps and event.type == "partial":
            break
    assert steps[-1] == "partial"
    assert "partial" not in steps[steps.index("final") : steps.index("warning")]
    assert steps.index("partial") < steps.index("one beam") < steps.index("caught up")
    assert all("best of times" in final.text for final in finals)
    assert [int(f.start * 16_000) // len(phrase) for f in finals] == list(range(len(finals)))


def test_partials_rest_after_a_late_final_even_when_nothing_is_waiting(
    load_engine, phrase, monkeypatch
):
    final = Recognizer.final
    monkeypatch.setattr(Recognizer, "final", lambda *given: time.sleep(1.8) or final(*given))
    options = options_for(load_engine(MAKERS_MOONSHINE))
    source = Samples(np.concatenate([phrase, phrase]), speed=1)
    kinds = [event.type for event in live_events(source, lambda: options, "silero", 0.5)]
    assert kinds[kinds.index("final") :][:2] == ["final", "final"]


def test_a_pipe_that_is_quicker_than_speech_is_not_overload(load_engine, phrase, monkeypatch):
    final, hurried = Recognizer.final, []

    def busy(recognizer, utterance, options):
        hurried.append(options.beam_width == 1)
        time.sleep(0.7)
        return final(recognizer, utterance, options)

    monkeypatch.setattr(Recognizer, "final", busy)
    options = options_for(load_engine(MAKERS_MOONSHINE))
    events = list(live_events(Samples(np.tile(phrase, 6)), lambda: options, "silero", 0.5))
    assert hurried == [False] * 6
    assert "warning" not in {event.type for event in events}


@pytest.mark.parametrize("private", [False, True])
def test_a_backlog_goes_to_disk_or_in_private_is_dropped_and_marked(
    phrase, blocked, tmp_path, monkeypatch, private
):
    source, loaded, read = (
        Samples(np.tile(phrase, 12), speed=100, lingers=True),
        [],
        PendingSpeech.read,
    )
    monkeypatch.setattr(overload, "MOST_IN_MEMORY", 2 * len(phrase))
    monkeypatch.setattr("dictation.storage.pending.MOST_IN_MEMORY", len(phrase))
    monkeypatch.setattr(PendingSpeech, "read", lambda *given: loaded.append(1) or read(*given))
    monkeypatch.setattr(Input, "source", lambda _: source)
    with closing(Watched(tmp_path / "config", private=private)) as app:
        app.start()
        source.is_spent.wait(60)
        app.stop()
        blocked.set()
        app.wait_until(Phase.READY)
    heard = sum("best of times" in text for text in app.finals)
    if private:
        assert 3 <= heard <= 4
        assert any(text.endswith("s not recognised]") for text in app.finals)
        assert 0 < app.state.pending_s < 6
        assert not (app.folder / "pending").exists()
    else:
        assert (heard, app.state.pending_s) == (12, 0)
        assert len(loaded) >= 8


def test_the_key_works_again_while_the_last_sentence_is_being_read(sound, say, blocked, tmp_path):
    sentences = ["This is a secret.", "Please send me the report."]
    with closing(Watched(tmp_path / "config")) as app:
        for sentence in sentences:
            app.start()
            app.wait_until(Phase.LISTENING)
            sound.play(say(sentence)).wait()
            app.stop()
            app.wait_until(Phase.FINISHING)
        blocked.set()
        app.wait_until(Phase.READY)
    assert list(map(normalise, app.finals)) == list(map(normalise, sentences))
