"""`dictation transcribe`."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from dictation.app.batch import is_folder, output_paths, recordings_in, save
from dictation.audio.files import File, check_readable, duration_s
from dictation.cli.options import Command, Recognition, recognition_options
from dictation.cli.output import OutputError, echo, one_line, print_error, print_warning, printable
from dictation.errors import DictationError, reason
from dictation.pipeline.recording import FileTranscriber
from dictation.speakers.diarizer import Speakers
from dictation.text.formats import SUFFIXES, formatted

_BAR = "{desc} {percentage:3.0f}%|{bar}| {remaining} left"
_STANDARD_INPUT = "-"
_ONE_LINE_EACH = ("text", "json")


def _speakers(asked: str) -> Speakers:
    try:
        return Speakers.of(asked)
    except DictationError as error:
        raise click.BadParameter(str(error)) from error


def recording_options(command: Command) -> Command:
    """The options for recordings, which `serve` takes too."""
    track = click.option(
        "--track",
        metavar="N",
        type=click.IntRange(min=1),
        help="The sound track, counted from 1. By default, the one that a player would play.",
    )
    speakers = click.option(
        "--speakers",
        metavar="auto|N",
        type=_speakers,
        help="Say who speaks: find out how many there are, or give their number.",
    )
    return track(speakers(recognition_options(command)))


@click.command()
@click.argument("names", metavar="FILE|FOLDER|-...", nargs=-1, required=True)
@click.option(
    "--format",
    "kind",
    type=click.Choice(list(SUFFIXES)),
    default="text",
    show_default=True,
    help="text and json give a line for each file, in order; srt and vtt are subtitles; "
    "the others are paragraphs with their times.",
)
@click.option("--output-dir", metavar="DIR", type=Path, help="Write a file there for each input.")
@click.option("--overwrite", is_flag=True, help="Replace files that are there already.")
@recording_options
def transcribe(
    names: tuple[str, ...],
    kind: str,
    output_dir: Path | None,
    overwrite: bool,
    track: int | None,
    speakers: Speakers | None,
    **options: Any,
) -> None:
    """Turn audio or video files into text. A bad file is named and skipped.

    With - the file is read from standard input.
    """
    recognition = Recognition(**options)
    failures = _Failures()
    if names.count(_STANDARD_INPUT) > 1:
        raise click.UsageError("Standard input can be read only once.")
    inputs: list[tuple[str, Path]] = []
    for name in names:
        with failures.skipping():
            inputs += _inputs(name)
    jobs = []
    for (file, _), target in zip(inputs, _targets(inputs, kind, output_dir), strict=True):
        with failures.skipping():
            _check(file, track, None if overwrite else target)
            jobs.append((file, target))
    if jobs:
        loaded, fallback = recognition.load(for_files=True)
        transcriber = FileTranscriber(
            loaded, recognition.vad, recognition.finishing, track, fallback, speakers
        )
        for (file, target), advance in zip(jobs, _progress([f for f, _ in jobs]), strict=True):
            with failures.skipping():
                transcript = transcriber.transcribe(_source(file), _warn, advance)
                if target:
                    _make_folder(target.parent)
                    save(transcript, kind, file, target, overwrite=overwrite)
                else:
                    _print(formatted(transcript, kind, file), kind)
    if failures.count:
        raise SystemExit(1)


class _Failures:
    count = 0

    @contextmanager
    def skipping(self) -> Iterator[None]:
        """Tells of a file's failure, so that the next file can have its turn."""
        try:
            yield
        except OutputError:
            raise
        except DictationError as error:
            self.count += 1
            with tqdm.external_write_mode():
                print_error(error)


def _inputs(name: str) -> list[tuple[str, Path]]:
    """Each file, with the path that its output is named after."""
    if name == _STANDARD_INPUT:
        return [(name, Path("stdin"))]
    if is_folder(path := Path(name)):
        return [(str(file), file.relative_to(path)) for file in recordings_in(path)]
    return [(name, Path(path.name))]


def _source(file: str) -> File:
    if file != _STANDARD_INPUT:
        return Path(file)
    if sys.stdin is None or sys.stdin.isatty():
        raise DictationError("Nothing is piped to standard input.", "Pipe in a file, or name one.")
    return sys.stdin.buffer


def _targets(
    inputs: Sequence[tuple[str, Path]], kind: str, folder: Path | None
) -> Sequence[Path | None]:
    """Where each input's result goes. None means standard output."""
    if folder is None:
        if kind == "docx":
            raise click.UsageError("A Word document needs --output-dir.")
        if kind not in _ONE_LINE_EACH and len(inputs) > 1:
            raise click.UsageError(f"Several files as {kind} need --output-dir.")
        return [None] * len(inputs)
    _make_folder(folder)
    files, names = [Path(file) for file, _ in inputs], [name for _, name in inputs]
    return output_paths(files, folder, SUFFIXES[kind], names)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DictationError(
            f"Cannot make the folder {folder} ({reason(error)}).", "Choose another --output-dir."
        ) from error


def _check(file: str, track: int | None, new_target: Path | None) -> None:
    if isinstance(source := _source(file), Path):
        check_readable(source, track)
    if new_target and os.path.lexists(new_target):
        raise DictationError(
            f"{new_target} exists already, so {file} is skipped.",
            "If it is this recording's, --overwrite replaces it. If not, use another --output-dir.",
        )


def _progress(files: Sequence[str]) -> Iterator[Callable[[float], object]]:
    """For each file in turn, what moves the bar on by some seconds. Only a terminal shows it."""
    lengths = [duration_s(_source(file)) for file in files]
    end = 0.0

    def advance(seconds: float) -> None:
        bar.update(min(seconds, end - bar.n))

    with tqdm(total=sum(lengths), bar_format=_BAR, leave=False, disable=None, smoothing=0) as bar:
        for number, (file, length) in enumerate(zip(files, lengths, strict=True), 1):
            count = f"{number}/{len(files)} " if len(files) > 1 else ""
            bar.set_description_str(count + printable(one_line(Path(file).name[:30])))
            end += length
            yield advance
            advance(length)


def _warn(notice: str) -> None:
    with tqdm.external_write_mode():
        print_warning(notice)


def _print(text: str, kind: str) -> None:
    with tqdm.external_write_mode():
        echo(one_line(text) + "\n" if kind == "text" else text, nl=False)
