"""Inputs for live recognition other than a microphone, and the protocol that all share."""

import io
import queue
import threading
import time
from collections.abc import Generator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Protocol

import numpy as np

from dictation.audio.files import OnNotice, read_file
from dictation.audio.files.pipes import read_pipe
from dictation.errors import DictationError, reason
from dictation.transcript import SAMPLE_RATE, Floats

_BLOCK = 512
_POLL_S = 0.05


@dataclass(frozen=True)
class Outage:
    """No sound comes from now until the next block."""

    message: str


Blocks = Generator[Floats | Outage, None, None]


class Source(Protocol):
    can_wait: bool
    """Whether reading may be held up. If not, each block must have all that has come so far."""
    may_be_silent: bool
    """Whether perfect silence is normal, and no sign of a muted microphone."""

    def blocks(self, stop: threading.Event) -> Blocks:
        """16 kHz mono until the input ends or `stop` is set.

        The first block, which may be empty, says that the input is open.
        """


class PlayedFile:
    """A file at the speed at which it was spoken."""

    can_wait = True
    may_be_silent = False

    def __init__(self, path: Path, on_notice: OnNotice = lambda _: None) -> None:
        self._path = path
        self._on_notice = on_notice

    def blocks(self, stop: threading.Event) -> Blocks:
        if self._path.is_fifo():  # it may never end
            yield from Pipe(self._path, self._on_notice).blocks(stop)
            return
        decoded = read_file(self._path, on_notice=self._on_notice)
        first = list(islice(decoded, 1))  # a bad file fails before it is said to be open
        yield np.zeros(0, np.float32)
        started = time.monotonic()
        played = 0
        for samples in chain(first, decoded):
            for offset in range(0, len(samples), _BLOCK):
                block = samples[offset : offset + _BLOCK]
                played += len(block)
                if stop.wait(started + played / SAMPLE_RATE - time.monotonic()):
                    return
                yield block


class Pipe:
    """Sound in any format, or bare samples, from a file descriptor or a named pipe."""

    can_wait = True
    may_be_silent = False

    def __init__(self, pipe: int | Path, on_notice: OnNotice = lambda _: None) -> None:
        self._pipe = pipe
        self._name = str(pipe) if isinstance(pipe, Path) else "<stdin>"
        self._on_notice = on_notice

    def blocks(self, stop: threading.Event) -> Blocks:
        # A read cannot be interrupted, so it gets a thread that can be left behind.
        decoded: queue.Queue[Floats | Exception | None] = queue.Queue(maxsize=4)
        threading.Thread(target=self._read, args=(decoded,), name="pipe", daemon=True).start()
        yield np.zeros(0, np.float32)
        while not stop.is_set():
            try:
                block = decoded.get(timeout=_POLL_S)
            except queue.Empty:
                continue
            if isinstance(block, OSError):
                raise DictationError(
                    f"Cannot read {self._name} ({reason(block)}).",
                    "Pipe in sound, or name a file with --input.",
                )
            if isinstance(block, Exception):
                raise block
            if block is None:
                return
            yield block

    def _read(self, decoded: queue.Queue[Floats | Exception | None]) -> None:
        try:
            with io.FileIO(self._pipe, closefd=isinstance(self._pipe, Path)) as pipe:
                for block in read_pipe(pipe.read, self._name, self._on_notice):
                    decoded.put(block)
            decoded.put(None)
        except Exception as error:
            decoded.put(error)
