"""Recordings that come as open files or through pipes, and files that name other files."""

import gzip
import io
import os
import socket
import threading
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from dictation import DictationError
from dictation.audio.files import duration_s, read_file
from dictation.audio.files.pipes import read_pipe
from dictation.audio.sources import Pipe
from dictation.cli import command
from tests.audio.test_files import RATE, encode, read, speech, starts_s  # noqa: F401

# ruff: noqa: F811


def piped(data):
    """In pieces of an odd size, as a pipe may give them."""
    file, notices = io.BytesIO(data), []
    blocks = read_pipe(lambda size: file.read(min(size, 999)), "<stdin>", notices.append)
    return np.concatenate([np.zeros(0), *blocks]), notices


@pytest.mark.parametrize("suffix", [".wav", ".mp3", ".m4a"])
def test_an_open_file_is_read_like_a_named_one(encode, suffix):
    path = encode(f"talk{suffix}")
    path.write_bytes(data := 2 * path.read_bytes())
    Path("packed").write_bytes(gzip.compress(data))
    later = io.BytesIO(b"before" + data)
    later.seek(6)
    with path.open("rb") as opened, gzip.open("packed") as packed:
        for file in (io.BytesIO(data), opened, packed, later):
            assert duration_s(file) == pytest.approx(8, abs=0.4)
            np.testing.assert_array_equal(read(file)[0], read(path)[0])
            assert not file.closed


@pytest.mark.parametrize(("data", "cause"), [(b"", "is empty"), (b"text" * 999, "is damaged")])
def test_a_bad_open_file_is_called_by_its_name(data, cause):
    upload = io.BytesIO(data)
    upload.name = "talk.m4a"
    with pytest.raises(DictationError, match=f"talk.m4a {cause}"):
        read(upload)


LISTS = {
    "list.ffconcat": "ffconcat version 1.0\nfile other.ts\n",
    "list.m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{other}\n#EXT-X-ENDLIST\n",
    "web.m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{address}/a.ts\n#EXT-X-ENDLIST\n",
}


@pytest.mark.parametrize("name", LISTS)
def test_a_playlist_opens_no_other_file_and_no_address(encode, name):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        text = LISTS[name].format(other=encode("other.ts").resolve(), address=address)
        Path(name).write_text(text)
        for file in (Path(name), io.BytesIO(text.encode())):
            with pytest.raises(DictationError, match="is not audio"):
                next(read_file(file))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


FORMATS = "wav w64 aiff caf au flac ogg opus mp3 aac ac3 webm ts m4a"


@pytest.mark.parametrize(
    ("suffix", "options"),
    [(each, "") for each in FORMATS.split()]
    + [("mp3", "-id3v2_version 0"), ("m4a", "-movflags faststart"), ("wav", "-c pcm_f32le")],
)
def test_a_pipe_may_carry_any_format(encode, speech, suffix, options):
    rate = 48_000 if suffix in ("opus", "webm") else 44_100
    audio, notices = piped(encode(f"talk.{suffix}", f"-ar {rate} {options}").read_bytes())
    assert (starts_s(audio, speech), notices) == (pytest.approx([0], abs=0.1), [])


def test_a_broadcast_may_be_joined_in_the_middle_of_a_frame(encode):
    audio, _ = piped(encode("talk.mp3", "-ar 44100").read_bytes()[1000:])
    assert len(audio) / RATE == pytest.approx(3.9, abs=0.2)


def test_bare_samples_are_never_taken_for_a_format(two_cities):
    talk = (two_cities * 32767).astype("<i2")
    starts = np.random.default_rng(0).integers(len(talk) - 5000, size=20)
    openings = [talk[start:][:5000] // quieter for start in starts for quieter in (1, 300)]
    openings += [np.full(5000, level, "<i2") for level in (0, -1, -1025, 0x47)] + [talk[:0]]
    for samples in openings:
        np.testing.assert_array_equal(piped(samples.tobytes())[0], samples / 32768)


@pytest.mark.timeout(30)
def test_a_wav_is_heard_while_it_is_still_being_written(encode):
    data = bytearray(encode("talk.wav", "-ar 44100").read_bytes())
    size = data.index(b"data") + 4
    data[size : size + 4] = (100).to_bytes(4, "little")
    reading, writing = os.pipe()
    threading.Thread(target=os.write, args=(writing, data[:88_200])).start()
    blocks, heard = Pipe(reading).blocks(threading.Event()), 0
    while heard < 0.9 * RATE:
        heard += len(next(blocks))
    os.close(writing)
    assert (heard + sum(map(len, blocks))) / RATE == pytest.approx(1, abs=0.01)
    os.close(reading)


def test_transcribe_reads_standard_input(encode):
    data = encode("talk.m4a").read_bytes()
    result = CliRunner().invoke(command, ["transcribe", "-", "--model=moonshine-tiny"], input=data)
    assert (result.exit_code, "best of times" in result.stdout) == (0, True)


def test_the_tracks_of_one_ogg_file_are_not_joined_files(encode, speech):
    path = encode("talk.ogg", "-map 0 -map 1", "-f lavfi -i sine=d=1 -i speech.wav")
    audio, notices = read(path, 2)
    assert (starts_s(audio, speech), notices) == ([0], [])


@pytest.mark.parametrize("suffix", [".wma", ".aac", ".ts", ".mka", ".webm", ".ac3"])
def test_joined_files_of_other_formats_lose_nothing(encode, suffix):
    path = encode(f"talk{suffix}")
    path.write_bytes(3 * path.read_bytes())
    assert len(read(path)[0]) / RATE == pytest.approx(12, abs=0.5)


@pytest.mark.parametrize(("name", "options"), [("a.wma", ""), ("a.m4a", "-movflags faststart")])
def test_a_file_of_another_format_that_is_cut_off_says_so(encode, name, options):
    path = encode(name, options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    assert "speech may be missing" in read(path)[1][0]


@pytest.mark.parametrize(("name", "channels"), [("talk.wav", 16), ("talk.opus", 8)])
def test_many_channels_are_mixed(encode, name, channels):
    audio, notices = read(encode(name, f"-ac {channels}"))
    assert (len(audio), notices) == (4 * RATE, [])
