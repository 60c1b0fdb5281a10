"""What a selection holds, and reading all of it from the program that owns it."""

from array import array
from collections.abc import Mapping
from typing import NamedTuple

from Xlib import X

from dictation.desktop.x11.connection import Connection, Event
from dictation.errors import DictationError

MOST_BYTES = 256 * 2**20

_PATIENCE_S, _POLL_S = 5.0, 0.02
# These are questions about a selection, or orders to its owner.
_NOT_CONTENT = (
    *("TARGETS", "TIMESTAMP", "MULTIPLE", "SAVE_TARGETS"),
    *("DELETE", "INSERT_SELECTION", "INSERT_PROPERTY"),
)
_UTF_8_TARGETS = ("UTF8_STRING", "text/plain;charset=utf-8", "text/plain")
TEXT_TARGETS = (*_UTF_8_TARGETS, "STRING")


class Value(NamedTuple):
    kind: int
    bits: int
    data: bytes

    def items(self, start: int = 0, stop: int | None = None) -> bytes | list[int]:
        """A range of bytes, as Xlib wants them."""
        data = self.data[start:stop]
        return data if self.bits == 8 else array("H" if self.bits == 16 else "I", data).tolist()


Contents = Mapping[int, Value]
"""By target."""


def text_contents(x: Connection, text: str) -> Contents:
    contents = {x.atom(name): Value(x.atom(name), 8, text.encode()) for name in _UTF_8_TARGETS}
    if max(text) <= "\xff":
        contents[x.atom("STRING")] = Value(x.atom("STRING"), 8, text.encode("latin-1"))
    # Asks clipboard managers to keep it out of their history.
    hint = x.atom("x-kde-passwordManagerHint")
    return contents | {hint: Value(hint, 8, b"secret")}


def read_contents(x: Connection, selection: int) -> Contents:
    if x.display.get_selection_owner(selection) == X.NONE:
        return {}
    listed = _read(x, selection, x.atom("TARGETS"))
    targets = listed.items() if listed else [x.atom("UTF8_STRING"), x.atom("STRING")]
    skipped = set(map(x.atom, _NOT_CONTENT))
    contents: dict[int, Value] = {}
    for target in dict.fromkeys(targets):
        if target not in skipped and (value := _read(x, selection, target)):
            contents[target] = value
            _check_size(sum(len(each.data) for each in contents.values()))
    return contents


def _read(x: Connection, selection: int, target: int) -> Value | None:
    place = x.atom("DICTATION_TRANSFER")

    def is_answer(event: Event) -> bool:
        is_notice = event.type == X.SelectionNotify
        return bool(is_notice and (event.selection, event.target) == (selection, target))

    def is_piece(event: Event) -> bool:
        is_notice = event.type == X.PropertyNotify
        return bool(is_notice and (event.atom, event.state) == (place, X.PropertyNewValue))

    owner = x.display.get_selection_owner(selection)
    x.window.convert_selection(selection, target, place, X.CurrentTime)
    for _ in range(round(_PATIENCE_S / _POLL_S)):
        if answer := x.wait_for(is_answer, _POLL_S):
            break
        # GTK does not answer a request that reaches it just after its text was erased.
        if x.display.get_selection_owner(selection) != owner:
            return None
    answer = _answered(answer)
    value = None if answer.property == X.NONE else _take(x, place)
    if value is None or value.kind != x.atom("INCR"):
        return value
    whole = bytearray()
    while True:
        _answered(x.wait_for(is_piece, _PATIENCE_S))
        piece = _take(x, place)
        if piece and not piece.data:
            return piece._replace(data=bytes(whole))
        whole += piece.data if piece else b""
        _check_size(len(whole))


def _take(x: Connection, place: int) -> Value | None:
    """Deleting the property tells the owner to go on."""
    reply = x.window.get_property(place, X.AnyPropertyType, 0, MOST_BYTES // 4, delete=True)
    return reply and Value(reply.property_type, reply.format, bytes(reply.value))


def _answered(event: Event | None) -> Event:
    if event is None:
        raise DictationError(
            "The program that holds the clipboard does not answer, so it cannot be put back.",
            "Wait for that program, or copy something else.",
        )
    return event


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise DictationError(
            f"The clipboard holds over {MOST_BYTES // 2**20} MB, too much to put back.",
            "Copy something smaller.",
        )
