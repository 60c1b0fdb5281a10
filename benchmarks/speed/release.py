"""The wait after the key comes up, without the slower parts of `live`."""

import os
import tempfile
import threading
import time
from argparse import Namespace
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import numpy as np
import soundfile

from benchmarks import tables
from benchmarks.contestants import FASTER_WHISPER, REST_S, faster_whisper_base, options_for
from benchmarks.speed.live import FOLDER, RELEASE_AFTER_S, Tally, choose_sentences
from benchmarks.speed.playback import play
from dictation.audio.microphone import Microphone
from dictation.pipeline.options import Options
from dictation.pipeline.session import LONGEST_PAUSE_S
from dictation.pipeline.stream import live_events
from dictation.transcript import SAMPLE_RATE
from tests.rig.sound import SoundServer

_PRESSES = 7


def measure_release(arguments: Namespace) -> None:
    sentences = choose_sentences(FOLDER, 3, 10, arguments.sentences)
    ours = {model: options_for(model) for model in arguments.models}
    peer = faster_whisper_base()
    peer(sentences[0].until_release, ())
    tallies: dict[str, Tally] = defaultdict(Tally)
    for sentence in sentences:
        time.sleep(REST_S)
        started = time.perf_counter()
        text = peer(sentence.until_release, ())
        tallies[FASTER_WHISPER].add(sentence, text, time.perf_counter() - started)
        for model, plain in ours.items():
            options = plain.with_hotwords(sentence.hotwords)
            for after_s in (RELEASE_AFTER_S, 0):
                end_s = sentence.words[-1].end + after_s
                audio = sentence.clip.audio[: round(end_s * SAMPLE_RATE)]
                playback = play(audio, options)
                wait = playback.finals[-1][0] - len(audio) / SAMPLE_RATE
                name = f"{model}, {after_s:g} s after the last word"
                tallies[name].add(sentence, playback.text, wait)
    tables.heading(
        f"Key release to text, {len(sentences)} sentences",
        *("", "Median ms", "95% ms", "Word errors %", "Quicker: median", "95%"),
    )
    peer_s = np.percentile(tallies[FASTER_WHISPER].waits, (50, 95))
    for name, tally in tallies.items():
        ratios = (f"{each:.1f}×" for each in peer_s / np.percentile(tally.waits, (50, 95)))
        tables.row(name, *tables.milliseconds(tally.waits), tally.error_rate, *ratios)


def measure_microphone(arguments: Namespace) -> None:
    """The key comes up once the reading is done, so all of the wait is the microphone's."""
    (sentence,) = choose_sentences(FOLDER, 3, 10, 1)
    options = options_for(arguments.models[0])
    with tempfile.TemporaryDirectory() as folder, closing(SoundServer(Path(folder))) as sound:
        words = sentence.clip.audio[: round(sentence.words[3].end * SAMPLE_RATE)]
        soundfile.write(path := Path(folder, "words.wav"), np.pad(words, (0, 12_000)), SAMPLE_RATE)
        with patch.dict(os.environ, sound.environment):
            waits = [_wait_after(path, sound, options) for _ in range(_PRESSES)]
    tables.heading("What a PulseAudio microphone adds", "Median ms", "95% ms")
    tables.row(*tables.milliseconds(waits))


def _wait_after(path: Path, sound: SoundServer, options: Options) -> float:
    stop, released_at = threading.Event(), []

    def speak() -> None:
        sound.play(path).wait()
        released_at.append(time.perf_counter())
        stop.set()

    for event in live_events(Microphone(), lambda: options, "silero", LONGEST_PAUSE_S, stop):
        if event.type == "listening":
            threading.Thread(target=speak).start()
        elif event.type == "final":
            return time.perf_counter() - released_at[0]
    raise SystemExit("The microphone gave no text.")
