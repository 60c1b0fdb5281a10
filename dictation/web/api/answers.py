"""A result in the formats and events of OpenAI's specification."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import count, product
from statistics import fmean
from string import ascii_uppercase
from typing import Any

from dictation.text.formats import formatted
from dictation.text.spacing import gap
from dictation.web.api.job import Heard, Result
from dictation.web.api.languages import NAMES
from dictation.web.api.query import DIARIZED, VERBOSE, Query

Json = dict[str, Any]

_SEEKS_PER_S = 100


def answer(query: Query, result: Result) -> Json | str:
    if not query.format.endswith("json"):
        return formatted(result.transcript, query.format, "")
    duration = round(result.duration_s, 3)
    body = _summary(query, result) | {"usage": {"type": "duration", "seconds": duration}}
    if query.format == DIARIZED:
        segments = list(_diarized_segments(query, result))
        return body | {"task": "transcribe", "duration": duration, "segments": segments}
    if query.format == VERBOSE:
        return body | {"duration": duration} | _details(query, result)
    return body


def delta(query: Query, heard: Heard, before: str) -> Json:
    """`before` is the last delta's text."""
    text = heard.segment.text
    event = {"type": "transcript.text.delta", "delta": gap(before, text) + text}
    return event | _logprobs(query, [heard])


def last_events(query: Query, result: Result) -> Iterator[Json]:
    """Speakers are known only once everything has been heard."""
    if query.format == DIARIZED:
        yield from _diarized_segments(query, result)
    yield {"type": "transcript.text.done"} | _summary(query, result)


def _summary(query: Query, result: Result) -> Json:
    codes = dict.fromkeys(heard.segment.language for heard in result.heard)
    summary = {"text": result.transcript.text, "languages": [{"code": code} for code in codes]}
    warnings = {"warnings": result.warnings} if result.warnings else {}
    return summary | _logprobs(query, result.heard) | warnings


def _logprobs(query: Query, heard: Iterable[Heard]) -> Json:
    if not query.wants_logprobs:
        return {}
    tokens = (token for each in heard for token in each.tokens)
    return {
        "logprobs": [
            {"token": piece.decode(errors="replace"), "logprob": log_prob, "bytes": list(piece)}
            for _, piece, log_prob in tokens
        ]
    }


def _details(query: Query, result: Result) -> Json:
    code = "en" if result.is_translated else result.transcript.language or ""
    details: Json = {
        "task": "translate" if result.is_translated else "transcribe",
        "language": NAMES.get(code, code),
        "segments": list(_segments(result.heard)),
    }
    if "word" in query.granularities:
        words = (word for heard in result.heard for word in heard.segment.words)
        details["words"] = [{"word": w.text, "start": w.start, "end": w.end} for w in words]
    return details


def _segments(utterances: Iterable[Heard]) -> Iterator[Json]:
    before = ""
    for number, heard in enumerate(utterances):
        segment, data = heard.segment, heard.segment.text.encode()
        yield {
            "id": number,
            "seek": round(segment.start * _SEEKS_PER_S),
            "start": segment.start,
            "end": segment.end,
            "text": gap(before, segment.text) + segment.text,
            "tokens": [token.id for token in heard.tokens],
            "temperature": 0.0,  # we never sample
            "avg_logprob": fmean(token.log_prob for token in heard.tokens),
            "compression_ratio": len(data) / len(zlib.compress(data)),
            "no_speech_prob": heard.no_speech,
        }
        before = segment.text


def _diarized_segments(query: Query, result: Result) -> Iterator[Json]:
    labels = {name: name for name in query.speaker_samples}
    letters = ("".join(each) for size in count(1) for each in product(ascii_uppercase, repeat=size))
    free = (letter for letter in letters if letter not in query.speaker_samples)
    for number, segment in enumerate(result.transcript.segments):
        if segment.speaker not in labels:
            labels[segment.speaker] = next(free)
        yield {
            "type": "transcript.text.segment",
            "id": f"seg_{number}",
            "start": segment.start,
            "end": segment.end,
            "text": segment.text,
            "speaker": labels[segment.speaker],
        }
