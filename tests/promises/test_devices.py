"""Microphones go and come back. `benchmarks/recovery.py` times the same faults."""

import sys
import threading
import time
from contextlib import closing

import numpy as np
import pytest
import soundfile

from benchmarks.contestants import MAKERS_MOONSHINE
from benchmarks.corpus import clips, normalise, word_error_rate
from dictation import DictationError
from dictation.app.state import Phase
from dictation.audio.microphone import Microphone
from dictation.desktop import sleep
from dictation.pipeline.notices import Trouble
from tests.rig.desktop import wait_for
from tests.rig.fake_sounddevice import FakeDevice, FakeSoundDevice
from tests.rig.live import Listen, Watched
from tests.rig.sound import FAULTS

REPORT, SECRET = "Please send me the report.", "This is a secret."


@pytest.fixture
def fake_portaudio(monkeypatch):
    def install(*devices, **options):
        monkeypatch.setitem(sys.modules, "sounddevice", FakeSoundDevice(*devices, **options))
        return sys.modules["sounddevice"]

    return install


@pytest.mark.parametrize("fault", FAULTS)
def test_text_is_kept_the_gap_is_told_and_listening_goes_on(sound, beckett, say, fault, tmp_path):
    cause, mend = FAULTS[fault]
    soundfile.write(tmp_path / "hum.wav", np.full(160_000, 0.001), 16_000)
    with closing(Listen("--pause", "10")) as listen:
        player = sound.play(beckett)
        listen.expect("partial", "tried")
        cause(sound)
        player.kill()
        warning = listen.expect("warning", "desk microphone")
        wait_for(lambda: any("Ever" in e["text"] for e in listen.events if e["type"] == "final"))
        time.sleep(1)
        mend(sound)
        sound.play(tmp_path / "hum.wav")
        gap = listen.expect("warning", "no sound came")
        assert gap["start"] == warning["start"] <= gap["end"] - 1
        sound.play(say(REPORT))
        assert listen.expect("partial", "report")["start"] >= gap["end"]


@pytest.mark.parametrize("chosen", [(), ("--input", "mic")])
@pytest.mark.long
def test_no_other_source_is_ever_heard(sound, say, chosen):
    sound.add_speakers()
    with closing(Listen(*chosen)) as listen:
        another = (
            "source_name=mic2 master=speakers.monitor source_properties=device.description=mic"
        )
        sound.pactl("load-module", "module-remap-source", *another.split())
        stream = sound.recordings()[0].split()[0]
        for attempt in (
            lambda: sound.pactl("set-default-source", "speakers.monitor"),
            lambda: sound.pactl("move-source-output", stream, "speakers.monitor"),
            lambda: (sound.pactl("set-default-source", "mic2"), sound.unplug()),
        ):
            attempt()
            sound.play(say(SECRET), "speakers").wait()
        sound.play(say(SECRET), "feed").wait()
        assert sound.recordings() == []
        sound.plug_in()
        listen.expect("warning", "no sound came")
        sound.play(say(REPORT))
        listen.expect("final", "report")
    said = [e["text"] for e in listen.events if e["type"] in ("partial", "final")]
    assert "secret" not in " ".join(said).lower()


def test_a_stored_microphone_is_not_taken_for_part_of_another_s_name(sound, tmp_path):
    with closing(Watched(tmp_path / "config", microphone="micro")) as app:
        app.start()
        problem = wait_for(lambda: [r for r in app.seen if isinstance(r, DictationError)])[0]
    assert "no microphone called “micro”" in problem.cause


def test_the_system_s_sound_follows_the_speakers_and_is_never_the_microphone(sound, say):
    with closing(Listen("--input", "@system")) as listen:
        first = sound.recordings()
        sound.add_speakers()
        wait_for(lambda: sound.recordings() not in ([], first))
        sound.play(say(SECRET)).wait()
        sound.play(say(REPORT), "speakers")
        assert "secret" not in listen.expect("final")["text"]


