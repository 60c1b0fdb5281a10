"""Notices when the user has corrected what was typed into another app."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from dictation.app.outputs.app_output import AppOutput
from dictation.app.outputs.target import Target
from dictation.app.state import Report
from dictation.app.work_thread import WorkThread
from dictation.caret import Caret
from dictation.desktop.protocols import Focus
from dictation.hotwords.retyped import Correction, corrections_in

_REMEMBERED_UTTERANCES = 12
# Of the text on each side, by which a single word is found again.
_CONTEXT_WORDS = 3
# For so long after an utterance, the text at the caret is read again and again.
_WATCH_S, _EVERY_S = 60.0, 1.0


@dataclass(frozen=True)
class _Typed:
    window: Focus | None
    text: str
    in_context: str
    language: str
    told: set[Correction] = field(default_factory=set)


class TypedTexts:
    """The last utterances, in memory only. It belongs to a writer's thread."""

    def __init__(
        self,
        thread: WorkThread,
        report: Callable[[Report], None],
        may_record: Callable[[Target], bool],
    ) -> None:
        self.last_told: Correction | None = None
        """Since the last utterance began."""
        self._thread = thread
        self._report = report
        self._may_record = may_record
        self._typed: deque[_Typed] = deque(maxlen=_REMEMBERED_UTTERANCES)
        self._watched: Target | None = None
        self._watched_until = 0.0
        self._last_seen: Caret | None = None

    def note(self, text: str, language: str, target: Target) -> None:
        """Tell what had been corrected when its speech began, then remember and watch `text`."""
        self._watched = self._last_seen = self.last_told = None
        if not self._may_record(target):
            self._typed.clear()
        elif target.caret and target.reads_caret:
            self._tell(target, target.caret)
            before, after = target.caret.before.split(), target.caret.after.split()
            in_context = " ".join([*before[-_CONTEXT_WORDS:], text, *after[:_CONTEXT_WORDS]])
            self._typed.append(_Typed(target.window, text, in_context, language))
            self._watched, self._watched_until = target, time.monotonic() + _WATCH_S
            self._thread.post_later(_EVERY_S, self._look)

    def _look(self) -> None:
        """A text counts once it has stopped changing. Another window's is never read."""
        target = self._watched
        if not (target and isinstance(apps := target.output, AppOutput) and target.window):
            return
        if time.monotonic() > self._watched_until or not self._may_record(target):
            self._watched = self._last_seen = None
            return
        window = apps.aim(replace(target, window=None), reads_caret=False).window
        is_same = window is not None and window.window == target.window.window
        caret = apps.caret() if is_same else None
        if caret and caret == self._last_seen:
            self._tell(target, caret)
        self._last_seen = caret
        self._thread.post_later(_EVERY_S, self._look)

    def _tell(self, target: Target, caret: Caret) -> None:
        now = caret.before + caret.selected + caret.after
        for correction in self._corrections(target.window, now):
            self.last_told = correction
            self._report(replace(correction, lists=target.profile.lists))

    def _corrections(self, window: Focus | None, now: str) -> Iterator[Correction]:
        later = ""  # what we typed afterwards may have taken its place, as after "scratch that"
        for typed in reversed(self._typed):
            if typed.window == window and typed.text not in now:
                for each in corrections_in(typed.in_context, now, typed.language):
                    is_users = each.heard in typed.text and each.written not in later
                    if is_users and each not in typed.told and each.is_of_a_term(typed.language):
                        typed.told.add(each)
                        yield each
            later += f" {typed.text}"
