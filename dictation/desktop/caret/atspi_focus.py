"""Follows the keyboard focus. AT-SPI has no call that gives it, and a search is slow."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from jeepney import HeaderFields, MatchRule, Message, MessageType, message_bus

from dictation.desktop.caret.atspi_bus import Bus, NoAnswerError, Node
from dictation.desktop.caret.source import WEB_TERMINAL
from dictation.desktop.protocols import Focus

PASSWORD_ROLE, TERMINAL_ROLE, PARAGRAPH_ROLE = 40, 60, 73

_ROOT = "/org/a11y/atspi/accessible/root"
_REGISTRY = "org.a11y.atspi.Registry"
_PATIENCE_S = 5.0  # a browser that is starting is slow, and reports its focus only once
_MOST_ANCESTORS = 200
_MOST_IN_A_WINDOW, _MOST_IN_A_PANE = 2000, 30
_MOST_CHILDREN = 500


class State(IntEnum):
    ACTIVE = 1
    EDITABLE = 7
    FOCUSED = 12
    SHOWING = 25
    VISIBLE = 30

    def is_in(self, states: list[int]) -> bool:
        return bool(states and states[0] >> self & 1)


class Focused(NamedTuple):
    field: Node
    window: Node
    role: int
    is_terminal: bool
    toolkit: str


class FocusWatcher:
    def __init__(self) -> None:
        self.last: Focused | None = None
        """The text field that had the focus last. It may have lost it since."""
        self.lost_at = -math.inf
        """When its window lost the focus, unless something else on the bus has had that since."""
        self.active_window: Focus | None = None
        self._is_last_current = False
        self._finder, self._events = _Finder(), Bus(_PATIENCE_S)
        self._subscribe()
        threading.Thread(target=self._run, name="focus", daemon=True).start()
        # By itself, since one app that does not answer would hold up the events of all.
        threading.Thread(target=self._search, args=(_Finder(),), daemon=True).start()

    def close(self) -> None:
        self._events.interrupt()

    def _search(self, finder: "_Finder") -> None:
        """A field may have had the focus before we began."""
        with closing(finder), suppress(OSError):
            for window in finder.active_windows():
                active, focused = finder.greet(window), finder.field(window, _MOST_IN_A_WINDOW)
                self.active_window = self.active_window or active
                if focused and not self.last:
                    self.last, self._is_last_current = focused, True

    def _run(self) -> None:
        with closing(self._finder), closing(self._events), suppress(OSError):
            while True:
                self._handle(self._events.connection.receive())

    def _subscribe(self) -> None:
        focus = MatchRule(interface="org.a11y.atspi.Event.Object", member="StateChanged")
        focus.add_arg_condition(0, "focused")
        for rule in (focus, MatchRule(interface="org.a11y.atspi.Event.Window")):
            self._events.connection.send(message_bus.AddMatch(rule))
        # Apps send only the events that the registry says someone wants. Before version 2.46 it
        # refuses the third argument that it now documents, and every version takes these two.
        registry = Node(_REGISTRY, "/org/a11y/atspi/registry")
        for event in ("object:state-changed:focused", "window:activate", "window:deactivate"):
            self._events.connection.send(registry.call("Registry.RegisterEvent", "sas", event, []))

    def _handle(self, event: Message) -> None:
        if event.header.message_type is not MessageType.signal:
            return
        fields = event.header.fields
        node = Node(fields[HeaderFields.sender], fields[HeaderFields.path])
        member = fields[HeaderFields.member]
        if member == "StateChanged" and event.body[1]:
            self.lost_at, self._is_last_current = -math.inf, False
            if focused := self._finder.field(node, _MOST_IN_A_PANE, has_focus=True):
                self.last, self._is_last_current = focused, True
        elif member == "Activate":
            self.active_window = self._finder.greet(node)
        elif member == "Deactivate":
            if self.active_window == Focus(node, ""):
                self.active_window = None
            if self._is_last_current and self.last and node == self.last.window:
                self.lost_at = time.monotonic()


class _Finder:
    """Looks through apps' widgets, on a connection of its own."""

    def __init__(self) -> None:
        self._bus = Bus(_PATIENCE_S)

    def close(self) -> None:
        self._bus.close()

    def greet(self, window: Node) -> Focus | None:
        """Chromium and Electron show their pages only once they are asked for attributes."""
        with suppress(NoAnswerError, TimeoutError):
            (process,) = self._bus.ask(message_bus.GetConnectionUnixProcessID(window.app))
            self._bus.connection.send(window.call("Accessible.GetAttributes"))
            return Focus(window, "", process)
        return None

    def field(self, node: Node, most_searched: int, *, has_focus: bool = False) -> Focused | None:
        """LibreOffice reports the focus on a pane, when a paragraph inside it has it."""
        with suppress(NoAnswerError, TimeoutError):
            (toolkit,) = self._bus.ask(Node(node.app, _ROOT).get("Application.ToolkitName"))
            # GTK 4 calls only its windows showing. GTK 3 writes its name in small letters.
            in_sight = State.VISIBLE if toolkit == "GTK" else State.SHOWING
            field = self._field_in(node, most_searched, in_sight)
            # Firefox finds out that a field is editable only after it has first been asked.
            if field := field or (node if has_focus and toolkit == "Gecko" else None):
                role, attributes = self._bus.ask(
                    field.call("Accessible.GetRole"), field.call("Accessible.GetAttributes")
                )
                is_terminal = role == TERMINAL_ROLE or WEB_TERMINAL in attributes.get("class", "")
                return Focused(field, self._window_of(field), role, is_terminal, toolkit)
        return None

    def _window_of(self, node: Node) -> Node:
        for _ in range(_MOST_ANCESTORS):
            parent = Node(*self._bus.ask(node.get("Accessible.Parent"))[0])
            if parent.path == _ROOT or not parent.app:
                break
            node = parent
        return node

    def active_windows(self) -> Iterator[Node]:
        for app in self._children(Node(_REGISTRY, _ROOT)):
            yield from (w for w in self._children(app) if State.ACTIVE.is_in(self._states(w)))

    def _field_in(self, top: Node, most_searched: int, in_sight: State) -> Node | None:
        nodes = [top]
        for node in islice(nodes, most_searched):
            states = self._states(node)
            has_focus = State.FOCUSED.is_in(states) or node is top
            if has_focus and (State.EDITABLE.is_in(states) or self._role(node) == TERMINAL_ROLE):
                return node
            if in_sight.is_in(states):
                nodes += self._children(node)
        return None

    def _role(self, node: Node) -> int:
        return int(self._bus.ask(node.call("Accessible.GetRole"))[0])

    def _states(self, node: Node) -> list[int]:
        with suppress(NoAnswerError, TimeoutError):
            return list(self._bus.ask(node.call("Accessible.GetState"))[0])
        return []

    def _children(self, node: Node) -> list[Node]:
        with suppress(NoAnswerError, TimeoutError):
            # A spreadsheet has billions, and would hang if it were asked for them.
            if self._bus.ask(node.get("Accessible.ChildCount"))[0] in range(1, _MOST_CHILDREN):
                (children,) = self._bus.ask(node.call("Accessible.GetChildren"))
                return [Node(*child) for child in children if child[0]]
        return []
