"""A transcript as the contents of a file."""

import html
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import PurePath

from dictation.text.paragraphs import Paragraph, as_docx, as_markdown, as_text, paragraphs_of
from dictation.text.spacing import join
from dictation.text.subtitles import Cue, cues_of
from dictation.transcript import Segment, Transcript

SUFFIXES = {"text": ".txt", "json": ".json", "srt": ".srt", "vtt": ".vtt"}
SUFFIXES |= {"paragraphs": ".txt", "markdown": ".md", "docx": ".docx"}
VTT_HEADER = "WEBVTT\n\n"

_WORD_FIELDS = ("text", "start", "end", "confidence", "hotword", "estimated")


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
        segments = list(map(_record_of, transcript.segments))
        record = {"file": file, "language": transcript.language, "text": transcript.text}
        return json.dumps(record | {"segments": segments}, ensure_ascii=False) + "\n"
    if kind == "text":
        turns = groupby(transcript.segments, lambda segment: segment.label)
        lines = (f"{label and label + ': '}{join(s.text for s in said)}" for label, said in turns)
        return "\n".join(lines) + "\n"
    if kind == "vtt":
        words = (word for segment in transcript.segments for word in segment.words)
        note = (
            "NOTE Times within a sentence are estimates.\n\n"
            if any(w.estimated for w in words)
            else ""
        )
        return VTT_HEADER + note + vtt_cues(transcript.segments)
    cues = cues_of(_labelled_at_changes(transcript.segments))
    return "".join(
        f"{number}\n{_times(cue, ',')}\n{_srt_safe(cue.text)}\n\n"
        for number, cue in enumerate(cues, 1)
    )


def vtt_cues(segments: Iterable[Segment]) -> str:
    """Each cue names its speaker in a voice tag."""
    blocks = []
    for cue in cues_of(replace(each, source="") if each.speaker else each for each in segments):
        name = html.escape(" ".join(cue.speaker.split()), quote=False)
        text = html.escape(cue.text, quote=False)
        blocks.append(f"{_times(cue, '.')}\n{name and f'<v {name}>'}{text}\n\n")
    return "".join(blocks)


def _labelled_at_changes(segments: Iterable[Segment]) -> Iterator[Segment]:
    """SRT has no voice tags, so a new speaker's name stands in the text, as a source's does."""
    for speaker, turn in groupby(segments, lambda segment: segment.speaker):
        for number, segment in enumerate(turn):
            yield replace(segment, source="" if number else speaker) if speaker else segment


def _record_of(segment: Segment) -> dict[str, object]:
    words = [{name: getattr(word, name) for name in _WORD_FIELDS} for word in segment.words]
    return vars(segment) | {"words": words}


def _title(file: str) -> str:
    return PurePath(file).stem or "Transcript"


def _times(cue: Cue, point: str) -> str:
    return " --> ".join(_time(seconds, point) for seconds in (cue.start, cue.end))


def _time(seconds: float, point: str) -> str:
    whole, milliseconds = divmod(round(1000 * seconds), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"


def _srt_safe(text: str) -> str:
    """SRT has tags but no escapes, so what could open one gives way to a look-alike."""
    return re.sub(r"<(?=\S)", "‹", text).replace("-->", "→").replace("{\\", "{ ")
