"""The model, its language and its memory from one sentence to the next."""

import gc
import threading
import weakref
from contextlib import closing

import numpy as np
import pytest

from benchmarks.contestants import MAKERS_MOONSHINE, model_path
from benchmarks.corpus import normalise
from dictation import DictationError, Event
from dictation.app.dictating.input import Input
from dictation.app.state import Phase
from dictation.models.library import Library
from dictation.pipeline.language import LanguageTracker
from dictation.pipeline.notices import Notice
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.scheduler import Priority
from tests.rig.desktop import wait_for
from tests.rig.live import Watched
from tests.rig.speech import Samples

SENTENCE = "it was the best of times"


@pytest.fixture
def phrase(two_cities):
    return np.pad(two_cities[19_200:44_200], (8000, 16_000))


@pytest.fixture
def microphone(monkeypatch, phrase):
    """Each press of the key hears the phrase."""
    monkeypatch.setattr(Input, "source", lambda _: Samples(phrase, speed=1, lingers=True))


def dictate(app):
    count = len(app.finals)
    app.start()
    wait_for(lambda: len(app.finals) > count)
    app.stop()
    app.wait_until(Phase.READY)


def engine_of(app):
    return app.model.run(weakref.ref, Priority.FILES)


def problems(app):
    return [str(each) for each in app.seen if isinstance(each, DictationError)]


def test_the_detected_language_is_remembered_from_press_to_press(microphone, tmp_path, monkeypatch):
    trackers, remember = [], LanguageTracker.remember
    monkeypatch.setattr(
        LanguageTracker, "remember", lambda *given: trackers.append(given[0]) or remember(*given)
    )
    with closing(Watched(tmp_path / "config", "whisper-tiny")) as app:
        app.change_settings(language="auto")
        dictate(app)
        dictate(app)
    assert trackers[0] is trackers[1]


def test_a_change_of_language_waits_for_the_next_sentence(phrase, tmp_path, monkeypatch):
    has_changed, languages, final = threading.Event(), [], Recognizer.final

    class Twice(Samples):
        def blocks(self, stop):
            yield phrase[:24_000]
            has_changed.wait(60)
            yield from (phrase[24_000:], phrase)
            stop.wait()

    monkeypatch.setattr(Input, "source", lambda _: Twice(phrase))
    monkeypatch.setattr(
        Recognizer, "final", lambda *given: languages.append(given[2].language) or final(*given)
    )
    with closing(Watched(tmp_path / "config", "whisper-tiny")) as app:
        app.start()
        wait_for(lambda: any(isinstance(each, Event) and each.text for each in app.seen))
        app.change_settings(language="de")
        app.settled_state()
        has_changed.set()
        wait_for(lambda: len(languages) == 2)
    assert languages == ["en", "de"]
    assert normalise(app.finals[0]) == SENTENCE


def test_a_failure_of_the_live_words_is_told_once(microphone, tmp_path, monkeypatch):
    monkeypatch.setattr(Recognizer, "partial", lambda *_, **__: 1 / 0)
    with closing(Watched(tmp_path / "config")) as app:
        dictate(app)
    (notice,) = [each.text for each in app.seen if isinstance(each, Notice)]
    assert "live words" in notice
    assert "division by zero" in notice
    assert normalise(app.finals[0]) == SENTENCE


def test_speech_that_is_deleted_during_a_retry_stays_deleted(microphone, tmp_path, monkeypatch):
    is_retrying, is_deleted, final = threading.Event(), threading.Event(), Recognizer.final
    monkeypatch.setattr(Recognizer, "final", lambda *_: 1 / 0)
    with closing(Watched(tmp_path / "config")) as app:
        dictate(app)
        monkeypatch.setattr(
            Recognizer,
            "final",
            lambda *given: is_retrying.set() or (is_deleted.wait(60) and final(*given)),
        )
        app.retry_pending()
        assert is_retrying.wait(60)
        app.discard_pending()
        wait_for(lambda: not app.settled_state().pending_s)
        is_deleted.set()
        wait_for(lambda: not app.settled_state().recovering)
        assert app.history.search("times", 9) == []
    assert [text for text in app.finals if "not recognised" not in text] == []


