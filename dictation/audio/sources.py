"""Inputs for live recognition other than a microphone, and the protocol that all share."""

import os
import queue
import threading
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Protocol

import numpy as np

from dictation.audio.files import read_file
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

    def __init__(self, path: Path, on_notice: Callable[[str], object] = lambda _: None) -> None:
        self._path = path
        self._on_notice = on_notice

    def blocks(self, stop: threading.Event) -> Blocks:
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


class PcmPipe:
    """16 kHz mono, 16-bit little-endian samples from a file descriptor."""

    can_wait = True
    may_be_silent = False

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def blocks(self, stop: threading.Event) -> Blocks:
        # A read cannot be interrupted, so it gets a thread that can be left behind.
        chunks: queue.Queue[bytes | OSError] = queue.Queue(maxsize=4)
        threading.Thread(target=self._read, args=(chunks,), name="pipe", daemon=True).start()
        yield np.zeros(0, np.float32)
        data = b""
        while not stop.is_set():
            try:
                chunk = chunks.get(timeout=_POLL_S)
            except queue.Empty:
                continue
            if isinstance(chunk, OSError):
                raise DictationError(
                    f"Cannot read standard input ({reason(chunk)}).",
                    "Pipe in 16 kHz mono 16-bit PCM, or name a file with --input.",
                )
            if not chunk:
                return
            data += chunk
            samples = np.frombuffer(data, "<i2", count=len(data) // 2)
            data = data[samples.nbytes :]
            yield (samples / 32768).astype(np.float32)

    def _read(self, chunks: queue.Queue[bytes | OSError]) -> None:
        try:
            while chunk := os.read(self._descriptor, 32_768):
                chunks.put(chunk)
            chunks.put(b"")
        except OSError as error:
            chunks.put(error)
