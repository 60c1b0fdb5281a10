"""Follows the keyboard focus. AT-SPI has no call that gives it, and a search is slow."""

import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from jeepney import HeaderFields, MatchRule, message_bus

from dictation.desktop.caret.atspi_bus import Bus, NoAnswerError, Node

PASSWORD_ROLE, TERMINAL_ROLE, LINK_ROLE = 40, 60, 88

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

    def is_in(self, states: list[int]) -> bool:
        return bool(states and states[0] >> self & 1)


class Focused(NamedTuple):
    field: Node
    window: Node
    is_password: bool


class FocusWatcher:
    def __init__(self) -> None:
        self.last: Focused | None = None
        """The text field that had the focus last. It may have lost it since."""
        self._bus, self._events = Bus(_PATIENCE_S), Bus(_PATIENCE_S)
        threading.Thread(target=self._run, name="focus", daemon=True).start()

    def close(self) -> None:
        self._events.interrupt()

    def _run(self) -> None:
        with closing(self._bus), closing(self._events), suppress(OSError):
            self._subscribe()
            for window in self._active_windows():  # a field may have had the focus before we began
                self._note(window, _MOST_IN_A_WINDOW)
            while True:
                event = self._events.connection.receive()
                fields = event.header.fields
                if fields.get(HeaderFields.member) == "StateChanged" and event.body[1]:
                    node = Node(fields[HeaderFields.sender], fields[HeaderFields.path])
                    self._note(node, _MOST_IN_A_PANE)

    def _subscribe(self) -> None:
        rule = MatchRule(interface="org.a11y.atspi.Event.Object", member="StateChanged")
        rule.add_arg_condition(0, "focused")
        self._events.connection.send(message_bus.AddMatch(rule))
        # Apps send only the events that the registry says someone wants.
        registry = Node(_REGISTRY, "/org/a11y/atspi/registry")
        wanted = ("object:state-changed:focused", list[str](), "")
        self._events.connection.send(registry.call("Registry.RegisterEvent", "sass", *wanted))

    def _note(self, node: Node, most_searched: int) -> None:
        """LibreOffice reports the focus on a pane, when a paragraph inside it has it."""
        with suppress(NoAnswerError, TimeoutError):
            if field := self._field_in(node, most_searched):
                (role,) = self._bus.ask(field.call("Accessible.GetRole"))
                self.last = Focused(field, self._window_of(field), role == PASSWORD_ROLE)

    def _window_of(self, node: Node) -> Node:
        for _ in range(_MOST_ANCESTORS):
            parent = Node(*self._bus.ask(node.get("Accessible.Parent"))[0])
            if parent.path == _ROOT or not parent.app:
                break
            node = parent
        return node

    def _active_windows(self) -> Iterator[Node]:
        for app in self._children(Node(_REGISTRY, _ROOT)):
            yield from (w for w in self._children(app) if State.ACTIVE.is_in(self._states(w)))

    def _field_in(self, top: Node, most_searched: int) -> Node | None:
        nodes = [top]
        for node in islice(nodes, most_searched):
            states = self._states(node)
            if State.EDITABLE.is_in(states) and (State.FOCUSED.is_in(states) or node is top):
                return node
            if State.SHOWING.is_in(states):
                nodes += self._children(node)
        return None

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
