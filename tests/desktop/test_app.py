"""Speech goes into a virtual microphone, through the real app, and out to another program."""

import os
import random
import socket
import stat
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.corpus import normalise
from dictation import Hotword
from dictation.storage.history import History
from dictation.storage.hotwords import HotwordList, SavedHotwords, hotwords_file
from dictation.storage.settings import Profile
from tests.desktop.conftest import HOTKEY, SENTENCE, expect_words, on_x11
from tests.rig.desktop import wait_for

NOISE = [random.Random(size).randbytes(size) for size in range(1, 2000, 40)]
NOISE += [len(noise).to_bytes(4) + noise for noise in NOISE]


def test_start_types_into_the_focused_app_under_every_layout(desktop, launch, sound, sentence):
    app = launch()
    targets = [desktop.editor(), desktop.terminal()]
    for count, layout in enumerate(("us", "de", "fr", "ru"), start=1):
        desktop.set_layout(layout)
        for target in targets:
            desktop.activate(target)
            app.dictate(sound, sentence)
            expect_words(target, " ".join([SENTENCE] * count))
    assert sound.recordings() == []
    assert [normalise(text) for text in app.history()] == [SENTENCE] * 8


@on_x11
def test_holding_the_key_types_on_release_and_cancelling_types_nothing(
    desktop, launch, sound, sentence
):
    app, target = launch("--background"), desktop.editor()
    wait_for(lambda: app.ask("hotkey") == "Ctrl+Shift+Space")
    for cancels in (True, False):
        desktop.keys("keydown", *HOTKEY)
        app.wait_until("listening")
        sound.play(sentence).wait()
        wait_for(lambda cancels=cancels: len(app.history()) == 2 - cancels)
        assert target.text == ""
        if cancels:
            desktop.keys("key", "53")  # X
            app.wait_until("idle")
        desktop.keys("keyup", *HOTKEY)
        app.wait_until("idle")
    expect_words(target, SENTENCE)
    assert target.seen["shortcuts"] == 0


@on_x11
def test_the_last_word_survives_a_toggle_and_a_quit(desktop, launch, sound, sentence):
    # On the feed, the chime would come out of the microphone on top of the first word.
    sound.pactl("load-module", "module-null-sink", "sink_name=speakers")
    sound.pactl("set-default-sink", "speakers")
    sound.pactl("set-default-source", "mic")
    app = launch("--background", mode="toggle", hotkey="F9", pause=10, sound=True)
    target = desktop.editor()
    wait_for(lambda: app.ask("hotkey") == "F9")
    for finish in (lambda: desktop.keys("key", "F9"), lambda: app.ask("quit")):
        app.wait_until("idle")
        desktop.keys("key", "F9")
        app.wait_until("listening")
        sound.play(sentence).wait()
        finish()
    assert app.process.wait(60) == 0
    expect_words(target, f"{SENTENCE} {SENTENCE}")
    assert "not running" in app.command("status").stderr


def test_text_is_held_when_the_focus_moves_and_can_be_inserted(desktop, launch, sound, sentence):
    app = launch("--background", pause=10)
    other, target = desktop.editor(), desktop.editor()
    app.command("toggle")
    app.wait_until("listening")
    sound.play(sentence).wait()
    time.sleep(2)
    desktop.activate(other)
    app.command("toggle")
    app.wait_until("idle")
    time.sleep(0.5)
    assert (target.text, other.text) == ("", "")
    desktop.activate(target)
    app.command("insert")
    expect_words(target, SENTENCE)
    assert other.text == ""


def test_the_overlay_comes_and_goes_fifty_times_and_never_takes_the_focus(
    desktop, launch, sound, sentence
):
    app, target = launch("--background"), desktop.editor()
    without = desktop.screenshot()
    for round_ in range(50):
        app.ask("start")
        app.wait_until("listening")
        if round_ == 0:
            wait_for(lambda: desktop.changed_pixels(without) > 1000)
        app.ask("cancel")
        app.wait_until("idle")
    wait_for(lambda: desktop.changed_pixels(without) < 1000)
    app.dictate(sound, sentence)
    expect_words(target, SENTENCE)
    assert target.seen["focus_losses"] == 0


@on_x11
def test_spoken_commands_work_hands_free(desktop, launch, sound, say):
    app = launch("--background", model="whisper-base", mode="always")
    target = desktop.editor()

    def speak(text):
        sound.play(say(text)).wait()

    speak("Hello, comma, how are you, question mark")
    target.expect("Hello, how are you?")
    speak("This is a mistake.")
    target.expect("Hello, how are you? This is a mistake.")
    speak("Scratch that.")
    target.expect("Hello, how are you?")
    speak("Go to sleep.")
    app.wait_until("asleep")
    speak("This is a secret.")
    time.sleep(1)
    speak("Wake up.")
    app.wait_until("listening")
    speak("New paragraph.")
    target.expect("Hello, how are you?\n\n")
    speak("Snake case, first name.")
    target.expect("Hello, how are you?\n\nfirst_name")
    speak("Add that to hot words.")
    wait_for(lambda: (app.folder / "hotwords.json").exists())
    assert hotwords_file(app.folder).load().lists[0].hotwords == (Hotword("first_name"),)
    speak("Press enter.")
    target.expect("Hello, how are you?\n\nfirst_name\n")
    assert "secret" not in " ".join(app.history())


