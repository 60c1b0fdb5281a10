"""Sharing captions, as a reader's connection sees it."""

import http.client
import json
import socket
import subprocess
import sys
import tracemalloc
from contextlib import ExitStack, closing, contextmanager
from ipaddress import IPv4Address
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.contestants import MAKERS_MOONSHINE, model_path
from dictation import DictationError
from dictation.web import room as rooms
from dictation.web import server
from dictation.web.networks import THIS_COMPUTER, Network, find_network, find_networks
from dictation.web.room import Room
from dictation.web.talk import Talk
from tests.rig.desktop import wait_for
from tests.rig.settings import save_settings
from tests.web.conftest import running, said


@contextmanager
def opened(address, method="GET", source="127.0.0.1"):
    place = urlsplit(address)
    assert IPv4Address(place.hostname).is_loopback
    with closing(http.client.HTTPConnection(place.netloc, None, 120, (source, 0))) as connection:
        connection.request(method, address.partition(place.netloc)[2])
        with connection.getresponse() as response:
            yield response


def status(address, **how):
    with opened(address, **how) as response:
        return response.status


def messages(stream):
    return (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))


def texts(received):
    """What a page shows after these messages."""
    lines = {each["line"]: each["turns"] for each in received if "line" in each}
    return [
        turn["settled"] + turn["unsettled"] for _, turns in sorted(lines.items()) for turn in turns
    ]


_STEPS = st.tuples(st.sampled_from("ab"), st.integers(0, 3), st.booleans(), st.integers(0, 2))


