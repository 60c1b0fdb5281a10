"""The main job on Parakeet: hold the key, speak, and the text lands with the user's own words."""

from dictation import Hotword
from dictation.storage.hotwords import HotwordList, SavedHotwords, hotwords_file
from tests.desktop.conftest import HOTKEY, on_x11
from tests.rig.app import App
from tests.rig.desktop import wait_for


@on_x11
def test_held_speech_lands_in_another_app_with_its_hotwords(desktop, sound, say, load_engine):
    load_engine("parakeet-v3")
    app = App(desktop, sound, model="parakeet-v3")
    mine = HotwordList("Mine", (Hotword("C#"), Hotword("KuberNetes")))
    hotwords_file(app.folder).save(SavedHotwords((mine,)))
    app.launch("--background")
    app.wait_until("idle")
    target = desktop.editor()
    wait_for(lambda: app.ask("hotkey") == "Ctrl+Shift+Space")
    desktop.keys("keydown", *HOTKEY)
    app.wait_until("listening")
    sound.play(say("We run our C sharp services on Kubernetes now.")).wait()
    desktop.keys("keyup", *HOTKEY)
    target.expect("We run our C# services on KuberNetes now.")
