"""How soon `dictation listen` tells of each fault of its microphone, and hears again after it."""

import argparse
import signal
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median

import numpy as np
import soundfile

from benchmarks import tables
from benchmarks.contestants import machine
from tests.rig.bus import Logind
from tests.rig.live import Listen
from tests.rig.sound import FAULTS, SoundServer

Step = Callable[[SoundServer], object]


def faults(listen: Listen, logind: Logind) -> dict[str, tuple[Step, Step]]:
    def wake(sound: SoundServer) -> None:
        listen.process.send_signal(signal.SIGSTOP)
        sound.close()
        sound.start()
        listen.process.send_signal(signal.SIGCONT)
        logind.announce(sleeping=False)

    return FAULTS | {
        "sleep, with a new sound server": (lambda _: logind.announce(sleeping=True), wake),
        "only zeros": (SoundServer.hush, lambda _: None),
    }


def measure(listen: Listen, sound: SoundServer, room: Path, cause: Step, mend: Step) -> list[float]:
    time.sleep(1 + np.random.default_rng(len(listen.events)).random())
    listen.skip()
    began = time.monotonic()
    cause(sound)
    warned = listen.expect("warning")["at"]
    time.sleep(0.5 + np.random.default_rng(len(listen.events)).random())
    mend(sound)
    mended = time.monotonic()
    sound.hush()
    sound.play(room)
    return [warned - began, listen.expect("warning", "no sound came", "was silent")["at"] - mended]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=5)
    times = parser.parse_args().times
    tables.heading(machine(), "Fault", "Warning, median s", "Longest", "Sound again", "Longest")
    with (
        tempfile.TemporaryDirectory() as name,
        closing(SoundServer(Path(name))) as sound,
        closing(Logind(Path(name))) as logind,
        closing(Listen(environment=sound.environment | logind.environment)) as listen,
    ):
        room = Path(name, "room.wav")
        soundfile.write(room, np.random.default_rng(0).normal(0, 0.001, 960_000), 16_000)
        sound.play(room)
        for fault, steps in faults(listen, logind).items():
            waits = zip(*(measure(listen, sound, room, *steps) for _ in range(times)), strict=True)
            tables.row(fault, *(f"{of(each):.2f}" for each in waits for of in (median, max)))


if __name__ == "__main__":
    main()
