"""The real app with a full disk, through a sleep, in an odd home, and watched for the network."""

import os
import re
import shutil
import signal
import stat
import time
from contextlib import closing

import pytest

from dictation.models.library import Library
from dictation.ui.theme import LIGHT
from tests.desktop.conftest import HOTKEY, SENTENCE, expect_words, on_x11
from tests.rig.app import App
from tests.rig.bus import Logind
from tests.rig.desktop import wait_for

pytestmark = on_x11

REPORT = "Please send me the report."


def test_after_a_sleep_no_key_is_stuck_and_nothing_stale_is_typed(
    desktop, launch, sound, sentence, say
):
    with closing(Logind(desktop.folder)) as logind:
        desktop.environment |= logind.environment
        app, target = launch("--background"), desktop.editor()
        wait_for(lambda: app.ask("hotkey"))
        desktop.keys("keydown", *HOTKEY)
        app.wait_until("listening")
        sound.play(sentence).wait()
        logind.announce(sleeping=True)
        app.wait_until("opening")
        app.process.send_signal(signal.SIGSTOP)
        sound.close()
        desktop.keys("keyup", *HOTKEY)
        sound.start()
        app.process.send_signal(signal.SIGCONT)
        logind.announce(sleeping=False)
        app.wait_until("idle")
        assert target.text == ""
        desktop.keys("keydown", *HOTKEY)
        app.wait_until("listening")
        sound.play(say(REPORT)).wait()
        desktop.keys("keyup", *HOTKEY)
        expect_words(target, REPORT)
        app.command("insert")
        expect_words(target, f"{REPORT} {SENTENCE}")
        assert app.history()[1].endswith("without sound]")


def test_hands_free_dictation_goes_on_after_a_sleep(desktop, launch, sound, sentence):
    with closing(Logind(desktop.folder)) as logind:
        desktop.environment |= logind.environment
        app, target = launch("--background", mode="always"), desktop.editor()
        logind.announce(sleeping=True)
        app.wait_until("opening")
        sound.close()
        logind.announce(sleeping=False)
        time.sleep(1)
        sound.start()
        app.wait_until("listening")
        sound.play(sentence)
        expect_words(target, SENTENCE)


@pytest.mark.parametrize(
    "spoil", ['cat /dev/zero > "$0/filler"', 'mount -o remount,ro "$0"'], ids=["full", "read-only"]
)
def test_dictation_goes_on_when_nothing_can_be_saved(desktop, sound, sentence, spoil):
    app, target = App(desktop, sound, mode="always"), desktop.editor()
    desktop.environment["XDG_DATA_HOME"] = str(app.folder.parent)  # the same disk
    script = f"""settings=$(cat "$0/settings.toml") && mount -t tmpfs -o size=64k none "$0" &&
        echo "$settings" > "$0/settings.toml" && {{ {spoil}; exec "$@"; }}"""
    app.launch("--background", through=("unshare", "-rm", "sh", "-c", script, app.folder))
    wait_for(sound.recordings)
    for count in (1, 2):
        sound.play(sentence)
        expect_words(target, " ".join([SENTENCE] * count))
        # The overlay has this colour only for a message.
        wait_for(
            lambda: (desktop.screenshot() == tuple(bytes.fromhex(LIGHT.warning[1:]))).all(2).any()
        )
    assert app.process.poll() is None


def test_the_app_tries_no_network_tells_no_log_and_keeps_its_files_to_itself(
    desktop, sound, sentence, load_engine, capfd, monkeypatch
):
    load_engine("whisper-base")
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    (home := desktop.folder / "home").mkdir()
    desktop.environment |= {"HOME": str(home), "TMPDIR": str(home), "XDG_CACHE_HOME": str(home)}
    app, target = App(desktop, sound, "whisper-base", pause=10), desktop.editor()
    trace = desktop.folder / "trace"
    tracer = ("strace", "-f", "--seccomp-bpf", "-e", "trace=socket,connect,sendto", "-s0", "-o")
    app.launch("--background", through=("sh", "-c", 'umask 0; exec "$@"', "-", *tracer, trace))
    app.wait_until("idle")
    app.ask("start")
    app.wait_until("listening")
    sound.play(sentence).wait()
    data = desktop.folder / "data" / "dictation"
    wait_for(lambda: list(data.glob("pending/*")))
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in data.rglob("*")}
    app.ask("stop")
    expect_words(target, SENTENCE)
    app.ask("show")
    wait_for(lambda: desktop.focused_title() == "Dictation")
    desktop.copy_text("mine")  # so that no keeper of the clipboard outlives the app
    app.ask("quit")
    assert app.process.wait(60) == 0
    assert set(re.findall(r"\bAF_[A-Z0-9]+", trace.read_text())) == {"AF_UNIX"}
    modes |= {p.name: stat.S_IMODE(p.stat().st_mode) for p in (app.folder, *app.folder.iterdir())}
    assert {"history.sqlite", "settings.toml", "pending"} < modes.keys()
    assert {name for name, mode in modes.items() if mode & 0o077} == set()
    files = [path for path in desktop.folder.rglob("*") if path.is_file() and path != target.path]
    assert [p.name for p in files if b"best of" in p.read_bytes()] == ["history.sqlite"]
    assert list(data.glob("pending/*")) == []
    assert "best of" not in "".join(capfd.readouterr())


@pytest.mark.parametrize("locale", ["C.UTF-8", "C"])
def test_a_home_in_other_scripts(desktop, sound, sentence, load_engine, locale, monkeypatch):
    load_engine("whisper-tiny")
    home = desktop.folder / "Jérôme Антон 山田"
    model = home / "мои модели" / "tuned"
    ours = shutil.ignore_patterns("graphs-*", ".*")
    shutil.copytree(Library().root / "whisper-tiny", model, ignore=ours, copy_function=os.symlink)
    recording = shutil.copy(sentence, home / "речь 一.wav")
    monkeypatch.delenv("DICTATION_MODELS")
    desktop.environment |= {"HOME": str(home), "XDG_DATA_HOME": "", "LC_ALL": locale}
    app = App(desktop, sound, str(model), home=home / ".config")
    result = app.command(
        *("transcribe", recording, "--model", model, "--format=srt", "--output-dir", home / "字幕")
    )
    assert result.returncode == 0, result.stderr
    assert "best of times" in (home / "字幕" / "речь 一.srt").read_text()
    target = desktop.editor()
    app.launch("--background")
    app.wait_until("idle")
    app.dictate(sound, sentence)
    expect_words(target, SENTENCE)
    assert len(app.history()) == 1
    assert list(home.glob(".local/share/dictation/models/converted/*/encoder.onnx"))
