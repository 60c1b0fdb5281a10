"""What quantising and thinning Whisper's window cost in accuracy."""

import argparse

from benchmarks import tables
from benchmarks.contestants import options_for
from benchmarks.corpus import clips, mixed_error_rate
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.pipeline.recording import transcribe_blocks

# Each is a model, a folder, and whether the reference has float weights besides the full window.
CHECKS = [
    ("whisper-base", "english", True),
    ("whisper-base", "english-extra", True),
    *(
        (model, folder, False)
        for model in ("whisper-tiny", "whisper-base", "whisper-small")
        for folder in ("multilingual", "spontaneous")
    ),
]


def error_rate(model: str, folder: str, **options: bool) -> float:
    engine = Library().load(model, Watcher(), accelerator="cpu", **options)
    scored = [clip for clip in clips(folder) if clip.text]
    texts = [
        transcribe_blocks([clip.audio], options_for(engine, clip.language), "silero").text
        for clip in scored
    ]
    return mixed_error_rate(scored, texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="only checks whose model or folder has this")
    only = parser.parse_args().only
    columns = ("Model", "Speech", "Reference", "Its errors %", "Default, errors %", "Points")
    tables.heading(__doc__, *columns)
    for model, folder, floats in CHECKS:
        if only in f"{model} {folder}":
            exact = error_rate(model, folder, float_weights=floats, full_window=True)
            quick = error_rate(model, folder)
            reference = "Float, full window" if floats else "Full window"
            figures = (f"{exact:.2f}", f"{quick:.2f}", f"{quick - exact:+.2f}")
            tables.row(model, folder, reference, *figures)


if __name__ == "__main__":
    main()
