"""`dictation transcribe`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from dictation.audio.files import check_readable, read_file
from dictation.cli.options import Recognition, recognition_options
from dictation.cli.output import print_error, print_json
from dictation.errors import DictationError
from dictation.pipeline.recording import transcribe_blocks


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="Either gives a line for each file, in order.",
)
@recognition_options
def transcribe(files: tuple[str, ...], output_format: str, **options: Any) -> None:
    """Turn audio or video files into text. A bad file is named and skipped."""
    recognition = Recognition(**options)
    readable = [file for file in files if _is_readable(file)]
    if not readable:
        raise SystemExit(1)
    recognizer = recognition.load()
    failed = len(readable) < len(files)
    for file in readable:
        try:
            transcript = transcribe_blocks(read_file(Path(file)), recognizer, recognition.vad)
        except DictationError as error:
            print_error(error)
            failed = True
            continue
        if output_format == "json":
            print_json({"file": file, "language": transcript.language} | asdict(transcript))
        else:
            click.echo(transcript.text)
    if failed:
        raise SystemExit(1)


def _is_readable(file: str) -> bool:
    try:
        check_readable(Path(file))
    except DictationError as error:
        print_error(error)
        return False
    return True
