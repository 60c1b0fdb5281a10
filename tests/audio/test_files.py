"""Reading audio and video files."""

import os
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
import soundfile

from benchmarks.corpus import clips
from dictation import DictationError
from dictation.audio.files import duration_s, read_file
from dictation.audio.levelling import levelled

RATE = 16_000


@pytest.fixture
def speech(two_cities):
    return two_cities[19_200:][: 4 * RATE]


@pytest.fixture
def encode(tmp_path, speech, monkeypatch):
    """Runs FFmpeg in a folder where speech.wav holds four seconds of speech."""
    monkeypatch.chdir(tmp_path)
    soundfile.write("speech.wav", speech, RATE)

    def run(name, options="", inputs="-i speech.wav"):
        command = ["ffmpeg", "-v", "error", "-y", *inputs.split(), *options.split(), f"file:{name}"]
        subprocess.run(command, check=True)
        return Path(name)

    return run


def read(path, track=None):
    notices = []
    return np.concatenate(list(read_file(path, track, notices.append))), notices


def starts_s(audio, speech):
    """Each time at which `speech` begins in `audio`."""
    size = len(audio) + len(speech)
    match = np.fft.irfft(np.fft.rfft(audio, size) * np.fft.rfft(speech, size).conj(), size)
    places = np.flatnonzero(match[: len(audio)] > 0.8 * (speech @ speech))
    return list(places[np.diff(places, prepend=-RATE) > RATE / 2] / RATE)


@pytest.mark.speech
def test_every_format_is_read_whole():
    for clip in clips("formats"):
        audio, notices = read(clip.path)
        assert len(audio) / RATE == pytest.approx(clip.seconds, abs=0.1), clip.path.name
        assert duration_s(clip.path) == pytest.approx(clip.seconds, abs=0.5), clip.path.name
        assert 0.01 < np.abs(audio).max() < 1.5, clip.path.name
        assert notices == []


@pytest.mark.parametrize("suffix", [".flac", ".mka"])
def test_a_file_is_read_in_small_blocks_under_any_name(encode, speech, suffix):
    blocks = list(read_file(encode(f"http: Jérôme 山田{suffix}", "-c flac")))
    assert max(map(len, blocks)) < RATE
    np.testing.assert_allclose(np.concatenate(blocks), speech, atol=1e-4)


def test_a_pipe_is_read(encode, speech):
    data = encode("talk.flac").read_bytes()
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_bytes, args=(data,)).start()
    np.testing.assert_allclose(read(Path("pipe"))[0], speech, atol=1e-4)


def test_what_is_missing_empty_damaged_or_mute_is_told_apart(encode):
    Path("text.mp4").write_text("not a video")
    Path("empty.flac").touch()
    encode("mute.avi", inputs="-f lavfi -i color=d=0.1")
    causes = {"gone.wav": "Cannot read", "text.mp4": "is damaged", "mute.avi": "no sound track"}
    for name, cause in (causes | {"empty.flac": "is empty"}).items():
        with pytest.raises(DictationError, match=cause):
            read(Path(name))
        assert duration_s(Path(name)) < 1


@pytest.mark.parametrize(
    ("suffix", "first", "second"),
    [
        (".mp3", "", ""),
        (".mp3", "-write_id3v1 1 -metadata title=a", "-ar 44100 -ac 2 -af volume=1.41"),
        (".mp3", "-id3v2_version 0 -ar 48000", "-id3v2_version 0 -ar 48000 -q:a 4"),
        (".mp3", "-write_xing 0 -id3v2_version 0 -ar 8000", "-write_xing 0 -id3v2_version 0"),
        (".ogg", "", "-ar 44100"),
        (".opus", "", ""),
        (".flac", "", "-ar 22050"),
        (".wav", "", "-ar 8000"),
        (".wav", "-rf64 always", "-rf64 always -ar 8000"),
        (".w64", "", "-ar 8000"),
        (".caf", "", "-ar 8000"),
        (".aiff", "", "-ar 8000"),
        (".wma", "-af adelay=150", "-ar 44100"),  # its encoder drops the first 0.1 s
        (".wma", "-af adelay=150", ""),
        (".m4a", "", "-ar 44100"),
        (".m4a", "-movflags faststart", "-movflags faststart"),
    ],
)
def test_joined_files_are_read_to_the_end(encode, speech, suffix, first, second, capfd):
    joined = Path(f"joined{suffix}")
    joined.write_bytes(b"".join(encode(joined, each).read_bytes() for each in (first, second)))
    audio, notices = read(joined)
    assert starts_s(audio, speech) == pytest.approx([0, 4], abs=0.3)
    assert duration_s(joined) == pytest.approx(8, abs=0.4)
    assert (notices, capfd.readouterr().err) == ([], "")


