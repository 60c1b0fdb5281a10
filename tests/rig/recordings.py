"""Transcribed recordings with known times."""

from pathlib import Path

from dictation.text.recording import Recording
from dictation.text.spacing import join
from dictation.transcript import Segment, Transcript, Word


def recording_of(*said, file="talk.wav", pace=0.5, language="en"):
    """Each of `said` is a start and a text. Words follow at `pace`, and a leading ~ is doubt."""
    segments = []
    for start, text in said:
        words = tuple(
            Word(
                text=word.lstrip("~"),
                start=round(start + number * pace, 3),
                end=round(start + (number + 0.8) * pace, 3),
                confidence=0.3 if word.startswith("~") else 0.9,
                estimated=False,
            )
            for number, word in enumerate(text.split())
        )
        text = join(word.text for word in words)
        segments.append(
            Segment(text=text, start=start, end=words[-1].end, language=language, words=words)
        )
    return Recording.of(
        Transcript(text="", language=language, segments=tuple(segments)), Path(file)
    )
