"""What is known of one field's text, and the changes made to it, for "undo that" and its kin."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dictation.caret import Caret
from dictation.chord import Chord
from dictation.errors import DictationError
from dictation.text.commanding import Phrase, Verbatim
from dictation.text.commands import Action
from dictation.text.edit import Edit, Join, Span
from dictation.text.field import Field, shared_start
from dictation.text.fitting import Place, fit
from dictation.text.polishing import polish
from dictation.text.revising import edit_between, replaced, selecting, span_of
from dictation.text.shortcuts import SHORTCUTS
from dictation.text.style import Part, Style
from dictation.text.text_box import moved_by
from dictation.text.tokens import Piece, Token

_REMEMBERED_CHARACTERS = 2000
_REMEMBERED_CHANGES = 50
# An app gives only the text near the caret. Its paragraph, or this much, shows whether it is ours.
_ENOUGH_CHARACTERS = 200


@dataclass(frozen=True)
class _Change:
    old: Place
    new: Place
    replaced: str | None = ""
    """The selection that it was written over; None if that could not be read whole."""
    phrase: Phrase | None = None
    join: Join | None = None
    written: Span = (0, 0)
    """From the caret that it left."""
    is_by_selecting: bool = False
    moved: int = 0
    """How far the caret had been moved since the change before."""


class Draft:
    """Each method that gives an edit takes it to be applied. Spans count from the field's start."""

    def __init__(self) -> None:
        self.last_text = ""
        self.can_select = self.is_selection_cut = self.is_password = False
        self._place = Place()
        self._selected = self._own_selection = ""
        self._moved = 0
        """How far commands have moved the caret since the last change."""
        self._changes: deque[_Change] = deque(maxlen=_REMEMBERED_CHANGES)
        self._undone: list[tuple[_Change, bool]] = []
        """Each with whether it was scratched."""
        self._by_app = self._undone_by_app = 0
        """How many of the last changes the app made, on our keys. Only it can undo them."""

    @property
    def field(self) -> Field:
        return Field(self._place.before, self._selected, self._place.after)

    @property
    def that(self) -> Span | None:
        """The selection, or else what was written last."""
        if self._selected:
            return span_of(self.field)
        if not self._changes:
            return None
        text, caret = self.field.text, len(self._place.before) - self._moved
        start, end = (max(caret + offset, 0) for offset in self._changes[-1].written)
        found = re.compile(r"[^\s.,;:!?].*\S|[^\s.,;:!?]", re.DOTALL).search(text, start, end)
        return found.span() if found else None

    @property
    def has_own_selection(self) -> bool:
        """One that a command made."""
        return bool(self._selected) and self._selected == self._own_selection

    @property
    def has_left_the_caret(self) -> bool:
        """Whether an undo or a redo may have to select."""
        latest = [*list(self._changes)[-1:], *(change for change, _ in self._undone[-1:])]
        return bool(self._moved or self._selected) or any(e.is_by_selecting for e in latest)

    def see(self, caret: Caret, *, can_select: bool) -> bool:
        """Whether it is what we left there. If not, none of that is taken back."""
        believed, real = self._place.before, caret.before
        is_paragraph = real and believed.endswith("\n" + real)
        if believed.endswith(real) and (is_paragraph or len(real) >= _ENOUGH_CHARACTERS):
            real = believed
        is_ours = real.endswith(believed) and caret.selected == self._selected
        if caret.is_password or not is_ours:
            self._forget()
        self._place = replace(self._place, before=real, after=caret.after, is_seen=True)
        self._selected, self.is_password = caret.selected, caret.is_password
        self.is_selection_cut = bool(caret.selected) and caret.is_selection_cut
        self.can_select = can_select and not caret.is_password
        return is_ours

    def write(
        self,
        said: Phrase | Verbatim,
        style: Style,
        join: Join | None = None,
        *,
        may_mend: bool = False,
    ) -> Edit:
        if self.is_password:
            return Edit(write=fit(said, Place(), replace(style, prose=False)).before)
        self.last_text = fit(said, Place(), style).before
        if not (may_mend and self._changes) or self._moved or self._selected:
            self._place, join = replace(self._place, guessed=0), None
        elif isinstance(said, Phrase) and (both := self._with_last_phrase(said, style, join)):
            self._place = self._changes[-1].new
            return self._change(both)
        phrase = said if isinstance(said, Phrase) else None
        return self._change(fit(said, self._place, style, join), phrase, join)

    def on_one_line(self, edit: Edit) -> Edit:
        """In place of the edit that was just made: the same, with spaces for its line breaks."""
        write = re.sub(r" *\n[ \n]*", " ", edit.write)
        if self._changes:
            last = self._changes.pop()
            self._place = replace(last.new, before=last.new.before.removesuffix(edit.write) + write)
            self._changes.append(replace(last, new=self._place, phrase=None))
        return replace(edit, write=write)

    def unpolish(self, style: Style) -> Edit:
        last = self._changes[-1] if self._changes and not (self._moved or self._selected) else None
        if not (last and last.phrase and last.phrase.unpolished):
            raise DictationError(
                "There are no polished words here to put back as they were spoken.",
                "It works right after dictating. Earlier words are in the history.",
            )
        self._place = last.new
        return self._change(fit(Phrase(last.phrase.unpolished), last.old, style, last.join))

    def put(self, span: Span, text: str) -> Edit:
        """In place of what is there."""
        return self.revise(replaced(self.field, span, text), (span[0], span[0] + len(text)))

    def revise(self, new: Field, written: Span = (0, 0)) -> Edit:
        """`new` has no selection."""
        old, caret = self.field, len(new.before)
        if new == old:
            return Edit()
        if (edit := edit_between(old, new, can_select=self.can_select)) is None:
            raise cannot_select()
        guess = old.before[len(old.before) - self._place.guessed :]
        guessed = len(guess) * (written[0] < written[1] <= caret and new.before.endswith(guess))
        place = Place(new.before, new.after, guessed, is_seen=self._place.is_seen)
        span, is_by_selecting = (written[0] - caret, written[1] - caret), bool(edit.select)
        self._remember(_Change(self._place, place, old.selected, None, None, span, is_by_selecting))
        self._place, self._selected = place, ""
        return edit

    def select(self, span: Span) -> Edit:
        if not self.can_select:
            raise cannot_select()
        caret = len(self._place.before)
        self._show(selecting(self.field.text, span))
        return Edit(select=(span[0] - caret, span[1] - caret))

    def step_to(self, caret: int, keys: Sequence[Chord]) -> Edit:
        """By arrow keys, through text that is known but not seen."""
        self._show(selecting(self.field.text, (caret, caret)))
        self._changes.clear()
        return Edit(keys=tuple(keys))

    def press(self, keys: Sequence[Chord], *, can_be_undone: bool = False) -> Edit:
        """Where keys only move the caret, the next look at the field tells if we guessed right."""
        field = self.field if self._place.is_seen else None
        for key in keys:
            field = field and (field if key == SHORTCUTS[Action.COPY] else moved_by(key, field))
        if field:
            self._show(field)
        else:
            self._forget()
            self._by_app, self._undone_by_app = (self._by_app + 1) * can_be_undone, 0
        return Edit(keys=tuple(keys))

    def undo(self, *, is_scratch: bool) -> Edit:
        if self._undone and self._undone[-1][1] and not is_scratch:
            return self.redo()
        if self._by_app:
            self._forget()
            self._by_app, self._undone_by_app = self._by_app - 1, self._undone_by_app + 1
            return Edit(keys=(SHORTCUTS[Action.UNDO],))
        if not self._changes:
            raise DictationError(
                f"There is nothing to {'scratch' if is_scratch else 'undo'} here.",
                "It works right after dictating, before you type, click or change windows.",
            )
        if self._changes[-1].replaced is None:
            raise DictationError(
                "That replaced a selection which Dictation could not read whole.",
                "Use the app's own undo to bring it back.",
            )
        change = self._changes[-1]
        edit = self._go_between(change.new, _undone(change), change)
        self._undone.append((self._changes.pop(), is_scratch))
        self._moved = change.moved + len(change.replaced or "")
        return edit

    def redo(self) -> Edit:
        if self._undone_by_app:
            self._forget()
            self._by_app, self._undone_by_app = self._by_app + 1, self._undone_by_app - 1
            return Edit(keys=(SHORTCUTS[Action.REDO],))
        if not self._undone:
            raise DictationError(
                "There is nothing to redo here.", "It works right after “undo that”."
            )
        change, _ = self._undone.pop()
        self._moved -= change.moved + len(change.replaced or "")
        edit = self._go_between(_undone(change), change.new, change)
        self._changes.append(change)
        self._moved = 0
        return edit

    def _go_between(self, now: Place, then: Place, change: _Change) -> Edit:
        """Undo or redo `change`, from wherever the caret has been moved since."""
        if not (change.is_by_selecting or self._moved or self._selected):
            return self._move(now, then)
        fields = (Field(each.before, "", each.after) for each in (now, then))
        if not (self.can_select and (edit := edit_between(*fields, can_select=True))):
            raise cannot_select()
        if self._moved or self._selected:
            start, end = edit.select or (-len(edit.erase), 0)
            edit = replace(edit, select=(start - self._moved, end - self._moved))
        self._place, self._selected = then, ""
        return edit

    def _show(self, field: Field) -> None:
        """The text is the same."""
        self._moved += len(field.before) - len(self._place.before)
        self._place = Place(field.before, field.after, is_seen=self._place.is_seen)
        self._selected = self._own_selection = field.selected

    def _forget(self) -> None:
        self._place, self._selected, self._own_selection, self._moved = Place(), "", "", 0
        self._changes.clear()
        self._undone.clear()

    def _remember(self, change: _Change) -> None:
        self._changes.append(replace(change, moved=self._moved))
        self._undone.clear()
        self._moved = self._by_app = self._undone_by_app = 0

    def _change(self, new: Place, phrase: Phrase | None = None, join: Join | None = None) -> Edit:
        old, selected = self._place, None if self.is_selection_cut else self._selected
        if new.before == old.before and selected != "":
            return Edit()  # the selection is still there
        edit = self._move(old, new)
        self._remember(_Change(old, new, selected, phrase, join, (-len(edit.write), 0)))
        return edit

    def _move(self, old: Place, new: Place) -> Edit:
        same = _shared(old, new)
        self._place = replace(new, before=new.before[-_REMEMBERED_CHARACTERS:])
        self._selected, self.is_selection_cut = "", False
        return Edit(erase=old.before[same:], write=new.before[same:])

    def _with_last_phrase(self, phrase: Phrase, style: Style, join: Join | None) -> Place | None:
        """The two written as one, if a pause has cut a number or a correction in two."""
        last = self._changes[-1]
        if Part.PAUSES not in style.parts or not (last.phrase and phrase.unpolished):
            return None
        first, second = list(last.phrase.unpolished), list(phrase.unpolished)
        if not (first and isinstance(first[-1], Token) and isinstance(second[0], Token)):
            return None
        if join:
            first[-1] = replace(first[-1], closing=join.mark)
            second[0] = second[0].lowered() if join.is_capital is False else second[0]
        decider = style.decider(last.old.before)
        both = Phrase(polish([*first, *second], style, decider), (*first, *second))
        if _words(both.pieces) == _words(last.phrase.pieces + phrase.pieces):
            return None
        new = fit(both, last.old, style, last.join)
        erased = last.new.before[_shared(last.new, new) :]
        return None if "\n" in erased else new  # an earlier line may have been sent or run


def cannot_select() -> DictationError:
    return DictationError(
        "This app does not show its text, so Dictation cannot select there.",
        "Keys still work, such as “press left”. So does “replace”, in the line that you dictated.",
    )


def _words(pieces: tuple[Piece, ...]) -> list[str]:
    return [piece.text.lower() for piece in pieces if isinstance(piece, Token)]


def _shared(old: Place, new: Place) -> int:
    return shared_start(old.before, new.before)


def _undone(change: _Change) -> Place:
    return replace(change.old, before=change.old.before + (change.replaced or ""))
