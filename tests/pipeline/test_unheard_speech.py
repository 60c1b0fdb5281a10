"""Parakeet's encoder can take speech for none, and the search then makes up a likely phrase."""

import numpy as np
import pytest

from benchmarks.accuracy import live_finals
from benchmarks.contestants import options_for
from benchmarks.corpus import clips, normalise
from benchmarks.hard_audio import without_pauses
from dictation.decoding.search import NOTHING, Hypothesis
from dictation.engines.parakeet import engine as parakeet
from dictation.engines.parakeet.repairs import Decoder
from dictation.engines.protocols import ReadOptions
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.recording import transcribe_blocks
from tests.rig.speech import utterance


@pytest.fixture
def engine(load_engine):
    return load_engine("parakeet-v3")


def test_later_partials_build_on_the_encoding_that_heard(engine, two_cities, monkeypatch):
    speech, options, recognizer = two_cities[19_200:], options_for(engine), Recognizer()
    encode, encoders = parakeet._GrowingEncoder.encode, []

    def deaf_without_primer(self, audio, may_refresh=False):
        encoders.append(self)
        return encode(self, audio if len(self.banned) else audio * 0, may_refresh)

    monkeypatch.setattr(parakeet._GrowingEncoder, "encode", deaf_without_primer)
    first, _ = recognizer.partial(utterance(speech[:40_000]), options)
    assert normalise(first.text).startswith("it was the best of times")
    primed = encoders[1]
    encoders.clear()
    later, _ = recognizer.partial(utterance(speech[:56_000]), options)
    assert "worst of times" in normalise(later.text)
    assert encoders[0] is primed


@pytest.mark.speech
def test_a_partial_that_needed_a_primer_does_not_spoil_the_final(engine):
    (clip,) = clips("modern", "cv-43209749")
    (final,) = live_finals(clip.audio, options_for(engine))
    assert normalise(final.text).endswith("through his father")


@pytest.mark.parametrize(
    ("words", "step_s", "log_prob", "is_kept"),
    [
        ("I do not know what it is", 0.02, -1.3, False),
        ("I do not know what it is", 0.16, -1.3, True),
        ("I do not know what it is", 0.02, -0.1, True),
        ("it is 1 9 7 5 or so", 0.02, -1.3, True),
    ],
)
def test_only_unsure_words_that_come_at_once_are_dropped(engine, words, step_s, log_prob, is_kept):
    pieces = (word if word.isdigit() else f" {word}" for word in words.split())
    spelt = [(p,) if p.encode() in engine.tokens.pieces else tuple(p) for p in pieces]
    tokens = tuple(engine.tokens.pieces.index(each.encode()) for word in spelt for each in word)
    times_s = tuple(step_s * index for index in range(len(tokens)))
    found = Hypothesis(tokens, (log_prob,) * len(tokens), False, times_s)
    decoder = Decoder(engine, engine.encode, None, ReadOptions(languages=("en",)), None)
    assert decoder._without_bursts(found) == (found if is_kept else NOTHING)


@pytest.mark.speech
@pytest.mark.parametrize("start", [94_776, 95_416, 97_016])
def test_a_recording_that_is_unheard_as_a_whole_is_read_in_parts(engine, start):
    names = ("8555-292519-0005", "8555-292519-0015", "908-157963-0003", "908-157963-0006")
    parts = [without_pauses(clips("english", name)[0].audio) for name in names]
    speech = np.concatenate([0.05 * part / part.std() for part in parts])[start:][:192_000]
    text = normalise(transcribe_blocks([speech], options_for(engine), "silero").text)
    assert text.startswith(
        "calm in the early evening glow he had broken into her courtyard why fade these children"
    )


@pytest.mark.speech
@pytest.mark.parametrize("start_s", [35.02, 40])
def test_speech_that_is_cut_off_at_both_ends_gets_no_made_up_words(engine, start_s):
    clip = clips("long", "moby")[0]
    audio = clip.audio[round(start_s * 16_000) :][:52_000]
    options = ReadOptions(languages=("en",), is_complete=False)
    found = engine.read(utterance(audio), options).hypothesis
    words = normalise(engine.tokens.text(found.tokens)).split()
    assert " ".join(words[1:4]) in normalise(clip.text)
    assert len(words) >= 4