def test_a_profile_gives_an_app_its_own_words_and_form(desktop, launch, sound, sentence):
    snippet = Hotword("best of times", replacement="ls\nrm")
    lists = (HotwordList("Shell", (snippet,), enabled=False),)
    hotwords_file(desktop.folder / "settings" / "dictation").save(SavedHotwords(lists))
    app = launch("--background", profiles=(Profile("shell", ("Shell",), prose=False),))
    terminal = desktop.terminal(app="MyShell")
    app.dictate(sound, sentence)
    expect_words(terminal, "it was the ls rm")
    assert terminal.text.rstrip(",") == "it was the ls rm"
    editor = desktop.editor()
    app.dictate(sound, sentence)
    expect_words(editor, SENTENCE)


@on_x11
def test_private_mode_writes_no_word_anywhere(desktop, sound, sentence, launch, capfd, tmp_path):
    desktop.environment |= {"HOME": str(desktop.folder), "TMPDIR": str(desktop.folder)}
    app, target = launch("--background", private=True), desktop.editor()
    app.dictate(sound, sentence)
    expect_words(target, SENTENCE)
    app.command("quit")
    assert app.process.wait(60) == 0
    written = [p for p in desktop.folder.rglob("*") if p.is_file() and p != target.path]
    assert app.folder / "settings.toml" in written
    assert list(desktop.folder.rglob("pending")) == []
    assert [path for path in written if b"best of" in path.read_bytes()] == []
    assert [path.name for path in app.folder.iterdir() if path.name[0] != "."] == ["settings.toml"]
    assert "best of" not in "".join(capfd.readouterr())


@on_x11
def test_a_ready_microphone_is_open_but_writes_nothing_from_before_the_key(
    desktop, launch, sound, sentence, beckett
):
    app, target = launch("--background", microphone_ready=True), desktop.editor()
    wait_for(sound.recordings)
    sound.play(sentence).wait()
    time.sleep(0.6)
    player = sound.play(sentence)
    app.ask("start")
    player.wait()
    app.ask("stop")
    app.wait_until("idle")
    expect_words(target, SENTENCE)
    assert len(sound.recordings()) == 1


@on_x11
def test_listening_shows_only_once_sound_flows(desktop, launch, sound):
    app = launch("--background")
    sound.pactl("suspend-sink", "feed", "1")
    app.ask("start")
    time.sleep(1.5)
    assert app.ask("status") == "opening"
    sound.pactl("suspend-sink", "feed", "0")
    app.wait_until("listening")


@on_x11
def test_there_is_one_app_and_only_its_user_can_reach_it(desktop, launch):
    app = launch("--background")
    assert app.command().returncode == 0
    wait_for(lambda: desktop.focused_title() == "Dictation")
    assert app.command("status").stdout == "idle\n"
    address_file = next(path for path in app.folder.glob(".running-*") if path.suffix != ".lock")
    address = Path(address_file.read_text())
    assert stat.S_IMODE(address_file.stat().st_mode) == 0o600
    assert stat.S_IMODE(address.parent.stat().st_mode) == 0o700
    for rubbish in (b"", b"\xff" * 64, b"\0\0\0\3abc", b"\x7f\xff\xff\xff", *NOISE):
        with socket.socket(socket.AF_UNIX) as caller:
            caller.connect(str(address))
            caller.sendall(rubbish)
            assert app.ask("status") == "idle"
    app.process.kill()
    app.process.wait()
    assert app.command("start").returncode == 1
    app.launch("--background")
    app.wait_until("idle")


@on_x11
def test_with_a_tray_closing_the_window_leaves_the_app_running(desktop, launch):
    desktop.start("trayer")
    wait_for(lambda: desktop.run("xdotool", "search", "--class", "trayer"))
    desktop.editor()  # something for the focus to go back to
    app = launch()
    wait_for(lambda: desktop.focused_title() == "Dictation")
    desktop.keys("key", "alt+F4")
    wait_for(lambda: desktop.focused_title() != "Dictation")
    assert app.command("status").stdout == "idle\n"


def test_the_doctor_says_what_works_and_how_to_mend_the_rest(desktop, launch, sound):
    app = launch("--background")
    result = app.command("doctor")
    lines = {line.split()[1]: line for line in result.stdout.splitlines() if line[0] != " "}
    assert lines["Microphone"].startswith("ok    Microphone  Desk microphone")
    assert "we go by what we typed" in lines["Caret"]
    assert lines["App"].endswith("running, idle")
    if desktop.environment["DISPLAY"]:
        assert "X11 paste" in lines["Typing"]
        assert result.returncode == 0
    else:
        assert "virtual keyboard" in lines["Typing"]
        assert lines["Hotkeys"].startswith("FAIL")
        assert "bindsym --release" in result.stdout
        assert result.returncode == 1


def test_the_commands_load_nothing_heavy(tmp_path):
    script = "import sys, dictation.cli\ntry: dictation.cli.main()\nfinally: print(*sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", script, "start"],
        env=os.environ | {"XDG_CONFIG_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr) == (
        1,
        "Error: Dictation is not running. Start it with “dictation”.\n",
    )
    assert not {"numpy", "onnxruntime", "PySide6"} & set(result.stdout.split())


@on_x11
def test_text_from_the_history_is_inserted_again(desktop, launch):
    History(desktop.folder / "settings" / "dictation").add("Grüße aus 東京.", "")
    target, app = desktop.editor(), launch()
    wait_for(lambda: desktop.focused_title() == "Dictation")
    desktop.keys("key", "ctrl+h")
    wait_for(lambda: desktop.focused_title() == "History")
    desktop.keys("sleep", "1", "key", "Tab", "Tab", "Tab", "space")
    target.expect("Grüße aus 東京.")
    assert len(app.history()) == 1
