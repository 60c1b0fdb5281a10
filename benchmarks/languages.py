"""Other languages, detected and set, and spontaneous speech, beside faster-whisper."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from benchmarks import tables
from benchmarks.contestants import FASTER_WHISPER, faster_whisper_model, load, options_for
from benchmarks.corpus import Clip, clips, mixed_error_rate
from dictation.engines.protocols import Engine
from dictation.letters import script_of, scripts_in
from dictation.pipeline.language import AUTO
from dictation.pipeline.recording import transcribe_blocks


class Result(NamedTuple):
    language: str | None
    text: str


def _peer(clip: Clip, language: str) -> Result:
    segments, info = faster_whisper_model().transcribe(
        clip.audio,
        language=None if language == AUTO else language,
        beam_size=1,
        temperature=0,
        without_timestamps=True,
    )
    return Result(info.language, " ".join(segment.text for segment in segments))


def _ours(engine: Engine, clip: Clip, language: str) -> Result:
    options = options_for(engine, language)
    transcript = transcribe_blocks([clip.audio], options, "silero")
    return Result(transcript.language, transcript.text)


def _error_rate(heard: list[Clip], results: list[Result]) -> str:
    scored = [(clip, each.text) for clip, each in zip(heard, results, strict=True) if clip.text]
    return f"{mixed_error_rate(*zip(*scored, strict=True)):.2f}"


def _print_row(name: str, hear: Callable[[Clip, str], Result], foreign: list[Clip]) -> None:
    spontaneous = clips("spontaneous")
    detected = [hear(clip, AUTO) for clip in foreign]
    right = sum(each.language == c.language for c, each in zip(foreign, detected, strict=True))
    told, english = ([hear(c, c.language) for c in part] for part in (foreign, spontaneous))
    strays = sum(
        bool(scripts_in(each.text) & {"CYRILLIC", "GREEK"} - {script_of(clip.language)})
        for clip, each in zip(foreign + spontaneous, told + english, strict=True)
    )
    rates = map(_error_rate, (foreign, foreign, spontaneous), (detected, told, english))
    tables.row(name, f"{right} of {len(foreign)}", *rates, strays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["parakeet-v3", "whisper-base"])
    parser.add_argument("--no-peer", action="store_true")
    arguments = parser.parse_args()
    engines = {model: load(model) for model in arguments.models}
    known = set.intersection(*(set(each.capabilities.languages) for each in engines.values()))
    foreign = [clip for clip in clips("multilingual") if clip.language in known]
    tables.heading(
        "The languages that all these models know; Chinese and Japanese are scored by character",
        *("", "Detected", "Errors %, detected", "Set", "Spontaneous", "Set, in another script"),
    )
    for model, engine in engines.items():
        _print_row(model, partial(_ours, engine), foreign)
    if not arguments.no_peer:
        _print_row(FASTER_WHISPER, _peer, foreign)


if __name__ == "__main__":
    main()