@pytest.mark.parametrize("rate", [44_100, 22_050])
def test_an_mp3_of_varying_bit_rate_needs_no_header(encode, speech, rate):
    # It starts at its highest bit rate, so a length guessed from that is too short.
    inputs = "-f lavfi -i anoisesrc=d=1:r=16000:seed=1 -i speech.wav"
    options = f"-filter_complex concat=v=0:a=1,apad=pad_dur=5 -ar {rate} -q:a 0 -write_xing 0"
    audio, notices = read(encode("talk.mp3", options, inputs))
    assert len(audio) / RATE == pytest.approx(10, abs=0.1)
    assert (starts_s(audio, speech), notices) == (pytest.approx([1], abs=0.1), [])


@pytest.mark.parametrize("stated", [0, 1, 6001])
@pytest.mark.parametrize(
    ("kind", "subtype", "endian"),
    [(kind, "PCM_16", "FILE") for kind in ("WAV", "W64", "RF64", "CAF", "AIFF", "AU")]
    + [("WAV", "PCM_16", "BIG"), ("AIFF", "PCM_24", "FILE"), ("CAF", "FLOAT", "FILE")],
)
def test_a_stale_length_is_read_past(tmp_path, speech, kind, subtype, endian, stated):
    """As a recorder leaves it that last wrote its header after `stated` samples."""

    def written(samples):
        soundfile.write(tmp_path / "talk", samples, RATE, subtype, endian, kind)
        return (tmp_path / "talk").read_bytes()

    header = len(written(speech[:0]))
    (tmp_path / "stale").write_bytes(written(speech[:stated])[:header] + written(speech)[header:])
    audio, notices = read(tmp_path / "stale")
    np.testing.assert_allclose(audio, speech, atol=1e-4)
    assert notices == []


@pytest.mark.parametrize("tag", [b"", b"ID3\3\0\0\0\0\0\4\0\0\0\0"])
@pytest.mark.parametrize("stated", [0, 1, 4096, 63_999])
def test_a_stale_length_in_flac_is_read_past(encode, speech, stated, tag):
    path = encode("talk.flac")
    data = path.read_bytes()
    path.write_bytes(tag + data[:22] + stated.to_bytes(4) + data[26:])
    audio, notices = read(path)
    np.testing.assert_allclose(audio, speech, atol=1e-4)
    assert notices == []


def test_sound_that_looks_like_a_chunk_is_still_sound(encode, speech):
    data = bytearray(encode("talk.aiff").read_bytes())
    size = data.index(b"SSND") + 4
    data[size : size + 4] = (1000).to_bytes(4)
    data[size + 1004 : size + 1012] = b"!x!x" + (64).to_bytes(4)
    Path("talk.aiff").write_bytes(data)
    assert len(read(Path("talk.aiff"))[0]) == len(speech)


@pytest.mark.parametrize("kind", ["wav", "w64", "caf", "aiff", "au", "flac"])
def test_a_file_that_was_written_to_a_pipe_is_whole(encode, speech, kind):
    command = ["ffmpeg", "-v", "error", "-i", "speech.wav", "-f", kind, "-"]
    Path("piped").write_bytes(subprocess.run(command, capture_output=True, check=True).stdout)
    audio, notices = read(Path("piped"))
    assert (len(audio), notices) == (len(speech), [])


@pytest.mark.parametrize("tag", [b"LIST\x88\x13\0\0", b"ID3\3\0\0\0\0\x27\x08"])
def test_a_tag_after_the_sound_is_not_sound(encode, speech, tag):
    path = encode("talk.wav")
    path.write_bytes(path.read_bytes() + tag + b"x" * 5000)
    assert len(read(path)[0]) == len(speech)


