"""Long recordings as files."""

import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import soundfile

from benchmarks import tables
from benchmarks.contestants import FASTER_WHISPER, REST_S, faster_whisper_base
from benchmarks.corpus import clips, word_error_rate
from benchmarks.parakeet_peers import (
    ONNX_ASR,
    SHERPA,
    in_utterances,
    onnx_asr_parakeet,
    sherpa_parakeet,
)
from dictation import Transcriber
from dictation.transcript import SAMPLE_RATE


def measure_throughput(arguments: Namespace) -> None:
    recordings = clips("long")
    # Without timestamps the peer loses whole sentences at the ends of its windows.
    peer = faster_whisper_base(timestamps=True)
    runs = {FASTER_WHISPER: lambda audio: peer(audio, ())}
    if "parakeet-v3" in arguments.models:
        runs[ONNX_ASR] = partial(in_utterances, onnx_asr_parakeet())
        runs[SHERPA] = partial(in_utterances, sherpa_parakeet())
    for model in arguments.models:
        ours = Transcriber(model, language="en")
        runs[model] = lambda audio, ours=ours: ours.transcribe(audio).text
    texts, spent = defaultdict(list), Counter[str]()
    for run in runs.values():
        run(recordings[0].audio[: 5 * SAMPLE_RATE])
    for recording in recordings:
        for name, run in runs.items():
            time.sleep(REST_S)
            started = time.perf_counter()
            texts[name].append(run(recording.audio))
            spent[name] += time.perf_counter() - started
    seconds = sum(recording.seconds for recording in recordings)
    columns = ("", "Seconds", "Times real speed", "Times faster-whisper", "Word errors %")
    tables.heading(f"{seconds:.0f} s of long recordings as files", *columns)
    for name, taken in spent.items():
        error_rate = word_error_rate((recording.text for recording in recordings), texts[name])
        ratios = (f"{seconds / taken:.1f}", f"{spent[FASTER_WHISPER] / taken:.2f}")
        tables.row(name, f"{taken:.1f}", *ratios, f"{error_rate:.1f}")


def measure_scaling(_arguments: Namespace) -> None:
    """`dictation transcribe`, on an empty file, a recording, and ten of it in a row."""
    audio = clips("long", "moby")[0].audio
    tables.heading("A file ten times longer, whisper-base", "Sound s", "Time s", "Peak MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "speech.wav")
        for repeats in (0, 1, 10):
            soundfile.write(path, np.tile(audio, repeats), SAMPLE_RATE)
            taken, peak = _time_and_peak("transcribe", "--language", "en", str(path))
            tables.row(f"{repeats * len(audio) / SAMPLE_RATE:.0f}", f"{taken:.1f}", f"{peak:.0f}")


def _time_and_peak(*arguments: str) -> tuple[float, float]:
    command = [sys.executable, "-m", "dictation", *arguments]
    started = time.perf_counter()
    peak_kb = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        # getrusage would count this process's own peak, which the child inherits.
        status = Path(f"/proc/{child.pid}/status")
        while child.poll() is None:
            with suppress(OSError, IndexError):
                peak_kb = int(status.read_text().split("VmHWM:")[1].split()[0])
            time.sleep(0.05)
    if child.returncode:
        raise SystemExit("dictation transcribe failed")
    return time.perf_counter() - started, peak_kb * 1024 / 1e6