@given(st.lists(_STEPS, max_size=30))
def test_a_reader_ends_with_the_same_text_whatever_it_missed(steps):
    talk, received, seen, expected, open_at = Talk(), [], 0, [], {}
    for number, (source, words, is_final, lines_read) in enumerate(steps):
        text = " ".join([f"w{number}"] * words)
        talk.add(said(text, None if is_final else words // 2), source)
        if words or source in open_at:
            place = open_at.pop(source, len(expected))
            expected[place : place + 1] = [text]
            open_at |= {source: place} if words and not is_final else {}
        data, seen = talk.since(seen, lines_read)
        received += messages(data.splitlines())
    received += messages(talk.since(seen, 99)[0].splitlines())
    assert texts(received) == list(filter(None, expected))


def test_a_script_without_spaces_gets_none_and_a_repeat_is_not_sent():
    talk = Talk()
    assert [talk.add(said("你 好 吗", 2)) for _ in range(2)] == [True, False]
    (line,) = messages(talk.since(0, 9)[0].splitlines())
    assert line["turns"] == [{"speaker": "", "settled": "你好", "unsettled": "吗"}]


def test_the_secret_is_needed_and_is_new_for_each_talk(room):
    root, _, secret = room.address.rpartition("/")
    with closing(Room(THIS_COMPUTER, 0)) as other:
        others = other.address.rpartition("/")[2]
    for path in ("", others, f"{others}/captions", "captions", "page.html", "../pyproject.toml"):
        assert status(f"{root}/{path}") == 404
    for path in (secret, secret.upper(), f"{secret}/"):
        assert status(f"{root}/{path}") == 200
    assert status(f"{room.address}/captions?after=x") == 400
    assert status(room.address, method="POST") == 405


def test_guesses_are_limited_for_the_guesser_alone_and_for_a_while(room, monkeypatch):
    root = room.address.rpartition("/")[0]
    assert {status(f"{root}/leftover/captions") for _ in range(12)} == {404}
    assert [status(f"{root}/{n:08}") for n in range(10)] == [404] * 9 + [429]
    assert status(room.address) == status(f"{room.address}/captions") == 429
    assert status(room.address, source="127.0.0.2") == 200
    monkeypatch.setattr(rooms, "time", SimpleNamespace(monotonic=lambda: float("inf")))
    assert status(room.address) == 200


def test_the_chosen_network_and_obs_are_served_until_the_end():
    with closing(Room(find_network("127.0.0.2"), 0)) as room:
        assert room.address.startswith("http://127.0.0.2:")
        assert room.obs_address.startswith("http://127.0.0.1:")
        assert status(room.address) == status(room.obs_address) == 200
    with pytest.raises(ConnectionRefusedError):
        status(room.address)


def test_300_readers_are_counted_and_get_the_last_words(monkeypatch):
    monkeypatch.setattr(rooms, "TICK_S", 0.02)
    with ExitStack() as stack:
        with closing(Room(THIS_COMPUTER, 0)) as room:
            streams = [stack.enter_context(opened(f"{room.address}/captions")) for _ in range(301)]
            streams.pop().close()
            wait_for(lambda: room.readers == 300)
            room.show(said("Good night."))
        for stream in streams:
            received = list(messages(stream))
            assert (texts(received), received[-1]["hasEnded"]) == (["Good night."], True)


def test_a_stalled_reader_holds_up_nobody_costs_no_memory_and_catches_up(room):
    address, long = f"{room.address}/captions", "x" * 20_000
    with opened(address) as stalled, opened(address) as reading:
        news = (each for each in messages(reading) if "line" in each)

        def speak(numbers):
            for number in numbers:
                room.show(said(f"{number} {long}", 1))
                assert next(news)["turns"][0]["settled"] == str(number)

        speak(range(100))
        tracemalloc.start()
        speak(range(100, 400))
        held, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert held < 500_000  # of the 6 MB that it did not take
        room.show(said("The end."))
        received = []
        for message in messages(stalled):
            received.append(message)
            if message.get("final"):
                break
    assert texts(received) == ["The end."]
    assert len(received) < 100


def test_a_reader_that_has_vanished_stops_being_counted(monkeypatch):
    monkeypatch.setattr(rooms, "TICK_S", 0.02)
    monkeypatch.setattr(rooms, "STREAM_S", 0.5)
    counts = []
    with (
        closing(Room(THIS_COMPUTER, 0, on_readers=counts.append)) as room,
        opened(f"{room.address}/captions"),
    ):
        wait_for(lambda: counts == [1, 0])


def test_connections_are_limited(room, monkeypatch):
    monkeypatch.setattr(server, "MOST_CONNECTIONS", 1)
    with opened(f"{room.address}/captions"), pytest.raises(ConnectionError):
        status(room.address)


def test_the_default_network_is_a_private_one_or_none(monkeypatch):
    """These are only listed: nothing is bound to them."""
    own = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "tun0": "10.8.0.2", "eth0": "93.184.0.9"}
    own |= {"down": "192.168.9.9", "Wi-Fi": "192.168.1.20"}

    def addresses():
        return {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in own.items()}

    monkeypatch.setattr(psutil, "net_if_addrs", addresses)
    states = {name: SimpleNamespace(isup=name != "down") for name in own}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert [each.name for each in find_networks()] == ["Wi-Fi", "", "docker0", "tun0", "eth0"]
    assert find_network("wi-fi") == Network("Wi-Fi", IPv4Address("192.168.1.20"))
    assert "the network “Wi-Fi”" in find_network("192.168.1.20").audience
    assert "internet" in find_network("eth0").audience
    with pytest.raises(DictationError, match=r"Use one of: 192\.168\.1\.20, 127\.0\.0\.1"):
        find_network("0.0.0.0")
    del own["Wi-Fi"]
    assert find_networks()[0] == THIS_COMPUTER


@pytest.mark.slow
def test_listen_shares_what_it_prints(tmp_path, sentence):
    (tmp_path / "terms.csv").write_text("term,replacement\ntimes,<b>\nUnsaid,\n")
    arguments = ("--model", model_path(MAKERS_MOONSHINE), "--hotwords", tmp_path / "terms.csv")
    sharing = ("--share", "--host", "127.0.0.1", "--port", 0, "--allow-saving")
    with running(
        tmp_path, "listen", "--input", "-", *arguments, *sharing, stdin=subprocess.PIPE
    ) as process:
        code = []
        while not (line := process.stderr.readline()).startswith("Sharing at"):
            assert set(line.strip()) <= set("█▀▄ "), line
            code.append(line)
            assert len(code) < 30
        assert len(code) > 15
        assert process.stderr.readline() == "Only programs on this computer can read along.\n"
        with opened(f"{line.split()[-1]}/captions") as stream:
            assert "Shared: 1 reading.\n" in iter(process.stderr.readline, "")
            process.stdin.buffer.write(sentence.read_bytes())
            printed, _ = process.communicate()
            received = list(messages(stream))
    assert "best of <b>" in printed
    assert texts(received) == printed.splitlines()
    assert received[-1] == {"maySave": True, "hasEnded": True}
    assert "Unsaid" not in str(received)


@pytest.mark.slow
def test_listen_shares_nothing_in_private_mode(tmp_path, sentence):
    save_settings(tmp_path / "dictation", private=True)
    with running(
        tmp_path, "listen", "--input", sentence, "--share", "--host", "127.0.0.1"
    ) as process:
        assert process.communicate()[1].startswith("Error: Captions are not shared in private mode")


@pytest.mark.slow
def test_the_libraries_are_not_imported_until_they_are_used():
    modules = "dictation.ui.application, dictation.cli.listen, dictation.cli.serve"
    code = f"import sys, {modules}; print({{'aiohttp', 'segno'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