@pytest.mark.parametrize("suffix", [".flac", ".mp3", ".ogg", ".mka", ".m4a"])
def test_damage_is_told_and_costs_only_what_it_hit(encode, speech, suffix):
    path = encode(f"talk{suffix}", inputs="-stream_loop 4 -i speech.wav")
    data = bytearray(path.read_bytes())
    middle, size = len(data) * 45 // 100, len(data) // 12
    data[middle : middle + size] = bytes(size)
    path.write_bytes(data)
    audio, (notice,) = read(path)
    assert f"Only part of talk{suffix} could be read" in notice
    assert starts_s(audio[-5 * RATE :], speech) == pytest.approx([1], abs=0.2)


@pytest.mark.parametrize(
    "suffix",
    ["wav", "rf64.wav", "w64", "caf", "aiff", "au", "flac", "mp3", "ogg", "opus", "oga", "webm"],
)
def test_a_file_that_is_cut_off_gives_what_it_has_and_says_so(encode, speech, suffix):
    options = "-rf64 always" if "rf64" in suffix else ""
    path = encode(f"talk.{suffix}", options, "-stream_loop 1 -i speech.wav")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    audio, (notice,) = read(path)
    assert "speech may be missing" in notice
    assert starts_s(audio, speech)[0] == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
def test_times_are_those_of_the_video(encode, speech, suffix):
    inputs = "-f lavfi -i color=d=17:s=32x32:r=5 -itsoffset 3 -stream_loop 1 -i speech.wav"
    options = r"-af asetnsamples=1000,asetpts=PTS+gte(N\,64000)*5/TB -c:a aac"
    audio, notices = read(encode(f"talk{suffix}", options, inputs))
    halves = [starts_s(audio, half) for half in (speech[: 2 * RATE], speech[2 * RATE :])]
    assert halves[0][0] == pytest.approx(3, abs=0.1)
    assert (halves[1][-1], notices) == (pytest.approx(14, abs=0.1), [])


def test_the_default_track_is_read_and_the_others_are_named(encode, speech):
    options = "-map 0 -map 1 -disposition:0 0 -disposition:1 default -metadata:s:0 language=deu"
    path = encode("talk.mkv", options, "-f lavfi -i sine=d=1 -i speech.wav")
    audio, (notice,) = read(path)
    assert starts_s(audio, speech) == pytest.approx([0], abs=0.1)
    assert "track 2 is used. For track 1 (deu)" in notice
    audio, notices = read(path, 1)
    assert (len(audio) / RATE, notices) == (pytest.approx(1, abs=0.1), [])
    for file, track, message in [(path, 3, "has 2 sound"), (Path("speech.wav"), 2, "only one")]:
        with pytest.raises(DictationError, match=message):
            read(file, track)


@pytest.mark.parametrize("name", ["talk.flac", "talk.mka"])
@pytest.mark.parametrize(("right", "mixed"), [(-1, 1), (-0.6, 0.8), (0, 0.5), (1, 1)])
def test_channels_never_cancel(encode, speech, name, right, mixed):
    audio, _ = read(encode(name, f"-af pan=stereo|c0=c0|c1={right}*c0 -c flac"))
    np.testing.assert_allclose(audio, mixed * speech, atol=1e-3)


@pytest.mark.parametrize("wild", [1e30, -3e38, 5000, np.inf, np.nan])
def test_one_wild_sample_costs_only_itself(tmp_path, speech, wild):
    soundfile.write(tmp_path / "talk.wav", np.insert(speech, 9000, wild), RATE, "FLOAT")
    np.testing.assert_array_equal(read(tmp_path / "talk.wav")[0], np.insert(speech, 9000, 0))


def test_levelling_turns_up_quiet_speech_and_nothing_else(speech):
    def gain(audio):
        return np.concatenate(list(levelled(np.array_split(audio, 7)))).std() / audio.std()

    loud = speech / np.abs(speech).max()
    assert gain(loud) == 1
    assert gain(np.random.default_rng(0).normal(0, 0.005, 5 * RATE).astype(np.float32)) == 1
    assert 15 < gain(loud / 100) < 100
    assert gain(loud * 32_768) < 1 / 16_000


def test_speech_that_is_turned_down_by_40_db_is_heard(transcriber, two_cities):
    talk = two_cities[: 12 * RATE]
    quiet = np.round(talk / 100 * 32_768).astype(np.int16)
    words = [transcriber.transcribe(each).text.lower().count(" ") for each in (talk, quiet)]
    assert words[1] == words[0] > 15
