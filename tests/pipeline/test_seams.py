"""No word is lost, doubled or changed by where the sound was cut or when partials were read."""

import re
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.accuracy import live_finals
from benchmarks.contestants import options_for
from benchmarks.corpus import normalise
from dictation.audio.files import read_file
from dictation.decoding.guards import is_overfull
from dictation.engines.parakeet.transducer import TransducerStepper
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.recording import transcribe_blocks
from dictation.pipeline.session import live_segmenter
from dictation.text.edit import Join
from tests.rig.speech import utterance

SENTENCE = (
    "When the committee met on the following morning to discuss the plans for the new library, "
    "nobody in the room could remember who had promised to bring the drawings, and so the "
    "meeting was put off until the end of the week."
)
SUM = "two thousand four hundred fifty dollars and seventy five cents"


def samples(path):
    return np.concatenate(list(read_file(path)))


def cutting_at(longest_s, engine):
    options = options_for(engine)
    options.model.capabilities = replace(engine.capabilities, longest_s=longest_s)
    return options


def finals_with_random_partials(audio, options, seed):
    chance, recognizer, finals = np.random.default_rng(seed), Recognizer(), []
    segmenter = live_segmenter(options.model.capabilities, "silero", 2)
    audio = np.pad(audio, (chance.integers(8000), 0))
    for block in np.split(audio, np.cumsum(chance.integers(3000, 20_000, len(audio) // 3000))):
        finals += [recognizer.final(each, options) for each in segmenter.push(block)]
        if len(block) and (current := segmenter.current()):
            recognizer.partial(current, options)
    finals += [recognizer.final(each, options) for each in segmenter.flush()]
    return [final for final in finals if final]


@pytest.mark.parametrize("way", ["file", "live"])
@pytest.mark.long
def test_a_cut_for_length_leaves_no_stop_or_capital_and_costs_no_word(model, load_engine, say, way):
    audio, options = samples(say(SENTENCE)), cutting_at(9, load_engine(model))
    if way == "file":
        segments = transcribe_blocks([audio], options, "silero").segments
    else:
        segments = list(live_finals(audio, options))
    assert len(segments) > 1
    assert normalise(" ".join(each.text for each in segments)) == normalise(SENTENCE)
    assert all(each.text[-1] not in ".?!" for each in segments[:-1])
    assert all(each.text[0].islower() for each in segments[1:])
    times = [word.start for each in segments for word in each.words]
    assert times == sorted(times)


def test_the_text_after_a_cut_says_how_it_goes_on(load_engine, say):
    options = cutting_at(9, load_engine("whisper-base"))
    first, second, *_ = finals_with_random_partials(samples(say(SENTENCE)), options, 0)
    assert second.join == Join("," * first.segment.text.endswith(","), is_capital=False)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.long
def test_a_sum_is_written_once_whenever_partials_are_read(load_engine, say, seed):
    audio = samples(say(f"Please send the invoice for {SUM} to the client before Friday."))
    finals = finals_with_random_partials(audio, options_for(load_engine("parakeet-v3")), seed)
    text = normalise(" ".join(final.segment.text for final in finals))
    assert text == "please send the invoice for $2450.75 to the client before friday"


@pytest.mark.parametrize("amount", ["seven hundred and ninety one", "nine hundred and forty"])
def test_the_rest_of_a_number_s_sound_is_not_read_again(load_transcriber, say, amount):
    said = f"It costs {amount} dollars."
    text = load_transcriber("parakeet-v3", language="en").transcribe(say(said)).text
    assert re.findall(r"\$\d+", normalise(text)) == re.findall(r"\$\d+", normalise(said))


def test_a_loop_that_ends_by_itself_is_not_written(load_engine, two_cities, monkeypatch):
    engine, stand = load_engine("parakeet-v3"), TransducerStepper._stand
    no = engine.tokens.pieces.index(b" no")

    def looping(stepper, rows):
        stand(stepper, rows)
        for row, logits in zip(rows, stepper.logits, strict=True):
            logits[no] = 20 if len(row.text) < 50 else -50

    monkeypatch.setattr(TransducerStepper, "_stand", looping)
    final = Recognizer().final(utterance(two_cities[:80_000]), options_for(engine))
    assert len(final.segment.words) < 40


def test_quick_speech_has_room_and_a_burst_has_not():
    assert not is_overfull(np.arange(0, 5, 1 / 6).tolist(), 5)
    assert is_overfull([0.5, 1.0, *[2.0] * 9], 20)
    assert is_overfull(list(range(50)), 5)


def test_speech_in_loud_rumble_is_heard(load_transcriber, two_cities):
    speech = two_cities[:80_000]
    hertz = np.fft.rfftfreq(len(speech), 1 / 16_000)
    hiss = np.fft.rfft(np.random.default_rng(0).normal(size=len(speech)))
    rumble = np.fft.irfft(hiss / np.sqrt(1 + (hertz / 120) ** 4))
    audio = speech / speech.std() + 8 * rumble / rumble.std()
    transcriber = load_transcriber("parakeet-v3", language="en")
    assert "best of times" in transcriber.transcribe(0.02 * audio).text
    assert transcriber.transcribe(0.16 * rumble / rumble.std()).text == ""
