"""The first word after the key, and the last one before it is let go."""

import threading
import time
from contextlib import closing

import numpy as np
import pytest
import soundfile

from benchmarks.alignment import align
from benchmarks.contestants import options_for
from benchmarks.corpus import clips, normalise
from dictation.audio.microphone import Microphone
from dictation.audio.standby import Standby
from dictation.pipeline.stream import live_events
from tests.rig.desktop import wait_for
from tests.rig.speech import Samples


@pytest.fixture
def options(load_engine):
    return options_for(load_engine("moonshine-tiny"))


@pytest.mark.parametrize("kept_ready", [False, True])
@pytest.mark.long
def test_the_first_word_arrives_every_time(options, sound, two_cities, tmp_path, kept_ready):
    soundfile.write(tmp_path / "words.wav", two_cities[19_200:32_000], 16_000)  # "It was the best"

    def speak(delay_s, stop):
        time.sleep(delay_s)
        sound.play(tmp_path / "words.wav").wait()
        stop.set()

    def dictate(source, delay_s):
        stop, text = threading.Event(), ""
        speaker = threading.Thread(target=speak, args=(delay_s, stop))
        if kept_ready:  # from the key, without waiting to be told
            speaker.start()
        for event in live_events(source, lambda: options, "silero", 0.5, stop):
            if event.type == "listening" and not kept_ready:
                speaker.start()
            text += event.text if event.type == "final" else ""
        return normalise(text).split()[:2]

    delays = (0, 0.05, 0.2) * 7
    if kept_ready:
        with closing(Standby(None)) as standby:
            wait_for(sound.recordings)
            heard = [dictate(standby, delay) for delay in delays]
    else:
        heard = [dictate(Microphone(), delay) for delay in delays]
    assert heard == [["it", "was"]] * 21


@pytest.mark.speech
def test_the_last_word_arrives_when_the_sound_ends_with_it(options):
    def last_word(audio):
        events = live_events(Samples(audio), lambda: options, "silero", 0.5)
        final = [event for event in events if event.type == "final"][-1]
        return normalise(final.text).split()[-1]

    def with_inaudible_hiss(audio):
        return audio + chance.normal(0, 3e-5, len(audio)).astype(np.float32)

    chance = np.random.default_rng(0)
    kept = []
    for clip in (clip for clip in clips("english") if clip.seconds < 4.5):
        last = normalise(clip.text).split()[-1]
        # A word that the model misses or tosses a coin for, with all the sound, shows nothing.
        # Its confidence does not tell of a toss, and each kind of processor tosses differently.
        if all(last_word(with_inaudible_hiss(clip.audio)) == last for _ in range(12)):
            # The aligner marks where the last letter peaks, and its sound goes on a little.
            end_s = align(clip.audio, clip.text)[-1].end + 0.1
            kept.append((last, last_word(clip.audio[: round(16_000 * end_s)])))
        if len(kept) == 20:
            break
    assert len(kept) == 20
    assert [pair for pair in kept if pair[0] != pair[1]] == []
