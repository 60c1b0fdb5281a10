"""The window's transcript as an output. Its text is on the front end's thread."""

from collections.abc import Callable

from dictation.app.outputs.target import Position, Target
from dictation.app.state import Report, TranscriptEdit
from dictation.caret import Caret
from dictation.pipeline.events import Event
from dictation.text.edit import Edit, Press
from dictation.transcript import Segment

_REMEMBERED = 1000
_TYPED_BY = {None: "", Press.ENTER: "\n", Press.TAB: "\t"}


class TranscriptOutput:
    is_ours = True

    def __init__(self, report: Callable[[Report], None]) -> None:
        self._report = report
        self._end = ""

    def note_user_edit(self, caret: Caret) -> None:
        """The front end says how the text ends, after a change that was not ours."""
        self._end = caret.before

    def show(self, partial: Event) -> None:
        self._report(partial)

    def reach(self, target: Target) -> Position:
        return Position(caret=Caret(before=self._end))

    def apply(self, edit: Edit, segment: Segment) -> None:
        write = edit.write + _TYPED_BY[edit.press]
        self._end = (self._end.removesuffix(edit.erase) + write)[-_REMEMBERED:]
        self._report(TranscriptEdit(edit.erase, write, segment.words if segment.language else ()))
