"""Reads and selects a field's text through AT-SPI, also where that is a tree of paragraphs."""

import re
from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

from dictation.caret import Caret
from dictation.desktop.caret.atspi_bus import Bus, NoAnswerError, Node
from dictation.desktop.caret.atspi_focus import PARAGRAPH_ROLE, Focused
from dictation.desktop.caret.source import (
    OBJECT,
    caret_of,
    indexes_of,
    most_characters,
    stretches,
    utf16_length,
)
from dictation.text.edit import Span

_MOST_NESTED = 20
# Each link or paragraph takes several questions, so only the nearest are read.
_MOST_CHILDREN_NEARBY, _MOST_CHILDREN = 3, 200
_PIECES = re.compile(f"{OBJECT}|[^{OBJECT}]+")


class _Side(IntEnum):
    BEFORE = 0
    SELECTED = 1
    AFTER = 2


class _Run(NamedTuple):
    """Text of one node, on one side of the selection. A break between paragraphs has no node."""

    side: _Side
    text: str
    node: Node | None = None
    offset: int = 0
    counts_utf16: bool = False
    """As Qt and LibreOffice do, although AT-SPI's offsets should count characters."""

    def offset_at(self, index: int) -> int:
        return self.offset + (utf16_length(self.text[:index]) if self.counts_utf16 else index)


