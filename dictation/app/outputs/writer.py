"""The end of the road: works out the edit for each step, and has the output apply it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from dictation.app.outputs.target import Output, Target
from dictation.errors import DictationError
from dictation.text.edit import Join
from dictation.text.editor import Editor
from dictation.text.steps import Step
from dictation.text.style import Style
from dictation.transcript import Floats, Segment

# After a longer silence, a sentence is not taken to go on.
_SAME_BREATH_S = 15.0


@dataclass(frozen=True)
class Final:
    target: Target
    segment: Segment
    join: Join | None = None
    """How it goes on from the one before, if that was read again."""
    sound: Floats | None = field(default=None, compare=False)

    @property
    def style(self) -> Style:
        return self.target.style(self.segment.language)


class Writer:
    """Remembers what it wrote, until it writes elsewhere or the user may have moved the caret."""

    def __init__(self, on_refusal: Callable[[DictationError], None]) -> None:
        """`on_refusal` is told of a command that has nothing to work on."""
        self.page = Editor()
        self._on_refusal = on_refusal
        self._where: tuple[Output, object] | None = None
        self._wrote_at = 0.0

    def write(self, step: Step, final: Final, join: Join | None = None) -> None:
        """Raises `DictationError` if the output does not take it."""
        target, output = final.target, final.target.output
        position = output.reach(target)
        if (where := (output, position.identity)) != self._where:
            self.page = Editor()
        if position.caret:
            self.page.see(position.caret)
        may_mend = time.monotonic() - self._wrote_at < _SAME_BREATH_S and not position.why_not_erase
        editor = self.page
        try:
            edit = editor.edit(step, final.style, join, may_mend=may_mend)
        except DictationError as error:
            self._on_refusal(error)
            return
        self._where = None  # if the rest fails, nothing is known about what is there
        if target.is_password:
            self.page = Editor()
        if edit.erase and position.why_not_erase:
            raise position.why_not_erase
        would_run = "\n" in edit.write and not final.style.line_breaks and position.is_terminal()
        output.apply(editor.on_one_line(edit) if would_run else edit, final.segment)
        if would_run:
            cause = "A line break would run the line in a terminal, so a space was typed."
            self._on_refusal(DictationError(cause, "To run it, say “press enter”."))
        self._where, self._wrote_at = where, time.monotonic()
