"""`dictation transcribe` as a maker of subtitles. ffprobe is the reader."""

import itertools
import json
import os
import subprocess
import sys
from contextlib import nullcontext

import numpy as np
import pytest
import soundfile
import soxr

from benchmarks.contestants import MAKERS_MOONSHINE
from benchmarks.corpus import clips, speech_folder
from dictation import DictationError

# Where three words of the recording start, by wav2vec2's forced alignment.
STARTS = {"best": 1.74, "times": 2.2, "it": 3.02}


def transcribe(*arguments, **environment):
    command = [sys.executable, "-m", "dictation", "transcribe", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def cue_starts(path):
    command = ["ffprobe", "-v", "error", "-show_packets", "-of", "json", path]
    packets = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["packets"]
    return [float(packet["pts_time"]) for packet in packets]


@pytest.mark.parametrize("kind", ["srt", "vtt"])
@pytest.mark.long
def test_cues_start_with_the_speech_after_long_silences(tmp_path, two_cities, kind):
    sentence = soxr.resample(two_cities[19_200:44_200], 16_000, 44_100)  # speaks from 0.06 s
    talk = np.zeros(44_100 * 200, np.float32)
    for at in (2, 33, 195):
        talk[44_100 * at :][: len(sentence)] = sentence
    soundfile.write(tmp_path / "talk.wav", talk, 44_100)
    result = transcribe(tmp_path / "talk.wav", "--format", kind, "--output-dir", tmp_path / "out")
    assert (result.returncode, result.stdout) == (0, "")
    assert cue_starts(tmp_path / "out" / f"talk.{kind}") == pytest.approx(
        [2.06, 33.06, 195.06], abs=0.3
    )


@pytest.mark.parametrize(
    ("name", "options"),
    [(name, {}) for name in ("whisper-base", "moonshine-tiny", "moonshine-base", MAKERS_MOONSHINE)]
    + [("moonshine-tiny", {"float_weights": True})],
)
def test_words_are_timed_by_the_model(load_transcriber, name, options, two_cities):
    transcriber = load_transcriber(name, language="en", **options)
    words = [w for s in transcriber.transcribe(two_cities[:80_000]).segments for w in s.words]
    assert not any(word.estimated for word in words)
    assert all(a.start <= a.end <= b.start for a, b in itertools.pairwise(words))
    starts = {words[i].text.lower().strip(",."): words[i].start for i in (3, 5, 6)}
    assert starts == pytest.approx(STARTS, abs=0.15 if name == "whisper-base" else 0.3)


def test_a_folder_is_a_queue_that_one_bad_file_does_not_stop(tmp_path, sentence):
    folder, out = tmp_path / "talks", tmp_path / "out"
    for name in ("a.MP3", "notes.txt", "._b.wav", ".trash/c.wav", "day 2/b.wav"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("not audio")
    sentence.replace(folder / "day 2" / "b.wav")
    out.mkdir()
    result = transcribe(out, folder, "--format=markdown", "--output-dir", out)
    empty, bad = result.stderr.splitlines()
    assert (result.returncode, "holds no audio" in empty, "a.MP3" in bad) == (1, True, True)
    (written,) = out.glob("day 2/*")
    assert written.read_text().startswith("# b\n\n**00:00:00** It was the best of times")


@pytest.mark.long
def test_other_tracks_are_told_of_and_can_be_chosen(tmp_path, sentence, beckett):
    video = tmp_path / "talk.mkv"
    tracks = ["-map", "0", "-map", "1", "-disposition:0", "0", "-disposition:1", "default"]
    subprocess.run(["ffmpeg", "-v", "0", "-i", beckett, "-i", sentence, *tracks, video], check=True)
    default, first = transcribe(video), transcribe(video, "--track", 1)
    assert "best of times" in default.stdout
    assert default.stderr.count("2 sound tracks") == 1
    assert ("Ever tried" in first.stdout, first.stderr) == (True, "")


@pytest.mark.speech
def test_a_files_language_is_detected_unless_one_is_chosen():
    spanish = speech_folder() / "formats" / "spanish-48k-mono.opus"
    result = transcribe(spanish, "--format=json", LC_ALL="en_US.UTF-8")
    assert (json.loads(result.stdout)["language"], result.stderr) == ("es", "")
    result = transcribe(spanish, "--format=json", "--language=en", "--model=whisper-base")
    assert json.loads(result.stdout)["language"] == "en"
    assert "seems to be in “es”" in result.stderr


@pytest.mark.speech
def test_every_format_gives_subtitles(tmp_path):
    files = [clip.path for clip in clips("formats")]
    result = transcribe(
        *files, "--model", "whisper-tiny", "--format", "srt", "--output-dir", tmp_path
    )
    assert result.returncode == 0
    assert [len(cue_starts(path)) > 0 for path in tmp_path.iterdir()] == [True] * len(files)


@pytest.mark.speech
def test_a_shortlist_limits_detection_and_speech_can_be_translated(load_transcriber):
    spanish = speech_folder() / "formats" / "spanish-48k-mono.opus"
    for shortlist, expected in (("de,es", "es"), ("ja, pt", "pt")):
        with pytest.warns(RuntimeWarning, match="“es”") if expected == "pt" else nullcontext():
            transcript = load_transcriber("whisper-base", language=shortlist).transcribe(spanish)
        assert transcript.language == expected
    english = load_transcriber("whisper-base", language="es", translate=True).transcribe(spanish)
    assert " the " in english.text
    with pytest.raises(DictationError, match="“xx”"):
        load_transcriber("whisper-base", language="de,xx")
