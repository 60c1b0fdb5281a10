"""Gives the user's own input method back, also when we are killed.

When a program that registered an engine goes away, IBus is left with no engine at all, whichever
was in use. So the user's is always chosen again after that.
"""

import subprocess
import sys
import time
from contextlib import closing, suppress

from dictation.desktop.ibus.bus import Bus
from dictation.desktop.ibus.values import ENGINE_NAME
from dictation.errors import explained
from dictation.program import module_command

_LEAVING_S = 5.0
_POLL_S = 0.002
# At the end of its input, it runs its arguments with the last line, unless that is empty.
_WAIT_FOR_OUR_END = 'while read -r line; do last=$line; done; [ -z "$last" ] || exec "$@" "$last"'


def give_back(address: str, engine: str) -> None:
    """After the connection that registered our engine has been closed."""
    with closing(Bus(address)) as bus:
        gives_up_at = time.monotonic() + _LEAVING_S
        while ENGINE_NAME in bus.engines_registered() and time.monotonic() < gives_up_at:
            time.sleep(_POLL_S)
        if bus.engine_in_use() != engine:
            bus.call("SetGlobalEngine", "s", engine)


class CrashGuard:
    """A shell that calls `give_back` if this process ends before it is closed."""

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
    give_back(*sys.argv[1:])
