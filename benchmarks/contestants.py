"""The peers and models that benchmarks and tests run."""

import os
import platform
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock

# Imported before any peer: it turns off onnxruntime's telemetry.
from dictation.engines.protocols import Engine
from dictation.models.catalogue import find_entry
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.pipeline.options import Options
from dictation.pipeline.scheduler import Scheduler
from dictation.runtime import default_threads
from dictation.transcript import Floats

CACHE = Path(__file__).resolve().parent.parent / ".cache"
MAKERS_MOONSHINE = "moonshine-tiny-ort"
FASTER_WHISPER = "faster-whisper base"
# A peer's threads spin for a moment after it returns.
REST_S = 0.05

os.environ.setdefault("DICTATION_MODELS", str(CACHE / "models"))


@cache
def makers_assets() -> Path:
    """Moonshine tiny-en in 8-bit `.ort` and two recordings. Later wheels lack the weights."""
    assets = CACHE / "moonshine_voice" / "assets"
    with FileLock(CACHE / "moonshine_voice.lock"), tempfile.TemporaryDirectory() as folder:
        if not (assets / "two_cities.wav").exists():
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "-d", folder]
            # Only its data is used, and not every system has a wheel.
            any_wheel = ["--only-binary=:all:", "--platform=manylinux_2_34_x86_64"]
            subprocess.run([*pip, *any_wheel, "moonshine-voice==0.0.59"], check=True)
            with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
                wheel.extractall(CACHE, sorted(n for n in wheel.namelist() if "/assets/" in n))
    return assets


def model_path(name: str) -> str:
    return str(makers_assets() / "tiny-en") if name == MAKERS_MOONSHINE else name


def load(name: str) -> Engine:
    return Library().load(model_path(name), Watcher())


def options_for(model: str | Engine, language: str | None = "en", **others: Any) -> Options:
    engine = load(model) if isinstance(model, str) else model
    return Options.of(Scheduler(engine), language, **others)


@cache
def faster_whisper_model() -> Any:
    """int8 and greedy, from the same weights and on as many threads as ours."""
    from ctranslate2.converters import TransformersConverter
    from faster_whisper import WhisperModel

    folder = CACHE / "faster-whisper-base"
    if not (folder / "tokenizer.json").exists():
        entry = find_entry("whisper-base")
        converter = TransformersConverter(
            entry.repository, revision=entry.revision, copy_files=["tokenizer.json"]
        )
        converter.convert(str(folder), force=True)
    return WhisperModel(str(folder), compute_type="int8", cpu_threads=default_threads())


def faster_whisper_base(*, timestamps: bool = False) -> Callable[[Floats, Sequence[str]], str]:
    model = faster_whisper_model()

    def transcribe(audio: Floats, hotwords: Sequence[str]) -> str:
        segments, _ = model.transcribe(
            audio,
            language="en",
            beam_size=1,
            temperature=0,
            without_timestamps=not timestamps,
            hotwords=", ".join(hotwords) or None,
        )
        return " ".join(segment.text for segment in segments)

    return transcribe


def whisper_cpp_base() -> Callable[[Floats, Sequence[str]], str]:
    """8-bit and greedy, from the same weights and on as many threads as ours."""
    from pywhispercpp.model import Model

    from benchmarks.ggml import write_ggml

    path = CACHE / "ggml-base-q8_0.bin"
    if not path.exists():
        Library().install("whisper-base", Watcher())
        write_ggml(Library().root / "whisper-base", path)
    model = Model(
        str(path),
        redirect_whispercpp_logs_to=None,
        n_threads=default_threads(),
        language="en",
        no_timestamps=True,
        temperature_inc=0,
        print_progress=False,
    )
    return lambda audio, _hotwords: " ".join(segment.text for segment in model.transcribe(audio))


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.processor()}, {default_threads()} threads"
