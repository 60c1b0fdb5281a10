"""A real media player, mpv, which is asked and told things as its own window would."""

import json
import socket
import subprocess
from contextlib import suppress

from tests.rig.desktop import wait_for


class Player:
    """It uses the session bus and the sound server of this process's environment."""

    def __init__(self, path, *options):
        self._path = path
        self.process = subprocess.Popen(
            [
                *("mpv", "--no-config", "--script=/etc/mpv/scripts/mpris.so", "--no-terminal"),
                *("--ao=pulse", "--pulse-latency-hacks=no", "--load-osd-console=no", "--osc=no"),
                *("--load-stats-overlay=no", "--ytdl=no", f"--input-ipc-server={path}", *options),
                "av://lavfi:sine=frequency=220",
            ]
        )
        wait_for(lambda: self._ask("get_property", "current-ao"))

    @property
    def is_paused(self):
        return self._ask("get_property", "pause")

    def set_paused(self, paused):
        self._ask("set_property", "pause", paused)

    def close(self):
        self.process.kill()
        self.process.wait()

    def _ask(self, *command):
        with suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(self._path))
            connection.sendall(json.dumps({"command": command}).encode() + b"\n")
            with connection.makefile() as lines:
                return next(each for each in map(json.loads, lines) if "error" in each).get("data")
        return None
