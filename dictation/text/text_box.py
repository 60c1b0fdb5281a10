"""Stands in for an app's text field, with its keys, its clipboard and its undo."""

from collections import deque
from dataclasses import replace

from dictation.chord import BACKSPACE, DELETE, ENTER, SPACE, TAB, Chord
from dictation.text.commands import Action
from dictation.text.edit import Edit
from dictation.text.field import Field
from dictation.text.revising import selecting, span_of, units_of
from dictation.text.shortcuts import EDGES, SHORTCUTS, STEPS

_MOST_UNDONE = 50
_STEPS = {key: step for step, key in STEPS.items()}
_EDGES = {key: edge for edge, key in EDGES.items()}
_ACTIONS = {key: action for action, key in SHORTCUTS.items()}


class TextBox:
    def __init__(self, field: Field) -> None:
        self.field = field
        self.clipboard = ""
        self._earlier: deque[Field] = deque(maxlen=_MOST_UNDONE)
        self._undone: list[Field] = []

    def apply(self, edit: Edit) -> list[Chord]:
        """Gives the keys that mean nothing here."""
        self._show(self.field.apply(replace(edit, keys=())))
        return [key for key in edit.keys if not self._press(key)]

    def _press(self, key: Chord) -> bool:
        field, action = self.field, _ACTIONS.get(key)
        if action in (Action.CUT, Action.COPY) and field.selected:
            self.clipboard = field.selected
            self._show(replace(field, selected="") if action is Action.CUT else field)
        elif action is Action.PASTE and self.clipboard:
            self._show(field.apply(Edit(write=self.clipboard)))
        elif action is Action.UNDO and self._earlier:
            self._undone.append(field)
            self.field = self._earlier.pop()
        elif action is Action.REDO and self._undone:
            self._earlier.append(field)
            self.field = self._undone.pop()
        elif moved := moved_by(key, field):
            self._show(moved)
        elif key in (ENTER, TAB, SPACE, BACKSPACE, DELETE):
            self._show(field.apply(Edit(keys=(key,))))
        else:
            return False
        return True

    def _show(self, field: Field) -> None:
        if field.text != self.field.text:
            self._earlier.append(self.field)
            self._undone.clear()
        self.field = field


def moved_by(key: Chord, field: Field) -> Field | None:
    """Where no line is wrapped. None unless the key only moves the caret or selects."""
    text, (start, end) = field.text, span_of(field)
    if _ACTIONS.get(key) is Action.SELECT_ALL:
        return Field(selected=text)
    plain = replace(key, modifiers=key.modifiers - {"Shift"})
    if not (how := _STEPS.get(plain) or _EDGES.get(plain)):
        return None
    unit, is_back = how[0], how[1] == "back"
    caret = start if is_back else end
    spans = units_of(text, unit, "") if unit != "character" else _letters_at(text, caret)
    if plain in _EDGES:
        to = next(span for span in spans if span[1] >= caret)[not is_back]
    elif unit == "line":
        row = next(at for at, span in enumerate(spans) if span[1] >= caret)
        first, last = spans[min(max(row + (-1 if is_back else 1), 0), len(spans) - 1)]
        to = min(first + caret - spans[row][0], last)
    elif unit == "character" and field.selected and plain == key:
        to = caret
    elif is_back:
        to = max((first for first, _ in spans if first < caret), default=0)
    else:
        to = min((last for _, last in spans if last > caret), default=len(text))
    return selecting(text, (to, to) if plain == key else (min(start, to), max(end, to)))


def _letters_at(text: str, caret: int) -> list[tuple[int, int]]:
    """Those near enough for one step, so that a long text costs no more."""
    start = max(caret - 40, 0)
    return [(start + a, start + b) for a, b in units_of(text[start : caret + 40], "character", "")]
