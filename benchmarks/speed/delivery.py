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
from dictation.app.dictating.delivery import Delivery, Parcel
from dictation.app.dictating.typist import Typist
from dictation.desktop.probe import open_desktop
from dictation.storage.commands import read_commands
from dictation.storage.history import History
from dictation.text.composing import Composer
from tests.rig.desktop import X11, Sway, Target, wait_for

_SENTENCES = 30


def measure_delivery(_arguments: Namespace) -> None:
    title = f"Delivery of {_SENTENCES} sentences, with the history on"
    tables.heading(title, "Desktop", "Into", "Median ms", "95% ms")
    for kind, program in product((X11, Sway), ("editor", "terminal")):
        with closing(kind()) as desktop, patch.dict(os.environ, desktop.environment):
            target = getattr(desktop, program)()
            if kind is X11:
                desktop.copy_text("Something that the user copied")
            with closing(open_desktop(desktop.folder, str)) as back_end:
                keep = History(desktop.folder).add
                delivery = Delivery(
                    Typist(back_end), keep=keep, report=print, on_change=lambda: None
                )
                waits = _waits(delivery, target)
                delivery.close(5)
        tables.row(kind.__name__, program, *tables.milliseconds(waits))


def _waits(delivery: Delivery, target: Target) -> list[float]:
    composer = Composer(commands=read_commands()["en"], is_common=lambda _: False)
    texts = [f"{clip.text.capitalize()}!" for clip in clips("english") if 3 <= clip.seconds <= 10]
    delivery.prepare()
    waits = []
    for text in texts[:_SENTENCES]:
        wait_for(lambda: not delivery.busy)
        time.sleep(0.3)
        started = time.perf_counter()
        delivery.deliver(Parcel(text, composer, delivery.typist.focus()))
        wait_for(partial(_ends_with, target, text), poll_s=0.002)
        waits.append(time.perf_counter() - started)
    return waits


def _ends_with(target: Target, text: str) -> bool:
    return target.text.endswith(text)
