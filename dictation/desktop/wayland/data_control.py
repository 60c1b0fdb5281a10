"""The clipboard and the primary selection through data-control, which needs no permission."""

import os
import threading
from contextlib import suppress
from functools import partial

from dictation.desktop.wayland.managers import leads_to_manager
from dictation.desktop.wayland.pasting import Selection, write_and_close
from dictation.desktop.wayland.wire import Arguments, Wayland
from dictation.errors import DictationError

# Two names for one protocol, each with the first version that has the primary selection.
_MANAGERS = {"ext_data_control_manager_v1": 1, "zwlr_data_control_manager_v1": 2}
_CREATE_SOURCE, _GET_DEVICE = 0, 1
_SET_CLIPBOARD, _SET_PRIMARY = 0, 2
_NEW_OFFER, _CLIPBOARD, _PRIMARY = 0, 1, 3
_OFFER = _RECEIVE = _SEND = 0
_DESTROY = _CANCELLED = 1
_NOTHING = 0
# Klipper marks what it puts back with this, and KWin lets that replace nothing.
_IF_EMPTY = "application/x-kde-onlyReplaceEmpty"


class DataControl:
    def __init__(self) -> None:
        self.wayland = wayland = Wayland()
        self.requesting = threading.Lock()
        name = next(filter(wayland.offers, _MANAGERS), None)
        if name is None:
            wayland.close()
            raise DictationError(
                "This compositor does not share its clipboard.", "Use its Clipboard portal."
            )
        self.clipboard = _Selection(self, _SET_CLIPBOARD)
        self.primary = _Selection(self, _SET_PRIMARY)
        self._types: dict[int, list[str]] = {}
        seat = wayland.bind("wl_seat")
        self.manager = wayland.bind(name, version=_MANAGERS[name])
        self.device = wayland.new_id(self._on_device)
        wayland.send(self.manager, _GET_DEVICE, self.device, seat)

    def close(self) -> None:
        self.wayland.close()

    def _on_device(self, opcode: int, arguments: Arguments) -> None:
        if opcode == _NEW_OFFER:
            offer = arguments.number()
            kinds = self._types[offer] = []
            self.wayland.listen(offer, lambda _opcode, offered: kinds.append(offered.text()))
        elif opcode in (_CLIPBOARD, _PRIMARY):
            offer = arguments.number()
            selection = self.clipboard if opcode == _CLIPBOARD else self.primary
            selection.note_offer(offer, self._types.pop(offer, []))


class _Selection(Selection):
    def __init__(self, control: DataControl, set_opcode: int) -> None:
        super().__init__()
        self._control = control
        self._wayland = control.wayland
        self._set_opcode = set_opcode
        self._offer_lock = threading.Lock()
        self._current_offer = _NOTHING
        self._sources: set[int] = set()
        """Ours that the compositor has not cancelled. It does that before it names a new owner."""

    def note_offer(self, offer: int, kinds: list[str]) -> None:
        with self._offer_lock:
            if self._current_offer:
                self._wayland.forget(self._current_offer)
                self._wayland.send(self._current_offer, _DESTROY)
            self._current_offer = offer
        if not self._sources:
            self.note_other_owner([kind for kind in dict.fromkeys(kinds) if kind != _IF_EMPTY])

    def _catch_up(self) -> None:
        with self._control.requesting:
            self._wayland.sync()

    def _offer(self, kinds: list[str]) -> None:
        wayland, control, source = self._wayland, self._control, _NOTHING
        with control.requesting:
            if kinds:
                source = wayland.new_id()
                wayland.listen(source, partial(self._on_source, source))
                wayland.send(control.manager, _CREATE_SOURCE, source)
                for kind in kinds:
                    wayland.send(source, _OFFER, kind)
                self._sources.add(source)
            wayland.send(control.device, self._set_opcode, source)
            wayland.sync()

    def _open(self, kind: str) -> int:
        reading, writing = os.pipe()
        try:
            with self._offer_lock:
                if self._current_offer:
                    self._wayland.send(self._current_offer, _RECEIVE, kind, fds=[writing])
        finally:
            os.close(writing)
        return reading

    def _on_source(self, source: int, opcode: int, arguments: Arguments) -> None:
        if opcode == _SEND:
            kind, pipe = arguments.text(), arguments.file()
            data = self.serve(kind, partial(leads_to_manager, pipe))
            # A reader may take its time, and events must not wait for it.
            threading.Thread(target=_send, args=(pipe, data), daemon=True).start()
        elif opcode == _CANCELLED and source in self._sources:  # KWin may say so twice
            self._sources.remove(source)
            self._wayland.send(source, _DESTROY)


def _send(pipe: int, data: bytes) -> None:
    with suppress(OSError):
        write_and_close(pipe, data)
