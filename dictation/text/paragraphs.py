"""A transcript as paragraphs with their times, for people to read."""

import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from dictation.text.sentences import ends_sentence
from dictation.text.spacing import join
from dictation.transcript import Segment

_LONG_PAUSE_S = 2.0
# Past _LONG_S a paragraph ends with its sentence, and past _LONGEST_S it ends anyway.
_LONG_S, _LONGEST_S = 30.0, 90.0
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>&~|#$]")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Paragraph(NamedTuple):
    time: str
    text: str


def paragraphs_of(segments: Sequence[Segment]) -> list[Paragraph]:
    return list(map(paragraph_of, paragraph_groups(segments)))


def paragraph_groups(segments: Sequence[Segment]) -> list[list[Segment]]:
    groups: list[list[Segment]] = []
    for segment in segments:
        if not groups or _starts_paragraph(segment, groups[-1]):
            groups.append([])
        groups[-1].append(segment)
    return groups


def paragraph_of(segments: Sequence[Segment]) -> Paragraph:
    label, text = segments[0].label, join(each.text for each in segments)
    return Paragraph(clock_time(segments[0].start), (label and f"{label}: ") + text)


def clock_time(seconds: float) -> str:
    whole = int(seconds)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}"


def as_text(paragraphs: Sequence[Paragraph]) -> str:
    return "\n".join(f"[{time}] {text}\n" for time, text in paragraphs)


def as_markdown(paragraphs: Sequence[Paragraph], title: str) -> str:
    blocks = [f"**{time}** {_markdown(text)}\n" for time, text in paragraphs]
    return "\n".join([f"# {_markdown(title)}\n", *blocks])


def as_docx(paragraphs: Sequence[Paragraph], title: str) -> bytes:
    import docx  # late: it is large, and seldom needed

    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.add_heading(_NOT_IN_XML.sub("\ufffd", title), level=1)
    for time, text in paragraphs:
        paragraph = document.add_paragraph()
        paragraph.add_run(time).bold = True
        paragraph.add_run(" " + _NOT_IN_XML.sub("\ufffd", text))
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def _starts_paragraph(segment: Segment, so_far: Sequence[Segment]) -> bool:
    last, length_s = so_far[-1], so_far[-1].end - so_far[0].start
    if segment.label != last.label or length_s > _LONGEST_S:
        return True
    is_due = length_s > _LONG_S or segment.start - last.end >= _LONG_PAUSE_S
    return is_due and ends_sentence(last.text)


def _markdown(text: str) -> str:
    """On one line, so that nothing in it can open a list or a heading."""
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", " ".join(text.split()))
