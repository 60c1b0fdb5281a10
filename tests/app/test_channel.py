"""The control channel, with an app that hangs and a host name that changes."""

import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from multiprocessing.connection import Listener

import pytest

from dictation import DictationError
from dictation.app.control import channel
from dictation.app.control.channel import AlreadyRunningError, Channel, NotRunningError, send

APP = """
import sys
from pathlib import Path
from dictation.app.control.channel import Channel
heard = []
channel = Channel(Path(sys.argv[1]))
channel.serve(lambda command: heard.append(command) or " ".join(heard))
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture
def folder(tmp_path_factory, monkeypatch):
    short = tmp_path_factory.mktemp("c")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(short))
    return short


def test_no_caller_waits_for_an_app_that_hangs_and_it_obeys_none_of_them_later(folder, monkeypatch):
    command = [sys.executable, "-c", APP, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as app:
        app.stdout.readline()
        app.send_signal(signal.SIGSTOP)
        try:
            with monkeypatch.context() as hurried, ThreadPoolExecutor(40) as pool:
                hurried.setattr(channel, "_PATIENCE_S", 0.5)
                # More than its queue holds.
                for call in [pool.submit(send, folder, "start") for _ in range(40)]:
                    with pytest.raises(DictationError, match="does not answer"):
                        call.result(60)
        finally:
            app.send_signal(signal.SIGCONT)
        assert send(folder, "status") == "status"


def test_the_app_is_reached_and_stays_the_only_one_under_a_new_host_name(folder, monkeypatch):
    with closing(Channel(folder)) as app:
        app.serve(str.upper)
        monkeypatch.setattr(socket, "gethostname", lambda: "guest-17.hotel.example")
        assert send(folder, "status") == "STATUS"
        with pytest.raises(AlreadyRunningError):
            Channel(folder)
    with pytest.raises(NotRunningError):
        send(folder, "status")
    Channel(folder).close()


@pytest.mark.parametrize("host", [socket.gethostname(), "earlier.local"], ids=["same", "other"])
def test_an_app_of_the_first_release_is_reached_during_an_upgrade(folder, host):
    with Listener(str(folder / "control")) as released, ThreadPoolExecutor() as pool:
        (folder / f".running-on-{host}").write_text(released.address)
        call = pool.submit(send, folder, "quit")
        with released.accept() as caller:
            assert caller.recv_bytes() == b"quit"
            caller.send_bytes(b"ok")
        assert call.result() == "ok"
        with pytest.raises(AlreadyRunningError):
            Channel(folder)


def test_an_app_on_another_machine_with_the_same_home_is_not_in_the_way(folder):
    theirs = folder / ".running-on-other"
    theirs.write_text(str(folder / "dictation-elsewhere" / "control"))
    with closing(Channel(folder)) as app:
        app.serve(str.upper)
        assert send(folder, "status") == "STATUS"
    assert theirs.exists()
