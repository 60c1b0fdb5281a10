"""Nothing is written that was not said, and what looks invented survives when it was."""

import numpy as np
import pytest

from benchmarks.accuracy import live_finals
from benchmarks.contestants import options_for
from benchmarks.corpus import clips, normalise, word_error_rate
from benchmarks.hard_audio import clipped, too_quiet, with_offset
from dictation.audio.chime import chime
from dictation.engines import searching
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.stream import live_events
from tests.rig.speech import Samples, utterance

MINUTE = 60 * 16_000


@pytest.fixture
def options(model, load_engine):
    return options_for(load_engine(model))


def written(audio, options):
    events = live_events(Samples(audio), lambda: options, "silero", 0.5)
    return " ".join(event.text for event in events if event.type == "final")


def noise(name):
    return next(clip.audio for clip in clips("noise") if name in clip.path.name)


@pytest.mark.speech
def test_a_minute_of_zeros_machines_keys_or_our_own_chime_gives_nothing(options):
    sounds = (np.zeros(1), noise("boiler"), noise("keyboard"), np.pad(chime(16_000), 12_000))
    minutes = (np.resize(sound, MINUTE).astype(np.float32) for sound in sounds)
    assert [written(audio, options) for audio in minutes] == [""] * 4


def test_a_decoder_that_loops_is_cut_short_and_the_next_sentence_is_right(
    options, two_cities, monkeypatch
):
    search, table = searching.search, options.model.tokens

    class Looping:
        def __init__(self, stepper):
            self._width, self._rows = stepper.logits.shape[1], 1

        @property
        def logits(self):
            logits = np.full((self._rows, self._width), -30, np.float32)
            logits[:, [table.pieces.index(b" what"), table.end]] = 0, -20
            return logits

        def advance(self, parents, tokens):
            self._rows = len(parents)

    speech = utterance(two_cities[:48_000])
    with monkeypatch.context() as patch:
        patch.setattr(
            searching,
            "search",
            lambda stepper, table, **how: search(Looping(stepper), table, **how),
        )
        assert Recognizer().final(speech, options).segment.text.lower().count("what") <= 2
    assert normalise(Recognizer().final(speech, options).segment.text) == "it was the best of times"


@pytest.mark.parametrize("said", ["No, no, no.", "Five five five.", "Thank you."])
def test_what_looks_like_a_fault_survives_when_it_is_said(transcriber, say, said):
    assert normalise(transcriber.transcribe(say(said)).text) == normalise(said)


@pytest.mark.parametrize(("damage", "most"), [(too_quiet, 6), (with_offset, 6), (clipped, 25)])
@pytest.mark.parametrize("way", ["live", "file"])
@pytest.mark.long
def test_damaged_speech_is_still_heard(transcriber, options, two_cities, way, damage, most):
    def heard(audio):
        if way == "file":
            return transcriber.transcribe(audio).text
        return " ".join(final.text for final in live_finals(audio, options))

    audio = two_cities[:208_000]
    clean = heard(audio)
    assert len(clean.split()) > 25
    assert word_error_rate([clean], [heard(damage(audio))]) <= most
