"""Puts a text on the clipboard for one paste, and then puts back all that was there."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable
from functools import partial

from Xlib import X, Xatom, error
from Xlib.ext import xfixes
from Xlib.protocol.event import ClientMessage

from dictation.desktop.x11.connection import Connection, Event, EventLoop
from dictation.desktop.x11.contents import TEXT_TARGETS, Contents, read_contents, text_contents
from dictation.desktop.x11.keeper import hand_over
from dictation.desktop.x11.owner import Owner
from dictation.desktop.x11.programs import reads_for
from dictation.errors import DictationError

# How long a window may take to read: one that is known to be running, and one that may be stuck.
_RESPONSIVE_S = 2.0
_STUCK_S = 15.0
# Programs read a paste several times over.
_QUIET_S = 0.15
_WAKING_S = 1.0
# GTK answers pings with the first mask, and Qt with the second.
_PING_ANSWERS = X.SubstructureNotifyMask | X.StructureNotifyMask
_ANY_CHANGE = (
    xfixes.XFixesSetSelectionOwnerNotifyMask
    | xfixes.XFixesSelectionWindowDestroyNotifyMask
    | xfixes.XFixesSelectionClientCloseNotifyMask
)


class Clipboard:
    def __init__(self) -> None:
        self._reader, self._x = Connection(), Connection()
        # Shift+Insert pastes the first in most programs, and the second in terminals.
        self._selections = (self._x.atom("CLIPBOARD"), Xatom.PRIMARY)
        self._owner = Owner(self._x, self._on_read)
        self._changes: Counter[int] = Counter()
        self._saved: dict[int, tuple[int, Contents]] = {}
        self._news = threading.Condition()
        self._target = 0
        """The window that is pasted into, while our text is on the clipboard."""
        self._read_at = 0.0
        self._ping_data: list[int] = []
        self._answered = False
        self._woke_at = math.inf
        self._x.display.xfixes_query_version()
        self._change_event = self._x.display.query_extension(xfixes.extname).first_event
        for selection in self._selections:
            self._x.display.xfixes_select_selection_input(self._x.window, selection, _ANY_CHANGE)
        self._loop = EventLoop(self._x, self._handle)

    def save(self) -> None:
        """Copy what has changed since the last time. A large picture takes a while."""
        for selection in self._selections:
            version, ours = self._loop.call(partial(self._state, selection))
            if ours is not None:
                self._saved[selection] = (version, ours)
            elif self._saved.get(selection, (-1,))[0] != version:
                self._saved[selection] = (version, read_contents(self._reader, selection))
                list(self._reader.events())

    def paste(self, text: str, window: int, press_paste: Callable[[], None]) -> None:
        self.save()
        while not self._loop.call(partial(self._offer_text, text, window)):
            self.save()
        was_read = False
        try:
            press_paste()
            was_read = self._wait_until_read(window)
        finally:
            self._loop.call(partial(self._restore, was_read))
            self._saved = {}
        if not was_read:
            raise DictationError("The window did not take the text.", "Click in a text field.")

    def hand_over(self) -> None:
        owned = {s: contents for s, contents in self._owner.owned.copy().items() if contents}
        if owned:
            hand_over(owned)

    def close(self) -> None:
        self.hand_over()
        self._loop.close()
        self._reader.display.close()

    def _wait_until_read(self, window: int) -> bool:
        can_ping = self._loop.call(partial(self._ping, window))
        with self._news:
            self._news.wait_for(lambda: self._read_at or self._answered, _STUCK_S)
            if self._answered:
                self._news.wait_for(lambda: self._read_at, _RESPONSIVE_S)
            if not self._read_at:
                return False
        # A window answers this only once it is done with the paste.
        if can_ping and self._loop.call(partial(self._ping, window)):
            with self._news:
                self._news.wait_for(lambda: self._answered, _RESPONSIVE_S)
        while (left_s := self._read_at + _QUIET_S - time.monotonic()) > 0:
            time.sleep(left_s)
        return True

    # The rest runs on the loop's thread.

    def _state(self, selection: int) -> tuple[int, Contents | None]:
        is_ours = self._owner.owns(selection)
        for event in self._x.events():
            self._handle(event)
        return self._changes[selection], self._owner.owned.get(selection) if is_ours else None

    def _offer_text(self, text: str, window: int) -> bool:
        """False if the user has copied something since it was saved."""
        if any(self._state(s)[0] != self._saved[s][0] for s in self._selections):
            return False
        self._target, self._read_at = window, 0.0
        self._owner.refuses = self._is_read_by_another
        for selection in self._selections:
            self._owner.own(selection, text_contents(self._x, text))
        self._x.root.change_attributes(event_mask=_PING_ANSWERS)
        return True

    def _restore(self, was_read: bool) -> None:
        target, self._target = self._target, 0
        if was_read or self._answered:
            self._x.root.change_attributes(event_mask=X.NoEventMask)
            self._owner.refuses = lambda _request: False
        else:
            self._owner.refuses = partial(self._is_late_paste, target, self._x.now())
        for selection, (_, contents) in self._saved.items():
            if self._owner.owns(selection):
                self._owner.own(selection, contents)
            else:  # the user has copied something newer
                self._owner.owned.pop(selection, None)

    def _is_read_by_another(self, request: Event) -> bool:
        """Most clipboard managers honour no hint, so only the window itself gets the text."""
        asks_for_text = request.target in map(self._x.atom, TEXT_TARGETS)
        return asks_for_text and not reads_for(self._x, request.requestor.id, self._target)

    def _is_late_paste(self, target: int, gave_up_at: int, request: Event) -> bool:
        """When a stuck window wakes and acts on our key, it must not get the old contents."""
        if not reads_for(self._x, request.requestor.id, target):
            return False
        if not self._ping_data:
            return bool(0 < request.time < gave_up_at)
        # Toolkits do not stamp the request with the time of the key, but they do answer pings.
        self._woke_at = min(self._woke_at, time.monotonic())
        return time.monotonic() < self._woke_at + _WAKING_S

    def _ping(self, window: int) -> bool:
        self._answered, self._ping_data, self._woke_at = False, [], math.inf
        target = self._x.display.create_resource_object("window", window)
        ping, protocols = self._x.atom("_NET_WM_PING"), self._x.atom("WM_PROTOCOLS")
        try:
            if ping not in target.get_wm_protocols():
                return False
        except error.BadWindow:
            return False
        self._ping_data = [ping, self._x.now(), window]
        data = (32, [*self._ping_data, 0, 0])
        target.send_event(ClientMessage(window=target, client_type=protocols, data=data))
        return True

    def _on_read(self, request: Event) -> None:
        if self._target and request.target in map(self._x.atom, TEXT_TARGETS):
            with self._news:
                self._read_at = time.monotonic()
                self._news.notify_all()

    def _handle(self, event: Event) -> None:
        if event.type == self._change_event:
            self._changes[event.selection] += 1
        elif event.type == X.ClientMessage and list(event.data[1][:3]) == self._ping_data:
            with self._news:
                self._answered, self._woke_at = True, min(self._woke_at, time.monotonic())
                self._news.notify_all()
        else:
            self._owner.handle(event)
