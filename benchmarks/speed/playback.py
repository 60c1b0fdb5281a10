"""Plays speech at real speed into our live pipeline, or the makers' Moonshine library."""

import threading
import time
from collections.abc import Generator
from dataclasses import dataclass

from benchmarks.contestants import makers_assets
from dictation import Event
from dictation.pipeline.options import Options
from dictation.pipeline.session import DEFAULT_PAUSE_S
from dictation.pipeline.stream import live_events
from dictation.transcript import SAMPLE_RATE, Floats

_BLOCK = 512


class Paced:
    """Like a microphone: each block comes once it has been spoken, with any that were not taken."""

    can_wait = False
    may_be_silent = False

    def __init__(self, audio: Floats) -> None:
        self._audio = audio
        self._started = 0.0

    def now(self) -> float:
        """In seconds of the recording."""
        return time.perf_counter() - self._started

    def blocks(self, stop: threading.Event) -> Generator[Floats, None, None]:
        self._started = time.perf_counter()
        start = 0
        while start < len(self._audio):
            due = round(self.now() * SAMPLE_RATE) // _BLOCK * _BLOCK
            end = min(len(self._audio), max(start + _BLOCK, due))
            time.sleep(max(0, end / SAMPLE_RATE - self.now()))
            yield self._audio[start:end]
            start = end


@dataclass(frozen=True)
class Playback:
    events: list[tuple[float, Event]]
    """Partials and finals, each with when it came."""

    @property
    def finals(self) -> list[tuple[float, Event]]:
        return [(at, event) for at, event in self.events if event.type == "final"]

    @property
    def text(self) -> str:
        return " ".join(event.text for _, event in self.finals)


def play(audio: Floats, options: Options, pause_s: float = DEFAULT_PAUSE_S) -> Playback:
    source = Paced(audio)
    events = live_events(source, lambda: options, "silero", pause_s)
    return Playback([(source.now(), e) for e in events if e.type in ("partial", "final")])


class MoonshineVoice:
    """In its streaming mode, with its defaults."""

    def __init__(self) -> None:
        from moonshine_voice import ModelArch, Transcriber

        self._transcriber = Transcriber(str(makers_assets() / "tiny-en"), ModelArch.TINY)

    def play(self, audio: Floats) -> tuple[str, float]:
        """The text, and how long after the end of `audio` it came."""
        source = Paced(audio)
        with self._transcriber.create_stream() as stream:
            stream.start()
            for block in source.blocks(threading.Event()):
                stream.add_audio(block.tolist(), SAMPLE_RATE)
            text = " ".join(line.text for line in stream.stop().lines)
            return text, source.now() - len(audio) / SAMPLE_RATE
