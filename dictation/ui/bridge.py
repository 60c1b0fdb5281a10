"""Brings reports from other threads to Qt's."""

import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from dictation.app.state import (
    Caption,
    CaptionHealth,
    CloseCall,
    Comparison,
    Level,
    MeetingSaved,
    NewHotword,
    OverlayWords,
    Report,
    Request,
    State,
    TranscriptEdit,
)
from dictation.errors import DictationError
from dictation.hotwords.retyped import Correction
from dictation.pipeline.events import Event
from dictation.pipeline.notices import Notice

T = TypeVar("T")


class Bridge(QObject):
    """Its signals are emitted on Qt's thread, in the order of the reports."""

    state = Signal(State)
    live_words = Signal(Event)
    notice = Signal(Notice)
    transcript_edit = Signal(TranscriptEdit)
    overlay_words = Signal(OverlayWords)
    new_hotword = Signal(NewHotword)
    close_call = Signal(CloseCall)
    correction = Signal(Correction)
    caption = Signal(Caption)
    caption_health = Signal(CaptionHealth)
    meeting_saved = Signal(MeetingSaved)
    request = Signal(object)
    level = Signal(Level)
    comparison = Signal(Comparison)
    problem = Signal(DictationError)

    _call = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._call.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def report(self, report: Report) -> None:
        self._call.emit(partial(self._dispatch, report))

    def call_soon(self, call: Callable[[], object]) -> None:
        self._call.emit(call)

    def in_background(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """Do `work` on another thread, and give its result to `then` on Qt's."""

        def run() -> None:
            try:
                self._call.emit(partial(then, work()))
            except DictationError as error:
                self.report(error)

        threading.Thread(target=run, name="background").start()

    def _run(self, call: Callable[[], object]) -> None:
        call()

    def _dispatch(self, report: Report) -> None:
        signals = {
            State: self.state,
            Notice: self.notice,
            Event: self.live_words,
            TranscriptEdit: self.transcript_edit,
            OverlayWords: self.overlay_words,
            NewHotword: self.new_hotword,
            CloseCall: self.close_call,
            Correction: self.correction,
            Caption: self.caption,
            CaptionHealth: self.caption_health,
            MeetingSaved: self.meeting_saved,
            Request: self.request,
            Level: self.level,
            Comparison: self.comparison,
            DictationError: self.problem,
        }
        next(signal for kind, signal in signals.items() if isinstance(report, kind)).emit(report)
