"""Gives the user's own input method back, also when we are killed.

When a program that registered an engine goes away, IBus is left with no engine at all, whichever
was in use. So the user's is always chosen again after that.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress

from jeepney import MatchRule, message_bus
from jeepney.low_level import HeaderFields, Message

from dictation.desktop.ibus.bus import IBUS, Bus, RefusedError
from dictation.desktop.ibus.values import ENGINE_NAME
from dictation.errors import explained
from dictation.program import module_command

_CHOOSE = "SetGlobalEngine"
_LEAVING_S = 5.0
_POLL_S = 0.002
# At the end of its input, it runs its arguments with the last line, unless that is empty.
_WAIT_FOR_OUR_END = 'while read -r line; do last=$line; done; [ -z "$last" ] || exec "$@" "$last"'


class UsersEngine:
    """Follows which engine the user wants, on a connection that outlasts our engine's.

    It goes by requests, not by changes: an engine can take seconds to start, and IBus cancels the
    request for it as soon as we make another.
    """

    def __init__(self, address: str, on_change: Callable[[str], None] = lambda _: None) -> None:
        self.name = ""
        self._on_change = on_change
        self._bus = Bus(address, self._on_message)

    def follow(self) -> None:
        self._note(self._bus.engine_in_use())
        requests = MatchRule(type="method_call", interface=IBUS.interface, member=_CHOOSE)
        self._bus.ask(message_bus.AddMatch(requests))

    def replace_ours(self) -> None:
        if self._bus.engine_in_use() == ENGINE_NAME and self.name:
            self._bus.call(_CHOOSE, "s", self.name)

    def give_back(self) -> None:
        """After the connection that registered our engine has been closed."""
        gives_up_at = time.monotonic() + _LEAVING_S
        while ENGINE_NAME in self._bus.engines_registered() and time.monotonic() < gives_up_at:
            time.sleep(_POLL_S)
        given = ""
        # The user may ask for another meanwhile.
        while self._bus.engine_in_use() != self.name and self.name != given:
            with suppress(RefusedError):
                self._bus.call(_CHOOSE, "s", given := self.name)

    def close(self) -> None:
        self._bus.close()

    def _on_message(self, message: Message) -> None:
        fields = message.header.fields
        is_request = fields.get(HeaderFields.member) == _CHOOSE
        if is_request and fields.get(HeaderFields.sender) != self._bus.unique_name:
            self._note(*message.body)

    def _note(self, name: str) -> None:
        if name != ENGINE_NAME:
            self.name = name
            self._on_change(name)


class CrashGuard:
    """A shell that gives the user's engine back if this process ends before it is closed."""

    def __init__(self, address: str) -> None:
        try:
            self._shell = subprocess.Popen(
                ["/bin/sh", "-c", _WAIT_FOR_OUR_END, "sh", *module_command(__name__), address],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                cwd="/",
            )
        except OSError as error:
            raise explained(error) from error

    def remember(self, engine: str) -> None:
        assert self._shell.stdin
        with suppress(OSError, ValueError):
            self._shell.stdin.write(f"{engine}\n".encode())

    def close(self) -> None:
        self._shell.communicate(b"\n")


if __name__ == "__main__":
    with closing(UsersEngine(sys.argv[1])) as users_own:
        users_own.name = sys.argv[2]
        users_own.give_back()