@pytest.fixture
def no_collections():
    """An idle app collects no garbage, so its memory must not wait for that."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("name", ["parakeet-v3", "whisper-base", MAKERS_MOONSHINE])
@pytest.mark.long
def test_each_engine_leaves_memory_after_use(microphone, no_collections, tmp_path, name):
    with closing(Watched(tmp_path / "config", name)) as app:
        engine = engine_of(app)
        dictate(app)
        app.change_settings(unload_minutes=0.005)
        wait_for(lambda: engine() is None, 30)


def test_a_closed_controller_holds_no_model(sound, tmp_path):
    with closing(Watched(tmp_path / "config")) as app:
        engine = engine_of(app)
    gc.collect()
    assert engine() is None


def test_an_idle_model_leaves_memory_and_the_next_press_loses_no_word(
    sound, sentence, no_collections, tmp_path, monkeypatch
):
    may_load, load = threading.Event(), Library.load
    with closing(Watched(tmp_path / "config")) as app:
        engine = engine_of(app)
        app.start()
        app.wait_until(Phase.LISTENING)
        sound.play(sentence).wait()
        app.stop()
        app.change_settings(unload_minutes=0.005)
        wait_for(lambda: engine() is None, 30)
        assert app.settled_state().status == "idle"
        monkeypatch.setattr(Library, "load", lambda *a, **k: may_load.wait(60) and load(*a, **k))
        app.start()
        app.wait_until(Phase.LISTENING)
        sound.play(sentence).wait()
        app.stop()
        wait_for(lambda: list(app.folder.glob("pending/*")))
        may_load.set()
        app.wait_until(Phase.READY)
    assert normalise(" ".join(app.finals)) == f"{SENTENCE} {SENTENCE}"


def test_speech_is_kept_if_the_model_cannot_be_loaded_again(microphone, tmp_path, monkeypatch):
    def short_of_memory(*_, **__):
        raise DictationError("There is too little memory.", "Close something.")

    with closing(Watched(tmp_path / "config", unload_minutes=0.001)) as app:
        wait_for(lambda: not app.model.is_loaded)
        with monkeypatch.context() as short:
            short.setattr(Library, "load", short_of_memory)
            dictate(app)
        assert (
            "too little memory" in [each.text for each in app.seen if isinstance(each, Notice)][-1]
        )
        app.retry_pending()
        wait_for(lambda: SENTENCE in normalise(app.finals[-1]))


@pytest.mark.long
def test_dictation_goes_on_while_another_model_comes_and_if_it_fails(
    microphone, tmp_path, monkeypatch
):
    has_dictated, load = threading.Event(), Library.load
    (broken := tmp_path / "broken").mkdir()
    with closing(Watched(tmp_path / "config")) as app:
        first = app.state.model
        monkeypatch.setattr(Library, "load", lambda *a, **k: has_dictated.wait() and load(*a, **k))
        app.choose_model(str(broken))
        app.start()
        wait_for(lambda: app.finals)
        assert app.state.progress
        app.stop()
        has_dictated.set()
        app.wait_until(Phase.READY)
        assert (app.state.model, app.state.settings.model, len(problems(app))) == (first, first, 1)
        dictate(app)
        old = engine_of(app)
        app.choose_model(model_path("whisper-tiny"))
        wait_for(lambda: app.state.model_in_use == "whisper-tiny" and old() is None)
        dictate(app)
    assert normalise(" ".join(app.finals)) == " ".join([SENTENCE] * 3)


@pytest.mark.parametrize(
    "choice", [{"language": "de"}, {"language": "auto", "shortlist": ("en", "de")}]
)
def test_a_language_that_the_model_lacks_is_told(microphone, tmp_path, choice):
    with closing(Watched(tmp_path / "config")) as app:
        app.change_settings(**choice)
        dictate(app)
        (problem,) = problems(app)
    assert "“de”" in problem
    assert "whisper" in problem
    assert app.state.settings.language == choice["language"]
