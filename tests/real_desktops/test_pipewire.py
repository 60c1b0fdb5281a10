"""Devices come and go on real PipeWire, whose session manager likes to move streams."""

import json

from benchmarks.corpus import normalise
from tests.real_desktops.conftest import SENTENCE
from tests.rig.debian.app import App


def expect_recording(gnome, *sources):
    gnome.wait_for(lambda: gnome.sound.recorded() == list(sources), f"streams of {sources}")


def test_captions_follow_the_default_speakers(gnome, sentence):
    sound, captions = gnome.sound, gnome.home / "captions.txt"

    def shown():
        return normalise(captions.read_text()) if captions.exists() else ""

    def expect_captions_of(speakers):
        expect_recording(gnome, f"{speakers}.monitor")
        gnome.wait_for(lambda: not shown(), "the captions to clear")
        sound.play(sentence, speakers).wait()
        gnome.wait_for(lambda: SENTENCE in shown(), f"captions of the {speakers}")

    App.configure(
        gnome, caption_source="system", caption_file="~/captions.txt", caption_clear_after=3
    )
    app = App(gnome)
    gnome.accept_shortcuts()
    app.wait_until("idle")
    gnome.press("Dictation", "Captions")
    gnome.press("Dictation", "Show captions")
    expect_captions_of("speakers")

    sound.add_speakers("headphones")
    sound.choose_speakers("headphones")
    expect_captions_of("headphones")

    sound.unplug("headphones")
    expect_captions_of("speakers")


def test_an_unplugged_microphone_comes_back_and_no_other_stands_in(gnome, sentence):
    sound, output = gnome.sound, gnome.logs / "listen.log"

    def printed(kind):
        lines = output.read_text().split("\n")[:-1]
        events = [json.loads(line) for line in lines if line.startswith("{")]
        return [event["text"] for event in events if event["type"] == kind]

    sound.plug_in("webcam")
    gnome.start("dictation", "listen", "--json", "--language=en", log="listen")
    gnome.wait_for(lambda: printed("listening"), "listening")
    sound.play(sentence).wait()
    gnome.wait_for(lambda: printed("final"), "the first sentence")

    sound.unplug()
    gnome.wait_for(lambda: "stopped sending sound" in str(printed("warning")), "a warning")
    sound.play(sentence).wait()  # which the webcam hears
    assert sound.recorded() == []

    sound.plug_in()
    expect_recording(gnome, "mic")
    sound.play(sentence).wait()
    gnome.wait_for(lambda: len(printed("final")) > 1, "the second sentence")
    assert [normalise(text) for text in printed("final")] == [SENTENCE] * 2
