import threading

import numpy as np
import pytest
import soundfile

from benchmarks.contestants import MAKERS_MOONSHINE, options_for
from benchmarks.corpus import normalise, word_error_rate
from dictation import DictationError, Hotword
from dictation.engines.protocols import Capabilities
from dictation.errors import CancelledError
from dictation.pipeline.jobs import JobQueue, Kind
from dictation.pipeline.language import LanguageTracker, resolve_language
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.recording import transcribe_blocks
from dictation.pipeline.session import live_segmenter
from dictation.pipeline.stream import live_events
from dictation.runtime import Interrupt
from tests.rig.speech import Samples, utterance


def test_partials_grow_into_finals(transcriber, two_cities, tmp_path):
    soundfile.write(tmp_path / "speech.wav", two_cities[:96_000], 16_000)
    events = list(transcriber.listen(file=tmp_path / "speech.wav"))
    assert [events[0].type, events[1].type, events[-1].type] == ["listening", "partial", "final"]
    finals = " ".join(event.text for event in events if event.type == "final")
    assert normalise(finals).startswith("it was the best of times it was the worst of times")


@pytest.mark.parametrize("name", ["whisper-base", "moonshine-tiny", MAKERS_MOONSHINE])
@pytest.mark.long
def test_settled_words_never_change_even_when_long_speech_is_cut(name, load_engine, two_cities):
    recognizer, options = Recognizer(), options_for(load_engine(name))
    segmenter = live_segmenter(options.model.capabilities, "silero", pause_s=10)
    settled, most, finals = [], 0, []
    for start in range(0, 400_000, 12_000):
        for finished in segmenter.push(two_cities[start : start + 12_000]):
            finals.append(recognizer.final(finished, options).segment.text)
            assert finals[-1].split()[: len(settled)] == settled
            settled = []
        current = segmenter.current()
        if current and (reading := recognizer.partial(current, options))[0]:
            words = reading[0].text.split()
            assert words[: len(settled)] == settled
            settled, most = words[: reading[1]], max(most, reading[1])
    assert most > 15
    assert len(finals) >= 1
    live = " ".join([*finals, recognizer.final(segmenter.flush()[0], options).segment.text])
    whole = transcribe_blocks([two_cities[:408_000]], options, "silero").text
    assert word_error_rate([whole], [live]) < 8


def test_no_word_settles_while_it_may_be_the_start_of_a_hotword(load_engine, two_cities):
    phrase = "best of times, it was the worst of times, it was the age of wisdom"
    terms, recognizer = [Hotword(phrase, replacement="DICKENS")], Recognizer()
    options = options_for(load_engine("whisper-base"), hotwords=terms)
    lengths = range(48_000, 104_000, 8000)
    readings = [recognizer.partial(utterance(two_cities[:n]), options) for n in lengths]
    assert max(settled for _, settled in readings) == 3


def test_a_pause_leaves_the_final_nothing_to_do(load_engine, two_cities):
    recognizer, options = Recognizer(), options_for(load_engine("whisper-base"))
    speech = utterance(two_cities[:80_000])
    shown, _ = recognizer.partial(speech, options, resting=True)
    no_model = Interrupt()
    no_model.trigger()
    with no_model.watching():
        assert recognizer.final(speech, options).segment == shown


def test_stopping_in_mid_sentence_keeps_what_was_said(transcriber, sound, beckett):
    stop = threading.Event()
    finals = []
    for event in transcriber.listen(microphone="Desk", pause=10, stop=stop):
        if event.type == "listening":
            sound.play(beckett)
        elif event.type == "final":
            finals.append(normalise(event.text))
        elif "fail" in event.text.lower():
            stop.set()
    assert len(finals) == 1
    assert finals[0].startswith("ever tried ever fail")


def test_an_input_that_fails_still_gives_its_last_words(load_engine, two_cities):
    source = Samples(two_cities[:48_000], then=DictationError("Unplugged.", "Plug it in."))
    events, options = [], options_for(load_engine("whisper-base"))
    with pytest.raises(DictationError, match="Unplugged"):
        events.extend(live_events(source, lambda: options, "silero", 0.5))
    assert events[-1].type == "final"
    assert "best of times" in events[-1].text


def test_a_dead_input_gives_a_warning(load_engine):
    options = options_for(load_engine("whisper-base"))
    events = live_events(Samples(np.zeros(80_000, np.float32)), lambda: options, "silero", 0.5)
    listening, warning = events
    assert (listening.type, warning.type) == ("listening", "warning")
    assert warning.end < 2


def test_a_transcriber_serves_one_input_at_a_time(transcriber, beckett):
    events = transcriber.listen(file=beckett)
    next(events)
    with pytest.raises(DictationError, match="busy"):
        transcriber.transcribe(beckett)
    events.close()
    assert "try again" in transcriber.transcribe(beckett).text.lower()


def test_a_final_interrupts_a_partial_and_goes_first(load_engine, two_cities):
    jobs = JobQueue()
    speech = utterance(two_cities[:16_000])
    jobs.add(Kind.PARTIAL, utterance(two_cities[:8000]), None)
    running = jobs.take()
    for kind in (Kind.FINAL, Kind.PARTIAL, Kind.FINAL, Kind.PARTIAL, Kind.PARTIAL):
        jobs.add(kind, speech, None)
    with pytest.raises(CancelledError), running.interrupt.watching():
        load_engine("whisper-base").encode(speech.audio)
    assert [jobs.take().kind for _ in range(3)] == [Kind.FINAL, Kind.FINAL, Kind.PARTIAL]
    jobs.close()
    assert jobs.take() is None


@pytest.mark.parametrize(
    ("locale", "asked", "known", "expected"),
    [
        ("de_DE.UTF-8", None, "en de", "de"),
        ("nb_NO", None, "en no", "no"),
        ("C.UTF-8", None, "en de", "auto"),
        ("xx_XX", None, "en de", "auto"),
        ("de_DE.UTF-8", None, "en", "en"),
        ("de_DE.UTF-8", "auto", "en de", "auto"),
        ("C", "EN-us", "en de", "en"),
    ],
)
def test_the_language_is_the_one_asked_for_or_the_system_s(
    monkeypatch, locale, asked, known, expected
):
    monkeypatch.setenv("LC_ALL", locale)
    assert resolve_language(asked, Capabilities(dict.fromkeys(known.split(), 8), 99, 9)) == expected


def test_one_doubtful_word_does_not_change_the_language_but_a_sentence_does():
    tracker = LanguageTracker()
    tracker.remember(("de", "en"), {"de": -0.01, "en": -5}, utterance(np.zeros(64_000)))
    assert tracker.guess({"de": -2, "en": -0.2}, duration_s=0.8) == "de"
    assert tracker.guess({"de": -7, "en": -0.01}, duration_s=4) == "en"


def test_an_unplugged_microphone_is_not_replaced_by_system_audio(load_transcriber, sound, beckett):
    heard = []

    def listen():
        for event in load_transcriber(MAKERS_MOONSHINE, language="en").listen():
            heard.append(event.text)
            if event.type == "listening":
                sound.unplug()
                sound.play(beckett)
            assert "tried" not in event.text

    with pytest.raises(DictationError, match=r"Desk microphone.*stopped"):
        listen()
    assert heard == [""]