def test_zeros_are_told_also_after_speech(sound, say):
    with closing(Listen()) as listen:
        listen.expect("warning", "completely silent")
        sound.play(say(REPORT))
        listen.expect("warning", "was silent for")
        spoken = listen.expect("final", "report")
        assert listen.expect("warning", "completely silent")["end"] > spoken["end"]


def test_a_ready_microphone_comes_back_too(sound, say, tmp_path):
    with closing(Watched(tmp_path / "config", microphone_ready=True)) as app:
        app.start()
        app.wait_until(Phase.LISTENING)
        sound.unplug()
        wait_for(lambda: app.state.status == "opening")
        sound.plug_in()
        wait_for(lambda: app.state.status == "listening")
        sound.play(say(REPORT))
        wait_for(lambda: "report" in " ".join(app.finals))
        assert app.finals[0].endswith("s without sound]")


def test_a_sleep_that_nobody_announced_shows_in_the_clocks(sound, tmp_path, monkeypatch):
    with closing(Watched(tmp_path / "config")) as app:
        app.start()
        app.wait_until(Phase.LISTENING)
        assert app.finals == []
        monkeypatch.setattr(sleep, "slept_s", lambda real=sleep.slept_s: real() + 3600)
        wait_for(lambda: app.finals and app.state.status == "listening")
        assert app.finals[0].endswith("without sound]")


@pytest.mark.speech
def test_a_device_with_one_rate_or_one_live_channel_costs_little(fake_portaudio, load_transcriber):
    transcriber = load_transcriber(MAKERS_MOONSHINE, language="en")
    sentences = [clip for clip in clips("english") if 5 < clip.seconds < 8][::4]
    audio = np.concatenate([np.pad(clip.audio, 12_000) for clip in sentences])

    def error_rate(device):
        fake_portaudio(device, speed=100)
        device.say(audio)
        recorded = np.zeros(0, np.float32)
        with closing(Microphone().blocks(threading.Event())) as blocks:
            while len(recorded) < len(audio):
                recorded = np.concatenate([recorded, next(blocks)])
        text = transcriber.transcribe(recorded[: len(audio)]).text
        return word_error_rate([" ".join(clip.text for clip in sentences)], [text])

    baseline = error_rate(FakeDevice("Plain", 16_000))
    assert baseline < 12
    assert error_rate(FakeDevice("Liar", 44_100, claimed_rate=16_000)) <= baseline + 1
    assert error_rate(FakeDevice("On the right", 48_000, channels=2)) <= baseline + 1


def test_a_headset_gives_zeros_and_comes_back_at_8_khz_under_another_index(
    fake_portaudio, two_cities, tmp_path
):
    other, narrow = FakeDevice("Webcam", 48_000), FakeDevice("Headset", 8000)
    portaudio = fake_portaudio(FakeDevice("Headset", 48_000))
    with closing(Watched(tmp_path / "config")) as app:
        assert portaudio.open_streams == 0
        app.start()
        wait_for(lambda: app.state.trouble is Trouble.NO_SIGNAL)
        portaudio.plugged_in = [other]
        other.say(two_cities[96_000:192_000])
        wait_for(lambda: app.state.trouble is Trouble.NO_INPUT)
        time.sleep(1)
        narrow.say(two_cities[:48_000])
        portaudio.plugged_in = [other, narrow]
        wait_for(lambda: "best of times" in normalise(" ".join(app.finals)))
        assert app.finals[0].endswith("without sound]")
        assert "epoch" not in " ".join(app.finals)
        app.stop()
        wait_for(lambda: portaudio.open_streams == 0)


def test_the_api_waits_for_the_microphone_when_asked_to(load_transcriber, sound):
    warnings = []
    for event in load_transcriber(MAKERS_MOONSHINE, language="en").listen(reconnect=True):
        warnings.append(event.text)
        if event.type == "listening":
            sound.unplug()
        elif "stopped sending" in event.text:
            sound.plug_in()
        elif "No sound came" in event.text:
            break
    assert sum("stopped sending" in text for text in warnings) == 1
