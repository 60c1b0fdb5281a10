"""`dictation transcribe`."""

import os
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from dictation.app.batch import output_paths, transcribe_file
from dictation.audio.files import check_readable, duration_s
from dictation.cli.options import Recognition, recognition_options
from dictation.cli.output import print_error
from dictation.errors import DictationError, reason
from dictation.storage.files import export
from dictation.text.formats import SUFFIXES, formatted

_BAR = "{desc} {percentage:3.0f}%|{bar}| {remaining} left"


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--format",
    "kind",
    type=click.Choice(list(SUFFIXES)),
    default="text",
    show_default=True,
    help="text and json give a line for each file, in order; srt and vtt are subtitles.",
)
@click.option("--output-dir", metavar="DIR", type=Path, help="Write a file there for each input.")
@click.option("--overwrite", is_flag=True, help="Replace files that are there already.")
@recognition_options
def transcribe(
    files: tuple[str, ...], kind: str, output_dir: Path | None, overwrite: bool, **options: Any
) -> None:
    """Turn audio or video files into text. A bad file is named and skipped."""
    recognition = Recognition(**options)
    targets: list[Path | None] = [None] * len(files)
    if output_dir:
        _make_folder(output_dir)
        targets = list(output_paths(list(map(Path, files)), output_dir, SUFFIXES[kind]))
    elif kind in ("srt", "vtt") and len(files) > 1:
        raise click.UsageError("Subtitles for several files need --output-dir.")
    jobs = [job for job in zip(files, targets, strict=True) if _is_ready(*job, overwrite)]
    if not jobs:
        raise SystemExit(1)
    recognizer = recognition.load(aligned=kind != "text")
    failed = len(jobs) < len(files)
    lengths = [duration_s(Path(file)) for file, _ in jobs]
    # It shows only on a terminal.
    with tqdm(total=sum(lengths), bar_format=_BAR, leave=False, disable=None, smoothing=0) as bar:
        for index, (file, target) in enumerate(jobs):
            bar.set_description_str(Path(file).name[:30])
            done = sum(lengths[: index + 1])
            try:
                transcript = transcribe_file(
                    Path(file),
                    recognizer,
                    recognition.vad,
                    lambda s, done=done: bar.update(min(s, done - bar.n)),  # type: ignore[misc]
                )
                bar.clear()
                if target:
                    export(target, formatted(transcript, kind, file), overwrite=overwrite)
                else:
                    click.echo(formatted(transcript, kind, file), nl=False)
            except DictationError as error:
                bar.clear()
                print_error(error)
                failed = True
            bar.update(done - bar.n)
    if failed:
        raise SystemExit(1)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DictationError(
            f"Cannot make the folder {folder} ({reason(error)}).", "Choose another --output-dir."
        ) from error


def _is_ready(file: str, target: Path | None, overwrite: bool) -> bool:
    try:
        check_readable(Path(file))
        if target and not overwrite and os.path.lexists(target):
            raise DictationError(
                f"{target} exists already, so {file} is skipped.", "Add --overwrite to replace it."
            )
    except DictationError as error:
        print_error(error)
        return False
    return True