class FieldText:
    """One reading. Unless it is of the `whole` field, rich text gives the caret's paragraph."""

    def __init__(self, bus: Bus, focused: Focused, *, whole: bool) -> None:
        self._bus = bus
        self._toolkit = focused.toolkit
        self._is_whole = whole
        self._most = most_characters(whole)
        self._children_left = _MOST_CHILDREN if whole else _MOST_CHILDREN_NEARBY
        self._is_cut = False
        read = self._document_runs if focused.role == PARAGRAPH_ROLE else self._runs_of
        self._runs = read(focused.field)

    @property
    def caret(self) -> Caret | None:
        if not self._runs:
            return None
        before, selected, after = map(self._text, _Side)
        selected = selected or "\n" * self._is_cut
        return caret_of(before, selected, after, self._most, is_cut=self._is_cut)

    def select(self, span: Span) -> None:
        """AT-SPI selects within one node. If the span is in several, the caret goes to its end."""
        text = "".join(run.text for run in self._runs)
        if not (indexes := indexes_of(span, self._text(_Side.BEFORE), text)):
            return
        starts, ends = map(self._offsets_at, indexes)
        if not ends:
            return
        node = next((each for each in ends if each in starts), next(iter(ends)))
        # Kate keeps the caret and the selection apart, and pastes at the caret.
        if self._toolkit == "Qt" and self._text(_Side.SELECTED):
            with suppress(NoAnswerError):
                self._bus.ask(node.call("Text.RemoveSelection", "i", 0))
        self._bus.ask(node.call("Text.SetCaretOffset", "i", ends[node]))
        if starts.get(node, ends[node]) == ends[node]:
            return
        # GTK can only change a selection that there is, and Firefox would add a second one.
        (is_set,) = self._bus.ask(
            node.call("Text.SetSelection", "iii", 0, starts[node], ends[node])
        )
        if not is_set:
            self._bus.ask(node.call("Text.AddSelection", "ii", starts[node], ends[node]))

    def _text(self, side: _Side) -> str:
        return "".join(run.text for run in self._runs if run.side is side)

    def _offsets_at(self, index: int) -> dict[Node, int]:
        """Where two nodes meet, both have the place."""
        starts = accumulate((len(run.text) for run in self._runs), initial=0)
        return {
            run.node: run.offset_at(index - start)
            for run, start in zip(self._runs, starts, strict=False)
            if run.node and start <= index <= start + len(run.text)
        }

    def _runs_of(self, node: Node, side: _Side | None = None, depth: int = 0) -> list[_Run]:
        """All on `side`, if that is given. Otherwise empty unless the caret is in the node."""
        start, end, length = self._selection(node)
        if side is not None:
            start, end = (0 if side else length), (0 if side is _Side.AFTER else length)
        if start < 0 or depth > _MOST_NESTED:
            return []
        self._is_cut |= end - start > self._most
        own = list(self._own_runs(node, start, end, length))
        children = self._nearest_children(own, start, end)
        inside: dict[int, tuple[list[_Run], bool]] = {}
        for index in children:
            run = own[index]
            # A child at the caret, or at an end of the selection, may be cut in two by it.
            may_be_split = side is None and run.offset in (start, max(start, end - 1))
            if not (child := self._read_child(run, may_be_split, depth)):
                continue
            runs, is_paragraph = inside[index] = child
            if is_paragraph and run.offset == start and not self._is_whole:
                self._is_cut |= end - start > 1
                return runs
        return self._joined(own, inside)

    def _own_runs(self, node: Node, start: int, end: int, length: int) -> Iterator[_Run]:
        spans = stretches(start, end, length, self._most)
        texts = self._bus.ask(*(node.call("Text.GetText", "ii", *span) for span in spans))
        for side, (first, last), text in zip(_Side, spans, texts, strict=True):
            run = _Run(side, text, node, first, counts_utf16=len(text) < last - first)
            for piece in _PIECES.finditer(text):
                yield run._replace(text=piece[0])
                run = run._replace(offset=run._replace(text=piece[0]).offset_at(len(piece[0])))
        if not length:
            yield _Run(_Side.BEFORE, "", node)

    def _nearest_children(self, own: list[_Run], start: int, end: int) -> list[int]:
        def distance(index: int) -> int:
            return min(abs(own[index].offset - each) for each in (start, max(start, end - 1)))

        return sorted((at for at, run in enumerate(own) if run.text == OBJECT), key=distance)

    def _read_child(
        self, place: _Run, may_be_split: bool, depth: int
    ) -> tuple[list[_Run], bool] | None:
        """Its runs, and whether it is a paragraph. None for a picture."""
        assert place.node
        if self._children_left <= 0 and not may_be_split:
            return None
        self._children_left -= 1
        with suppress(NoAnswerError):
            (index,) = self._bus.ask(place.node.call("Hypertext.GetLinkIndex", "i", place.offset))
            link = Node(*self._bus.ask(place.node.call("Hypertext.GetLink", "i", index))[0])
            child = Node(*self._bus.ask(link.call("Hyperlink.GetObject", "i", 0))[0])
            (attributes,) = self._bus.ask(child.call("Accessible.GetAttributes"))
            if attributes.get("tag") == "img":
                return None
            runs = self._runs_of(child, None, depth + 1) if may_be_split else []
            runs = runs or self._runs_of(child, place.side, depth + 1)
            return runs, not attributes.get("display", "block").startswith("inline")
        return None

    def _joined(self, own: list[_Run], inside: dict[int, tuple[list[_Run], bool]]) -> list[_Run]:
        """With each child that was read in its place, and a line break around each paragraph."""
        joined: list[_Run] = []
        was_paragraph = False
        for index, run in enumerate(own):
            runs, is_paragraph = inside.get(index, ([run], False))
            if is_paragraph and runs:  # an empty paragraph holds a line break, to have a height
                runs = [*runs[:-1], runs[-1]._replace(text=runs[-1].text.removesuffix("\n"))]
            if index and (was_paragraph or (is_paragraph and joined[-1].text[-1:] != "\n")):
                joined.append(_Run(_side_between(own[index - 1].side, run.side), "\n"))
            joined += runs
            was_paragraph = is_paragraph
        return joined

    def _document_runs(self, paragraph: Node) -> list[_Run]:
        """LibreOffice gives the focus to a paragraph, and shows its neighbours on the screen."""
        runs = self._runs_of(paragraph)
        first, last = self._bus.ask(paragraph.call("Text.GetSelection", "i", 0))[0]
        (length,) = self._bus.ask(paragraph.get("Text.CharacterCount"))
        may_go_on = first >= 0 and (min(first, last) == 0 or max(first, last) == length)
        if not (runs and self._is_whole):
            self._is_cut |= may_go_on
            return runs
        parent = Node(*self._bus.ask(paragraph.get("Accessible.Parent"))[0])
        nodes = [Node(*each) for each in self._bus.ask(parent.call("Accessible.GetChildren"))[0]]
        selected = [at for at, node in enumerate(nodes) if self._has_selection(node)]
        if paragraph not in nodes:
            return runs
        start, end = (selected[0], selected[-1]) if selected else [nodes.index(paragraph)] * 2
        # More may be selected off the screen.
        self._is_cut |= start < end and (start == 0 or end == len(nodes) - 1)
        joined: list[_Run] = []
        for at, node in enumerate(nodes[:_MOST_CHILDREN]):
            if at:
                joined.append(_Run(_Side((at > start) + (at > end)), "\n"))
            side = None if at in (start, end) else _Side((at > start) + (at > end))
            try:
                joined += self._runs_of(node, side)
            except NoAnswerError:  # a table or a picture
                joined.append(_Run(side or _Side.BEFORE, OBJECT))
        return joined

    def _has_selection(self, paragraph: Node) -> bool:
        with suppress(NoAnswerError):
            return bool(self._bus.ask(paragraph.call("Text.GetSelection", "i", 0))[0][0] >= 0)
        return False

    def _selection(self, node: Node) -> tuple[int, int, int]:
        """Its start and end, which without one are the caret, and the length of the text."""
        caret, length, selections = self._bus.ask(
            node.get("Text.CaretOffset"),
            node.get("Text.CharacterCount"),
            node.call("Text.GetNSelections"),
        )
        if selections <= 0:
            return caret, caret, length
        start, end = sorted(self._bus.ask(node.call("Text.GetSelection", "i", 0))[0])
        if self._toolkit == "Chromium":
            start, end = self._in_chromium(node, start, end, caret)
        return start, min(end, length), length

    def _in_chromium(self, node: Node, start: int, end: int, caret: int) -> Span:
        """It reports a selection one place too early for each emoji before that, but not the caret.

        Right after an emoji, two places give the same report.
        """
        (text,) = self._bus.ask(node.call("Text.GetText", "ii", 0, end))
        mended = utf16_length(text[:start]), utf16_length(text)
        self._is_cut |= mended != (start, end)
        return (start, end) if caret in (start, end) and caret not in mended else mended


def _side_between(one: _Side, other: _Side) -> _Side:
    return one if one is not _Side.SELECTED else other
