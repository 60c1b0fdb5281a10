"""How soon a room full of readers gets each caption, and what they cost the recogniser."""

import argparse
import asyncio
import multiprocessing
import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from benchmarks import tables
from benchmarks.contestants import load
from benchmarks.corpus import clips
from benchmarks.speed.playback import Paced
from dictation.app.captions.steadying import Steadier
from dictation.pipeline.options import Options
from dictation.pipeline.scheduler import Scheduler
from dictation.pipeline.session import DEFAULT_PAUSE_S
from dictation.pipeline.stream import live_events
from dictation.transcript import SAMPLE_RATE, Floats
from dictation.web.networks import THIS_COMPUTER
from dictation.web.room import Room
from dictation.web.talk import Talk

_MOST_RECONNECTIONS = 120
_PATIENCE_S = 60


class TimedScheduler(Scheduler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.runs_s: list[float] = []

    def run(self, *arguments: Any, **options: Any) -> Any:
        began = time.monotonic()
        result = super().run(*arguments, **options)
        self.runs_s.append(time.monotonic() - began)
        return result


@dataclass
class Session:
    """One room, with the time at which each revision of its captions would reach the strip."""

    room: Room
    talk: Talk = field(default_factory=Talk)
    shown_at: list[float] = field(default_factory=list)
    runs_s: list[float] = field(default_factory=list)
    serving_s: float = 0.0

    def play(self, audio: Floats, options: Options, model: TimedScheduler) -> None:
        steadier, before_s = Steadier(), self._server_cpu_s()
        for event in live_events(Paced(audio), lambda: options, "silero", DEFAULT_PAUSE_S):
            if event.type == "listening":
                model.runs_s = []
            elif event.type != "warning":
                if self.talk.add(steady := steadier.steady(event)):
                    self.shown_at.append(time.monotonic())
                self.room.show(steady)
        self.runs_s += model.runs_s
        self.serving_s += self._server_cpu_s() - before_s

    def _server_cpu_s(self) -> float:
        async def ask() -> float:
            return time.thread_time()

        return asyncio.run_coroutine_threadsafe(ask(), self.room._server.loop).result()


def read_along(address: str, count: int, results: Connection) -> None:
    """In a process of its own. One more reader takes nothing that it is sent."""
    place, arrivals = urlsplit(address), defaultdict(list)

    async def connect(seen: int) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        reader, writer = await asyncio.open_connection("127.0.0.1", place.port)
        writer.write(f"GET {place.path}/captions?after={seen} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
        return reader, writer

    async def follow(own: list[tuple[int, float]]) -> None:
        for _ in range(_MOST_RECONNECTIONS):
            reader, writer = await connect(own[-1][0] if own else 0)
            with closing(writer):
                while data := await reader.read(65_536):
                    if (at := data.rfind(b"\nid: ")) >= 0:
                        own.append((int(data[at + 5 :].partition(b"\n")[0]), time.monotonic()))
                    if b'"hasEnded": true' in data:
                        return

    async def everyone() -> None:
        _, stalled = await connect(0)
        stalled.transport.pause_reading()  # type: ignore[attr-defined]
        await asyncio.gather(*(follow(arrivals[number]) for number in range(count)))

    asyncio.run(everyone())
    results.send(list(arrivals.values()))


def delays_s(shown_at: list[float], arrivals: list[tuple[int, float]]) -> list[float]:
    """A revision counts as there when it, or a later one, has come."""
    return [
        arrivals[bisect_left(arrivals, (revision, 0))][1] - at
        for revision, at in enumerate(shown_at, 1)
    ]


def wait_for(condition: Callable[[], bool]) -> None:
    for _ in range(10 * _PATIENCE_S):
        if condition():
            return
        time.sleep(0.1)
    raise SystemExit("The readers did not connect.")


def measure(name: str, sounds: list[Floats], readers: int) -> None:
    model = TimedScheduler(load(name))
    options = replace(Options.of(model, "en"), wants_times=True)
    results, theirs = multiprocessing.Pipe()
    with closing(Room(THIS_COMPUTER, 0)) as one, closing(Room(THIS_COMPUTER, 0)) as other:
        empty, full = Session(one), Session(other)
        start = multiprocessing.get_context("spawn").Process
        start(target=read_along, args=(other.address, readers, theirs), daemon=True).start()
        wait_for(lambda: other.readers > readers)
        for number, audio in enumerate(sounds):
            for session in (empty, full) if number % 2 else (full, empty):
                session.play(audio, options, model)
    if not results.poll(_PATIENCE_S):
        raise SystemExit("The readers did not finish.")
    delays = [each for arrivals in results.recv() for each in delays_s(full.shown_at, arrivals)]
    tables.row(
        *(name, len(full.shown_at), *tables.milliseconds(delays), f"{1000 * max(delays):.0f}"),
        f"{np.mean(full.runs_s) / np.mean(empty.runs_s):.3f}",
        f"{full.serving_s * SAMPLE_RATE / sum(map(len, sounds)):.1%}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["whisper-base", "parakeet-v3"])
    parser.add_argument("--readers", type=int, default=300)
    parser.add_argument("--sentences", type=int, default=16)
    arguments = parser.parse_args()
    chosen = [clip for clip in clips("english-extra") if 3 <= clip.seconds <= 10]
    sounds = [np.pad(clip.audio, (0, SAMPLE_RATE)) for clip in chosen[: arguments.sentences]]
    tables.heading(
        f"From the strip to {arguments.readers} readers on loopback, beside one that has stalled",
        *("Model", "Changes", "Median ms", "95% ms", "Slowest ms"),
        *("A reading's time, against no readers", "The server's share of a core"),
    )
    for name in arguments.models:
        measure(name, sounds, arguments.readers)


if __name__ == "__main__":
    main()
