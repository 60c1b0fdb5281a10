"""Terms that come from another app: near its caret, from its profile, and from corrections."""

from contextlib import closing

import numpy as np
import pytest

from dictation import Hotword
from dictation.app.dictating.input import Input
from dictation.app.state import Destination, OverlayWords, Phase
from dictation.caret import Caret
from dictation.hotwords.retyped import Correction
from dictation.storage.settings import Profile
from tests.desktop.test_caret import expect
from tests.rig.desktop import wait_for
from tests.rig.live import Watched
from tests.rig.speaker import Speaker
from tests.rig.speech import Samples

pytestmark = pytest.mark.usefixtures("patience")


def test_an_identifier_at_the_caret_and_a_profile_s_list_count_only_there(
    accessible, reader, two_cities, tmp_path, monkeypatch
):
    editor = accessible.editor()
    accessible.keys("type", "See bestOfTimes.")
    expect(reader, Caret("See bestOfTimes."))
    phrase = np.pad(two_cities[19_200:44_200], (8000, 16_000))  # "It was the best of times"
    first, second = Samples(phrase, speed=1, lingers=True), Samples(phrase, lingers=True)
    sources = iter((first, second))
    monkeypatch.setattr(Input, "source", lambda _: next(sources))
    profiles = (Profile("editor", lists=("Verse",)),)
    with closing(Watched(tmp_path / "config", polish=True, pause=9, profiles=profiles)) as app:
        app.hotwords.add_list("Verse")
        app.hotwords.add([Hotword("Twas", sounds_like=("it was",))])
        app.hotwords.set_enabled(False)
        app.join_desktop()
        wait_for(app.outputs.apps.caret)
        app.start(Destination.FOCUSED_APP)
        wait_for(lambda: any("bestOf" in r.text for r in app.seen if isinstance(r, OverlayWords)))
        wait_for(first.is_spent.is_set)
        app.stop()
        wait_for(lambda: "Twas the bestOfTimes" in editor.text)
        app.wait_until(Phase.READY)
        app.start(Destination.TRANSCRIPT)
        wait_for(second.is_spent.is_set)
        app.stop()
        app.wait_until(Phase.READY)
    assert app.finals[0].lower().startswith("it was the best of times")
    assert app.hotwords.hits == {"Twas": 1}
    assert b"bestOf" not in (app.folder / "hotwords.json").read_bytes()


def test_a_name_that_is_retyped_in_an_editor_is_told_at_the_next_utterance(
    accessible, reader, tmp_path
):
    accessible.editor()
    expect(reader, Caret())
    with closing(Speaker(tmp_path, polish=True)) as app:
        wait_for(app.apps.caret)
        app.say("Please send it to Shivon.")
        expect(reader, Caret("Please send it to Shivon."))
        accessible.keys("key", *["BackSpace"] * 6)
        accessible.keys("type", "iobhan.")
        expect(reader, Caret("Please send it to Siobhan."))
        app.say("Thank you.", "Goodbye.")
    assert [r for r in app.seen if isinstance(r, Correction)] == [Correction("Shivon", "Siobhan")]
