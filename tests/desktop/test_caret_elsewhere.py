"""The caret on Windows and macOS, against fakes of their interfaces; and a source that hangs."""

import threading
from contextlib import closing
from types import SimpleNamespace

import pytest

from dictation.caret import MOST_CHARACTERS, Caret
from dictation.desktop.caret import CaretReader
from dictation.desktop.caret.macos import MacCaret
from dictation.desktop.caret.windows import WindowsCaret


class ComError(Exception):
    pass


class TextRange:
    """IUIAutomationTextRange. An end that passes the other takes it along."""

    def __init__(self, field):
        self._field, self._ends = field, (field.start, field.end)

    def _move(self, end, place):
        first, last = self._ends
        self._ends = (min(first, place), place) if end else (place, max(last, place))

    def _text(self, most):
        assert not self._field.is_password
        return self._field.text[slice(*self._ends)][: None if most < 0 else most] or None

    def __getattr__(self, name):
        length = len(self._field.text)
        return {
            "Clone": lambda: TextRange(self._field),
            "GetText": self._text,
            "GetAttributeValue": {40015: self._field.is_read_only}.get,
            "MoveEndpointByRange": lambda end, other, its: self._move(end, other._ends[its]),
            "MoveEndpointByUnit": lambda end, _unit, count: self._move(
                end, min(length, max(0, self._ends[end] + count))
            ),
        }[name]


def on_windows(field):
    def focused():
        if field.has_gone:
            raise ComError
        return element

    selections = SimpleNamespace(Length=1, GetElement=lambda _: TextRange(field))
    text_pattern = SimpleNamespace(GetSelection=lambda: selections)
    element = SimpleNamespace(
        CurrentIsPassword=int(field.is_password),
        CurrentClassName="TermControl" if field.is_terminal else "Edit",
        CurrentAutomationId="",
        GetCurrentPattern={10014: SimpleNamespace(QueryInterface={"text": text_pattern}.get)}.get,
    )
    return WindowsCaret(SimpleNamespace(GetFocusedElement=focused), "text", ComError)


def on_macos(field, *, is_trusted=True):
    def attribute(_element, name, _out):
        values = {
            "AXFocusedUIElement": None if field.has_gone else "field",
            "AXSubrole": "AXSecureTextField" if field.is_password else None,
            "AXDescription": "shell" if field.is_terminal else None,
            "AXSelectedTextRange": (field.start, field.end - field.start),
            "AXNumberOfCharacters": len(field.text),
        }
        return (-25212, None) if values[name] is None else (0, values[name])

    def text(_element, name, stretch, _out):
        start, count = stretch
        assert (name, field.is_password) == ("AXStringForRange", False)
        assert 0 <= start < start + count <= len(field.text)
        return 0, field.text[start : start + count]

    services = SimpleNamespace(
        kAXValueCFRangeType=4,
        AXIsProcessTrusted=lambda: is_trusted,
        AXUIElementCreateSystemWide=lambda: "system",
        AXUIElementSetMessagingTimeout=lambda *_: 0,
        AXUIElementCopyAttributeValue=attribute,
        AXUIElementCopyParameterizedAttributeValue=text,
        AXUIElementIsAttributeSettable=lambda *_: (0, not field.is_read_only),
        AXValueGetValue=lambda value, *_: (True, value),
        AXValueCreate=lambda _kind, value: value,
    )
    return MacCaret(services)


def field(text="It is today.", start=5, end=5, **facts):
    usual = dict.fromkeys(("is_password", "is_read_only", "is_terminal", "has_gone"), False)
    return SimpleNamespace(text=text, start=start, end=end, **usual | facts)


@pytest.mark.parametrize("system", [on_windows, on_macos])
@pytest.mark.parametrize(
    ("focused", "caret"),
    [
        (field(), Caret("It is", " today.")),
        (field("", 0, 0), Caret()),
        (field("Hi,\r\nit is\rtoday.", 8, 10), Caret("Hi,\nit ", "\ntoday.", "is")),
        (
            field("a" * 3000 + "b" * 3000 + "c" * 3000, 3000, 6000),
            Caret(*(letter * MOST_CHARACTERS for letter in "acb")),
        ),
        (field(is_password=True), Caret(is_password=True)),
        (field(is_read_only=True), None),
        (field(is_terminal=True), None),
        (field(has_gone=True), None),
    ],
)
def test_the_focused_field_is_read(system, focused, caret):
    assert system(focused).read() == caret


def test_a_missing_permission_on_macos_is_explained():
    with closing(CaretReader(lambda: on_macos(field(), is_trusted=False))) as reader:
        assert reader.read(30) is None
        assert "Accessibility" in reader.problem.remedy


def test_a_source_that_hangs_holds_nobody_up_and_gets_no_backlog():
    asked, goes_on = [], threading.Event()

    def read():
        asked.append(goes_on.wait())
        return Caret("Late.")

    source = SimpleNamespace(read=read, close=list, password_had_focus=False)
    with closing(CaretReader(lambda: source)) as reader:
        assert [reader.read() for _ in range(5)] == [None] * 5
        goes_on.set()
        assert reader.read(30) == Caret("Late.")
    assert len(asked) == 2  # as it connects, and the last
