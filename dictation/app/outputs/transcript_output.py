"""The window's transcript as an output. Its text is on the front end's thread."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from dictation.app.outputs.target import Position, Target
from dictation.app.state import Report, TranscriptEdit
from dictation.caret import MOST_IN_A_FIELD, Caret
from dictation.chord import Chord
from dictation.pipeline.events import Event
from dictation.text.edit import Edit
from dictation.text.field import Field, shared_start
from dictation.text.text_box import TextBox
from dictation.transcript import Segment


class TranscriptOutput:
    is_ours = True

    def __init__(
        self,
        report: Callable[[Report], None],
        press: Callable[[Sequence[Chord]], None] = lambda keys: None,
    ) -> None:
        """`press` gets the keys that are not for the transcript."""
        self.is_covered = False
        """Whether a menu or a dialog of ours is open, which then gets every key."""
        self._report = report
        self._press = press
        self._box = TextBox(Field())

    def note_user_edit(self, caret: Caret) -> None:
        """The front end says how the text ends, after a change that was not ours."""
        self._box = TextBox(Field.at(caret))

    def show(self, partial: Event) -> None:
        self._report(partial)

    def reach(self, target: Target) -> Position:
        return Position(caret=self._box.field.caret, read_field=lambda: self._box.field.caret)

    def apply(self, edit: Edit, segment: Segment) -> None:
        if edit.is_keys_only and self.is_covered:
            self._press(edit.keys)
            return
        box, clipboard = self._box, self._box.clipboard
        if not (edit.select or box.field.selected) and edit.erase.endswith(box.field.before):
            box.field = replace(box.field, before=edit.erase)  # the front end tells only the end
        old = box.field
        if others := box.apply(edit):
            self._press(others)
        new = box.field
        box.field = replace(new, before=new.before[-MOST_IN_A_FIELD:])
        same, words = shared_start(old.text, new.text), segment.words if segment.language else ()
        has_moved = any(each.selected or each.after for each in (old, new))
        selection = (-len(new.selected + new.after), -len(new.after)) if has_moved else None
        copied = box.clipboard * (box.clipboard != clipboard)
        self._report(TranscriptEdit(old.text[same:], new.text[same:], words, selection, copied))
