"""A name that is retyped in a real editor is noticed, and a close call can be put right there."""

from contextlib import closing

import pytest

from dictation import Hotword
from dictation.app.state import CloseCall, NewHotword
from dictation.caret import Caret
from dictation.hotwords.retyped import Correction
from tests.desktop.conftest import accessible, patience, reader  # noqa: F401
from tests.desktop.test_caret import expect
from tests.rig.desktop import wait_for
from tests.rig.speaker import Speaker, weighed

pytestmark = pytest.mark.usefixtures("patience")


def test_in_mousepad(accessible, reader, tmp_path):  # noqa: F811
    accessible.mousepad("")
    expect(reader, Caret())
    with closing(Speaker(tmp_path, polish=True)) as app:
        wait_for(app.apps.caret)
        app.say("Please send it to Shivon before lunch.")
        expect(reader, Caret("Please send it to Shivon before lunch."))
        accessible.keys("key", *["Left"] * 14, *["BackSpace"] * 6)
        accessible.keys("type", "Siobhan")
        accessible.keys("key", "End", "Return")
        wait_for(lambda: Correction("Shivon", "Siobhan") in app.seen)
        app.say("Add that to hotwords.")
        assert NewHotword("Siobhan") in app.seen

        app.hotwords.add([Hotword("sitagliptin")])
        app.write(app.begin(), weighed("She takes sexoglyptin{*sitagliptin} daily."))
        app.wait()
        assert CloseCall("sexoglyptin", "sitagliptin") in app.seen
        app.outputs.correct("sexoglyptin", "sitagliptin")
        wait_for(lambda: (now := reader.read()) and now.before.endswith("takes sitagliptin daily."))
    assert app.problems == []
