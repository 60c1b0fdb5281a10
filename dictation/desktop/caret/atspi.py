"""The caret on Linux, through AT-SPI."""

from dictation.caret import Caret
from dictation.desktop.caret.atspi_bus import Bus, NoAnswerError, Node, unreachable
from dictation.desktop.caret.atspi_focus import (
    LINK_ROLE,
    PASSWORD_ROLE,
    TERMINAL_ROLE,
    Focused,
    FocusWatcher,
    State,
)
from dictation.desktop.caret.source import caret_of, stretches

_PATIENCE_S = 0.25
_CHILD = "\N{OBJECT REPLACEMENT CHARACTER}"
"""Stands in a browser's text for each paragraph or link inside it."""
_PADDING = "\N{ZERO WIDTH NO-BREAK SPACE}"
"""Firefox puts one after each emoji, to keep offsets in UTF-16."""
_MOST_NESTED = 20


class AtSpiCaret:
    def __init__(self) -> None:
        self._bus = Bus(_PATIENCE_S)
        self._focus = FocusWatcher()

    @property
    def password_had_focus(self) -> bool:
        focused = self._focus.last
        return focused is not None and focused.is_password

    def read(self) -> Caret | None:
        if (focused := self._focus.last) is None:
            return None
        try:
            return self._read(focused)
        except NoAnswerError:
            return None
        except TimeoutError:
            raise  # it is an OSError too
        except OSError as error:
            raise unreachable(error) from error

    def close(self) -> None:
        self._focus.close()
        self._bus.close()

    def _read(self, focused: Focused) -> Caret | None:
        role, states, window_states = self._bus.ask(
            focused.field.call("Accessible.GetRole"),
            focused.field.call("Accessible.GetState"),
            focused.window.call("Accessible.GetState"),
        )
        if not (State.FOCUSED.is_in(states) and State.ACTIVE.is_in(window_states)):
            return None
        if role == PASSWORD_ROLE:
            return Caret(is_password=True)
        if role == TERMINAL_ROLE or not State.EDITABLE.is_in(states):
            return None
        return self._text_at_caret(focused.field)

    def _text_at_caret(self, node: Node, depth: int = 0) -> Caret | None:
        """In rich text, that of the paragraph which the caret is in."""
        start, end, length = self._selection(node)
        if start < 0 or depth > _MOST_NESTED:
            return None
        questions = (node.call("Text.GetText", "ii", *s) for s in stretches(start, end, length))
        before, after, selected = (text.replace(_PADDING, "") for text in self._bus.ask(*questions))
        child = self._child(node, start) if (selected or after).startswith(_CHILD) else None
        if child is None:
            return caret_of(before, after.partition(_CHILD)[0], selected)
        if len(selected) > 1:
            return None  # it begins inside the child, and ends outside it
        inside = self._text_at_caret(child, depth + 1)
        if inside and self._bus.ask(child.call("Accessible.GetRole")) == [LINK_ROLE]:
            rest = (selected + after)[1:].partition(_CHILD)[0]
            return caret_of(before + inside.before, inside.after + rest, inside.selected)
        return inside

    def _selection(self, node: Node) -> tuple[int, int, int]:
        """Its start and end, which without one are the caret, and the length of the text."""
        caret, length, selections = self._bus.ask(
            node.get("Text.CaretOffset"),
            node.get("Text.CharacterCount"),
            node.call("Text.GetNSelections"),
        )
        if selections > 0:
            start, end = sorted(self._bus.ask(node.call("Text.GetSelection", "i", 0))[0])
            return start, end, length
        return caret, caret, length

    def _child(self, node: Node, offset: int) -> Node | None:
        """The one at `offset`, if the caret is in it."""
        try:
            (index,) = self._bus.ask(node.call("Hypertext.GetLinkIndex", "i", offset))
            link = Node(*self._bus.ask(node.call("Hypertext.GetLink", "i", index))[0])
            child = Node(*self._bus.ask(link.call("Hyperlink.GetObject", "i", 0))[0])
            return child if self._selection(child)[0] >= 0 else None
        except NoAnswerError:  # a picture
            return None
