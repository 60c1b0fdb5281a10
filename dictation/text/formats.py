"""A transcript as the contents of a file."""

import html
import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import PurePath

from dictation.text.paragraphs import Paragraph, as_docx, as_markdown, as_text, paragraphs_of
from dictation.text.spacing import join
from dictation.text.subtitles import Cue, cues_of
from dictation.transcript import Transcript

SUFFIXES = {"text": ".txt", "json": ".json", "srt": ".srt", "vtt": ".vtt"}
SUFFIXES |= {"paragraphs": ".txt", "markdown": ".md", "docx": ".docx"}
VTT_HEADER = "WEBVTT\n\n"


def file_contents(
    transcript: Transcript, kind: str, file: str, paragraphs: Sequence[Paragraph] = ()
) -> bytes:
    """`kind` is one of SUFFIXES, and `file` is what was transcribed.

    Unless `paragraphs` are given, they are worked out from the pauses.
    """
    if kind == "docx":
        return as_docx(paragraphs or paragraphs_of(transcript.segments), _title(file))
    return formatted(transcript, kind, file, paragraphs).encode(errors="backslashreplace")


def formatted(
    transcript: Transcript, kind: str, file: str, paragraphs: Sequence[Paragraph] = ()
) -> str:
    """`file_contents` as text, for every kind but docx."""
    if kind == "paragraphs":
        return as_text(paragraphs or paragraphs_of(transcript.segments))
    if kind == "markdown":
        return as_markdown(paragraphs or paragraphs_of(transcript.segments), _title(file))
    if kind == "json":
        fields = asdict(transcript, dict_factory=_without_alternatives)
        record = {"file": file, "language": transcript.language} | fields
        return json.dumps(record, ensure_ascii=False) + "\n"
    if kind == "text":
        turns = groupby(transcript.segments, lambda segment: segment.source)
        lines = (
            f"{source and source + ': '}{join(s.text for s in said)}" for source, said in turns
        )
        return "\n".join(lines) + "\n"
    cues = cues_of(transcript.segments)
    if kind == "vtt":
        words = (word for segment in transcript.segments for word in segment.words)
        note = (
            "NOTE Times within a sentence are estimates.\n\n"
            if any(w.estimated for w in words)
            else ""
        )
        return VTT_HEADER + note + vtt_cues(cues)
    return "".join(f"{number}\n{_block(cue, ',', _srt_safe)}" for number, cue in enumerate(cues, 1))


def vtt_cues(cues: Iterable[Cue]) -> str:
    return "".join(_block(cue, ".", lambda line: html.escape(line, quote=False)) for cue in cues)


def _title(file: str) -> str:
    return PurePath(file).stem or "Transcript"


def _block(cue: Cue, point: str, escape: Callable[[str], str]) -> str:
    times = " --> ".join(_time(seconds, point) for seconds in (cue.start, cue.end))
    return "\n".join([times, *map(escape, cue.lines)]) + "\n\n"


def _time(seconds: float, point: str) -> str:
    whole, milliseconds = divmod(round(1000 * seconds), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"


def _srt_safe(line: str) -> str:
    """SRT has tags but no escapes, so what could open one gives way to a look-alike."""
    return re.sub(r"<(?=\S)", "‹", line).replace("-->", "→").replace("{\\", "{ ")


def _without_alternatives(fields: list[tuple[str, object]]) -> dict[str, object]:
    """They serve the window, and are no part of the format."""
    return {name: value for name, value in fields if name != "alternatives"}
