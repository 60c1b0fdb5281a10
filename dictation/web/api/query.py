"""What a request asks for. Fields that change nothing here, or are unknown, are accepted."""

import binascii
import io
from base64 import b64decode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Self

from dictation.errors import DictationError
from dictation.hotwords.term import Hotword
from dictation.web.api.errors import ApiError, invalid
from dictation.web.api.languages import CODES

DIARIZED, VERBOSE = "diarized_json", "verbose_json"
FORMATS = ("json", "text", "srt", "vtt", VERBOSE, DIARIZED)
MOST_PROMPT_CHARACTERS = 100_000
_MOST_KNOWN_SPEAKERS = 4

Fields = Mapping[str, Sequence[str]]


@dataclass(frozen=True, kw_only=True)
class Query:
    file: IO[bytes]
    translate: bool
    model: str
    language: str
    """A code, or a shortlist with commas. Empty for the server's choice."""
    keywords: Sequence[str]
    prompt: str
    format: str
    stream: bool
    granularities: Sequence[str]
    wants_logprobs: bool
    speaker_samples: Mapping[str, IO[bytes]]
    """By the speaker's name."""

    @classmethod
    def of(cls, file: IO[bytes] | None, fields: Fields, *, translate: bool) -> Self:
        def last(name: str) -> str:
            return fields[name][-1] if name in fields else ""

        if file is None:
            message = "The form has no “file”. Send the sound under that name."
            raise ApiError(400, message, param="file", code="missing_required_parameter")
        _check_temperature(last("temperature") or "0")
        if len(last("prompt")) > MOST_PROMPT_CHARACTERS:
            raise invalid("prompt", f"The prompt is over {MOST_PROMPT_CHARACTERS:,} characters.")
        languages = fields.get("language") or fields.get("languages", ())
        return cls(
            file=file,
            translate=translate,
            model=last("model"),
            language=",".join(CODES.get(each.lower(), each[:100]) for each in languages),
            keywords=_keywords(fields.get("keywords", ())),
            prompt=last("prompt"),
            format=(_chosen(fields, "response_format", FORMATS) or ["json"])[-1],
            stream=bool({"true", "1"} & {*_chosen(fields, "stream", ("true", "false", "1", "0"))}),
            granularities=_chosen(fields, "timestamp_granularities", ("word", "segment")),
            wants_logprobs=bool(_chosen(fields, "include", ("logprobs",))),
            speaker_samples=_speaker_samples(fields),
        )


def _chosen(fields: Fields, name: str, choices: Sequence[str]) -> list[str]:
    values = [value.lower() for value in fields.get(name, ())]
    for value in values:
        if value not in choices:
            raise invalid(name, f"“{value:.100}” is no {name}. Use one of: {', '.join(choices)}.")
    return values


def _check_temperature(text: str) -> None:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return
    raise invalid("temperature", f"The temperature is “{text:.100}”. Use a number from 0 to 1.")


def _keywords(terms: Sequence[str]) -> list[str]:
    try:
        return [Hotword(term).term for term in terms]
    except DictationError as error:
        raise invalid("keywords", error) from error


def _speaker_samples(fields: Fields) -> dict[str, IO[bytes]]:
    param = "known_speaker_references"
    names, urls = fields.get("known_speaker_names", ()), fields.get(param, ())
    if not len(names) == len(set(names)) == len(urls) <= _MOST_KNOWN_SPEAKERS:
        message = f"Give up to {_MOST_KNOWN_SPEAKERS} different names, and one reference for each."
        raise invalid("known_speaker_names", message)
    samples: dict[str, IO[bytes]] = {}
    for name, url in zip(names, urls, strict=True):
        header, _, data = url.partition(",")
        try:
            if not (header.startswith("data:") and header.endswith(";base64")):
                raise binascii.Error
            samples[name] = sample = io.BytesIO(b64decode(data))
        except ValueError:
            message = f"The reference for “{name:.100}” must be a data URL in base64."
            raise invalid(param, message) from None
        sample.name = f"The reference for “{name:.100}”"
    return samples
