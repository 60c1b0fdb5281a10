"""Finds, reads and presses the widgets of any program, as a screen reader does."""

from contextlib import suppress
from dataclasses import dataclass

from jeepney import DBusErrorResponse

from tests.rig.debian.dbus import Bus

ANSWER_S = 15

# Now and then IBus's emoji picker does not answer.
_GONE_OR_DEAF = (DBusErrorResponse, TimeoutError)
_ATSPI = "org.a11y.atspi"
# Bits of AtspiStateType.
_EDITABLE, _FOCUSED, _SENSITIVE, _VISIBLE = 7, 12, 24, 30
_PRESSES = ("click", "press", "toggle")  # the most like a click first


@dataclass(frozen=True)
class Widget:
    bus: Bus
    owner: str
    path: str

    @classmethod
    def desktop(cls, bus):
        return cls(bus, f"{_ATSPI}.Registry", "/org/a11y/atspi/accessible/root")

    @property
    def name(self):
        return self.bus.get(self.owner, self.path, f"{_ATSPI}.Accessible.Name")

    @property
    def role(self):
        return self._call("Accessible.GetRoleName")

    @property
    def text(self):
        length = self.bus.get(self.owner, self.path, f"{_ATSPI}.Text.CharacterCount")
        return self._call("Text.GetText", "ii", 0, length)

    @property
    def is_editable(self):
        return self._is(_EDITABLE)

    @property
    def is_focused(self):
        return self._is(_FOCUSED)

    @property
    def can_be_pressed(self):
        has_actions = f"{_ATSPI}.Action" in self._call("Accessible.GetInterfaces")
        is_text = self.role in ("label", "text")
        return has_actions and not is_text and self._is(_SENSITIVE) and self._action() is not None

    def press(self):
        self._call("Action.DoAction", "i", self._action())

    def children(self):
        return [Widget(self.bus, *child) for child in self._call("Accessible.GetChildren")]

    def windows(self, title):
        """Of a program."""
        with suppress(*_GONE_OR_DEAF):
            return [window for window in self.children() if title in window.name]
        return []

    def matching(self, condition):
        """The visible ones inside this, depth first. Those that vanish meanwhile are left out."""
        with suppress(*_GONE_OR_DEAF):
            for child in self.children():
                with suppress(*_GONE_OR_DEAF):
                    if child._is(_VISIBLE):
                        if condition(child):
                            yield child
                        yield from child.matching(condition)

    def _action(self):
        names = [name.lower() for name, _description, _keys in self._call("Action.GetActions")]
        return next((names.index(each) for each in _PRESSES if each in names), None)

    def _is(self, state):
        return bool(self._call("Accessible.GetState")[0] >> state & 1)

    def _call(self, method, *arguments):
        results = self.bus.call(self.owner, self.path, f"{_ATSPI}.{method}", *arguments)
        return results[0] if results else None
