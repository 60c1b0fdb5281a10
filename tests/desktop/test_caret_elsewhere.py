"""The caret on Windows and macOS, against fakes of their interfaces; and a source that hangs."""

import os
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest

from dictation.caret import MOST_CHARACTERS, Caret
from dictation.desktop.caret import CaretReader
from dictation.desktop.caret.macos import MacCaret
from dictation.desktop.caret.source import utf16_length
from dictation.desktop.caret.windows import WindowsCaret


class ComError(Exception):
    pass


def between(field, start, end):
    """Both systems count in UTF-16."""
    return field.text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le", "surrogatepass")


class TextRange:
    """IUIAutomationTextRange. An end that passes the other takes it along."""

    def __init__(self, field, ends=None):
        self._field, self._ends = field, ends or (field.start, field.end)

    def _move(self, end, place):
        first, last = self._ends
        self._ends = (min(first, place), place) if end else (place, max(last, place))

    def _text(self, most):
        assert not self._field.is_password
        return between(self._field, *self._ends)[: None if most < 0 else most] or None

    def __getattr__(self, name):
        length = utf16_length(self._field.text)
        return {
            "Clone": lambda: TextRange(self._field, self._ends),
            "Select": lambda: vars(self._field).update(start=self._ends[0], end=self._ends[1]),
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
    patterns = {10014: SimpleNamespace(QueryInterface={"text": text_pattern}.get)}
    element = SimpleNamespace(
        CurrentIsPassword=int(field.is_password),
        CurrentClassName="TermControl" if field.is_terminal else "Edit",
        CurrentAutomationId="",
        CurrentName="",
        GetCurrentPattern=lambda kind: None if field.is_asleep else patterns[kind],
    )
    automation = SimpleNamespace(GetFocusedElement=focused)
    return WindowsCaret(automation, "text", ComError, lambda: setattr(field, "is_asleep", False))


def on_macos(field, *, is_trusted=True, front=1, is_secure=False):
    def attribute(_element, name, _out):
        assert front != os.getpid()
        values = {
            "AXFocusedUIElement": None if field.has_gone or field.is_asleep else "field",
            "AXSubrole": "AXSecureTextField" if field.is_password else None,
            "AXDescription": "shell" if field.is_terminal else None,
            "AXSelectedTextRange": (field.start, field.end - field.start),
            "AXNumberOfCharacters": utf16_length(field.text),
        }
        return (-25212, None) if values.get(name) is None else (0, values[name])

    def text(_element, name, stretch, _out):
        start, count = stretch
        assert (name, field.is_password) == ("AXStringForRange", False)
        assert 0 <= start < start + count <= utf16_length(field.text)
        return 0, between(field, start, start + count)

    def set_attribute(element, name, value):
        if name == "AXSelectedTextRange":
            field.start, field.end = value[0], sum(value)
        elif (element, name, value) == (front, "AXManualAccessibility", True):
            field.is_asleep = False

    services = SimpleNamespace(
        AXUIElementCreateApplication=int,
        AXUIElementSetAttributeValue=set_attribute,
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
    return MacCaret(services, lambda: front, lambda: is_secure)


def field(text="It is today.", start=5, end=5, **facts):
    usual = dict.fromkeys(
        ("is_password", "is_read_only", "is_terminal", "has_gone", "is_asleep"), False
    )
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
            Caret(*(letter * MOST_CHARACTERS for letter in "acb"), is_selection_cut=True),
        ),
        (field(is_password=True), Caret(is_password=True)),
        (field(is_read_only=True), None),
        (field(is_terminal=True), None),
        (field(has_gone=True), None),
    ],
)
def test_the_focused_field_is_read(system, focused, caret):
    assert system(focused).read() == caret


@pytest.mark.parametrize("system", [on_windows, on_macos])
@pytest.mark.parametrize(
    ("span", "caret"),
    [
        ((-6, -3), Caret("A ", "\nc 😀😀 d", "😀 b")),
        ((-1, 2), Caret("A 😀 b\nc", " d", " 😀😀")),
        ((1, 1), Caret("A 😀 b\nc 😀", "😀 d")),
    ],
)
def test_a_span_is_selected_whatever_the_app_counts_in(system, span, caret):
    source = system(field("A 😀 b\r\nc 😀😀 d", 10, 10))
    source.select(span)
    assert source.read(whole=True) == caret


@pytest.mark.parametrize("system", [on_windows, on_macos])
def test_chromium_is_asked_to_show_its_text(system):
    source = system(field(is_asleep=True))
    assert (source.read() or source.read()) == Caret("It is", " today.")


def test_secure_input_stands_for_a_password_unless_the_field_is_seen_to_be_none():
    assert on_macos(field(has_gone=True), is_secure=True).read() == Caret(is_password=True)
    assert on_macos(field(), is_secure=True).read() == Caret("It is", " today.")


def test_our_own_process_is_not_asked_on_macos():
    assert on_macos(field(), front=os.getpid()).read() is None


def test_a_missing_permission_on_macos_is_explained():
    with closing(CaretReader(lambda: on_macos(field(), is_trusted=False))) as reader:
        assert reader.read(30) is None
        assert "Accessibility" in reader.problem.remedy


def test_a_source_that_hangs_holds_nobody_up_and_gets_no_backlog():
    asked, goes_on = [], threading.Event()

    def read(_whole=False):
        asked.append(goes_on.wait())
        return Caret("Late.")

    source = SimpleNamespace(read=read, close=list, password_had_focus=False)
    with closing(CaretReader(lambda: source)) as reader:
        assert [reader.read() for _ in range(5)] == [None] * 5
        goes_on.set()
        assert reader.read(30) == Caret("Late.")
    assert len(asked) == 2  # as it connects, and the last
