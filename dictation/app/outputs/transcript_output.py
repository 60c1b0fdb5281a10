"""The window's transcript as an output. Its text is on the front end's thread."""

from collections.abc import Callable
from dataclasses import replace

from dictation.app.outputs.target import Position, Target
from dictation.app.state import Report, TranscriptEdit
from dictation.caret import MOST_IN_A_FIELD, Caret
from dictation.pipeline.events import Event
from dictation.text.edit import Edit
from dictation.text.field import Field, shared_start
from dictation.transcript import Segment


class TranscriptOutput:
    is_ours = True

    def __init__(self, report: Callable[[Report], None]) -> None:
        self._report = report
        self._field = Field()

    def note_user_edit(self, caret: Caret) -> None:
        """The front end says how the text ends, after a change that was not ours."""
        self._field = Field.at(caret)

    def show(self, partial: Event) -> None:
        self._report(partial)

    def reach(self, target: Target) -> Position:
        return Position(caret=self._field.caret, read_field=lambda: self._field.caret)

    def apply(self, edit: Edit, segment: Segment) -> None:
        old = self._field
        if not (edit.select or old.selected) and edit.erase.endswith(old.before):
            old = replace(old, before=edit.erase)  # the front end tells only the end of its text
        new = old.apply(edit)
        self._field = replace(new, before=new.before[-MOST_IN_A_FIELD:])
        same, words = shared_start(old.text, new.text), segment.words if segment.language else ()
        self._report(TranscriptEdit(old.text[same:], new.text[same:], words))
