"""The peers and models that benchmarks and tests run."""

import os
import platform
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

# Imported before any peer: it turns off onnxruntime's telemetry.
from dictation.models.catalogue import find_entry
from dictation.runtime import default_threads
from dictation.transcript import Floats

CACHE = Path(__file__).resolve().parent.parent / ".cache"
MAKERS_MOONSHINE = "moonshine-tiny-ort"

os.environ.setdefault("DICTATION_MODELS", str(CACHE / "models"))


def makers_assets() -> Path:
    """Moonshine tiny-en in 8-bit `.ort` and two recordings. Later wheels lack the weights."""
    assets = CACHE / "moonshine_voice" / "assets"
    if not (assets / "two_cities.wav").exists():
        with tempfile.TemporaryDirectory() as folder:
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "-d", folder]
            subprocess.run([*pip, "moonshine-voice==0.0.59"], check=True)
            with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
                wheel.extractall(CACHE, sorted(n for n in wheel.namelist() if "/assets/" in n))
    return assets


def model_path(name: str) -> str:
    return str(makers_assets() / "tiny-en") if name == MAKERS_MOONSHINE else name


def faster_whisper_base() -> Callable[[Floats, Sequence[str]], str]:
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
    model = WhisperModel(str(folder), compute_type="int8", cpu_threads=default_threads())

    def transcribe(audio: Floats, hotwords: Sequence[str]) -> str:
        segments, _ = model.transcribe(
            audio,
            language="en",
            beam_size=1,
            temperature=0,
            without_timestamps=True,
            hotwords=", ".join(hotwords) or None,
        )
        return " ".join(segment.text for segment in segments)

    return transcribe


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.processor()}, {default_threads()} threads"
