"""Other programs' sound while dictating, with a real player and a real sound server."""

import json
import signal
import tempfile
import threading
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path

import psutil
import pytest
from jeepney import MatchRule, message_bus
from jeepney.io.blocking import open_dbus_connection

from dictation.app.media.changes import changes_path
from dictation.app.media.media import Media
from dictation.app.media.quieting import Quieting
from dictation.audio.system import system_audio
from dictation.desktop.media.players import Players
from dictation.storage.settings import Settings
from tests.desktop.conftest import on_x11
from tests.rig.bus import PrivateBus
from tests.rig.desktop import wait_for
from tests.rig.player import Player

pytestmark = pytest.mark.desktop


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def bus(stack, monkeypatch):
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    opened = stack.enter_context(closing(PrivateBus(folder / "bus")))
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", opened.address)
    return opened


@pytest.fixture
def play(sound, bus, stack):
    sound.add_speakers()
    sound.pactl("load-module", "module-stream-restore")  # as on every desktop
    folder, numbers = Path(stack.enter_context(tempfile.TemporaryDirectory())), count()

    def start(name):
        before = len(playing())
        player = Player(folder / str(next(numbers)), f"--audio-client-name={name}")
        stack.callback(player.close)
        wait_for(lambda: len(playing()) > before and name in volumes(sound))
        return player

    return start


@pytest.fixture
def quieting(tmp_path):
    return Quieting(tmp_path, app_process=0)


def playing():
    with closing(Players()) as players:
        return players.playing()


@contextmanager
def until_told(status, players=1):
    """mpv tells of a change only once it has lasted a moment, as the user's own would."""
    with open_dbus_connection() as listener:
        listener.send_and_get_reply(message_bus.AddMatch(MatchRule(member="PropertiesChanged")))
        yield
        while players:
            body = listener.receive(timeout=60).body
            players -= len(body) == 3 and body[1].get("PlaybackStatus") == ("s", status)


def streams(sound):
    listed = json.loads(sound.pactl("--format=json", "list", "sink-inputs"))
    return {each["properties"].get("application.name"): each for each in listed}


def volumes(sound):
    """In percent."""
    return {
        name: int(next(iter(each["volume"].values()))["value_percent"].rstrip("%"))
        for name, each in streams(sound).items()
    }


def set_volume(sound, name, percent):
    sound.pactl("set-sink-input-volume", str(streams(sound)[name]["index"]), f"{percent}%")


def test_only_what_we_paused_and_the_user_left_alone_is_resumed(play, quieting, tmp_path):
    music, paused_before, paused_again = play("music"), play("film"), play("radio")
    with until_told("Paused"):
        paused_before.set_paused(True)
    with until_told("Paused", players=2):
        quieting.begin("pause")
    with until_told("Playing"):
        paused_again.set_paused(False)
    with until_told("Paused"):
        paused_again.set_paused(True)
    quieting.undo()
    wait_for(lambda: music.is_paused is False)
    assert paused_before.is_paused
    assert paused_again.is_paused
    assert not changes_path(tmp_path).exists()


def test_volumes_come_back_unless_the_user_has_changed_them(play, sound, quieting):
    play("music"), play("film")
    set_volume(sound, "music", 80)
    quieting.begin("lower")
    assert volumes(sound) == {"music": 45, "film": 56}
    set_volume(sound, "film", 30)
    quieting.undo()
    assert volumes(sound) == {"music": 80, "film": 30}


def test_a_program_that_ends_meanwhile_is_not_left_quiet(play, sound, tmp_path):
    music, problems, settings = play("music"), [], Settings(media="lower")
    media = Media(tmp_path, problems.append)
    media.reconcile(settings, is_listening=True)
    wait_for(lambda: volumes(sound) == {"music": 56})
    music.close()
    wait_for(lambda: not volumes(sound))
    media.close(60)
    play("music")
    assert volumes(sound) == {"music": 56}  # the server has remembered it
    media = Media(tmp_path, problems.append)
    wait_for(lambda: volumes(sound) == {"music": 100})
    media.close(60)
    assert (problems, changes_path(tmp_path).exists()) == ([], False)


@pytest.mark.parametrize("how", ["pause", "lower"])
def test_nothing_is_changed_while_the_speakers_are_captioned(play, sound, quieting, stack, how):
    music = play("music")
    blocks = stack.enter_context(closing(system_audio().blocks(threading.Event())))
    next(blocks)
    quieting.begin(how)
    assert (quieting.has_changes, music.is_paused, volumes(sound)) == (False, False, {"music": 100})


def test_a_missing_sound_server_is_named(tmp_path):
    problems = []
    media = Media(tmp_path, problems.append)
    media.reconcile(Settings(media="lower"), is_listening=True)
    wait_for(lambda: problems)
    media.close(60)
    assert "sound server does not answer" in str(problems[0])


@on_x11
def test_the_music_comes_back_after_dictating_and_after_a_crash(desktop, launch, play, bus):
    desktop.environment["DBUS_SESSION_BUS_ADDRESS"] = bus.address
    music, app = play("music"), launch("--background", media="pause")

    def dictate():
        app.ask("start")
        app.wait_until("listening")
        wait_for(lambda: music.is_paused)

    music.process.send_signal(signal.SIGSTOP)  # a player that hangs does not hold us up
    app.ask("start")
    app.wait_until("listening")
    app.ask("stop")
    music.process.send_signal(signal.SIGCONT)
    app.wait_until("idle")
    dictate()
    app.ask("stop")
    wait_for(playing)

    dictate()
    wait_for(lambda: not playing())
    (keeper,) = [
        p for p in psutil.Process(app.process.pid).children() if "media.keeper" in str(p.cmdline())
    ]
    for process in (keeper, app.process):
        process.kill()
    app.process.wait()
    assert music.is_paused
    app.launch("--background")
    wait_for(playing)

    app.wait_until("idle")
    dictate()
    app.process.kill()
    wait_for(lambda: music.is_paused is False)
