"""Dictates while it keeps saving, until it is killed. It prints whatever the user would see."""

import json
import os
import sys
import time
from itertools import count
from pathlib import Path

from dictation import Event, Hotword
from dictation.app.controller import Controller
from dictation.app.state import TranscriptEdit
from dictation.models.library import Library

TERMS = 300


def tell(*what):
    os.write(1, f"{json.dumps(what)}\n".encode())  # in one piece, whichever thread calls


def show(report):
    if isinstance(report, Event):
        tell(report.type, report.text, report.end - report.start)
    elif isinstance(report, TranscriptEdit):
        tell("final", report.write.strip(), 0)


if __name__ == "__main__":
    controller = Controller(Path(sys.argv[1]), Library())
    controller.reports.connect(show)
    controller.launch()
    controller.start()
    book = controller.hotwords
    book.set_enabled(False)
    book.add(Hotword(f"term {index}") for index in range(TERMS))
    for number in count():
        book.edit(book.current.hotwords[0], Hotword(f"changed {number}"))
        controller.change_settings(caption_font=f"font {number}", caption_file=f"file {number}")
        if controller.settled_state().status == "listening":
            tell("listening", "", 0)
        time.sleep(0.01)
