"""From a final to its text in another program."""

import os
import time
from argparse import Namespace
from contextlib import closing
from functools import partial
from itertools import product
from unittest.mock import patch

from benchmarks import tables
from benchmarks.corpus import clips
from tests.rig.desktop import X11, Sway, Target, wait_for
from tests.rig.speaker import Speaker

_SENTENCES = 30


def measure_delivery(_arguments: Namespace) -> None:
    title = f"Delivery of {_SENTENCES} sentences, with the history and polishing on"
    tables.heading(title, "Desktop", "Into", "Median ms", "95% ms")
    for kind, program in product((X11, Sway), ("editor", "terminal")):
        with closing(kind()) as desktop, patch.dict(os.environ, desktop.environment):
            target = getattr(desktop, program)()
            if kind is X11:
                desktop.copy_text("Something that the user copied")
            with closing(Speaker(desktop.folder / "settings", polish=True)) as speaker:
                waits = _waits(speaker, target)
        tables.row(kind.__name__, program, *tables.milliseconds(waits))


def _waits(speaker: Speaker, target: Target) -> list[float]:
    texts = [f"{clip.text.capitalize()}!" for clip in clips("english") if 3 <= clip.seconds <= 10]
    speaker.apps.prepare()
    waits = []
    for text in texts[:_SENTENCES]:
        speaker.wait()
        time.sleep(0.3)
        begun, before = speaker.begin(), target.text
        started = time.perf_counter()
        speaker.send(text, begun)
        wait_for(partial(_has_another, target, before), poll_s=0.002)
        waits.append(time.perf_counter() - started)
    return waits


def _has_another(target: Target, before: str) -> bool:
    return target.text.count("!") > before.count("!")
