"""A private PulseAudio with a virtual microphone. It never touches the user's own."""

import os
import signal
import subprocess
import time
from pathlib import Path

_MICROPHONE = (
    *("module-remap-source", "master=feed.monitor", "source_name=mic"),
    "source_properties=\"device.description='Desk microphone'\"",
)


class SoundServer:
    def __init__(self, folder: Path, *, microphone: bool = True):
        self.environment = {
            "PULSE_SERVER": f"unix:{folder}/native",
            "PULSE_RUNTIME_PATH": str(folder),
            "PULSE_STATE_PATH": str(folder),
            "PULSE_COOKIE": str(folder / "cookie"),
        }
        self._players = []
        # Not 16 kHz mono, so that every test goes through the mix-down and the resampler.
        sound = "rate=44100 channels=2 format=s16le norewinds=1"
        modules = [
            f"module-native-protocol-unix socket={folder}/native auth-anonymous=1",
            f"module-null-sink sink_name=feed {sound}",
        ]
        if microphone:
            modules.append(" ".join(_MICROPHONE))
        self._folder, self._modules = folder, modules
        self._last_source = "mic" if microphone else "feed"
        self.start()

    def start(self):
        """Also again, after `close`."""
        self.process = subprocess.Popen(
            [
                *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1"),
                *("--use-pid-file=no", "--realtime=no", "--high-priority=no"),
                *(f"--load={module}" for module in self._modules),
            ],
            env=self._env() | {"HOME": str(self._folder), "DBUS_SESSION_BUS_ADDRESS": "disabled:"},
            stderr=subprocess.DEVNULL,
        )
        deadline = time.monotonic() + 30
        while self._last_source not in self.pactl("list", "short", "sources"):
            if time.monotonic() > deadline:
                self.close()
                raise RuntimeError("PulseAudio did not start")
            time.sleep(0.05)

    def _env(self):
        return os.environ | self.environment

    def pactl(self, *arguments):
        command = ["pactl", *arguments]
        return subprocess.run(command, env=self._env(), capture_output=True, text=True).stdout

    def recordings(self):
        """A line for each stream that a program has open."""
        lines = self.pactl("list", "short", "source-outputs").splitlines()
        return [line for line in lines if "remap" not in line]

    def unplug(self):
        self.pactl("unload-module", "module-remap-source")

    def plug_in(self):
        """It comes back under a new index."""
        self.pactl("load-module", *_MICROPHONE)

    def add_speakers(self):
        self.pactl("load-module", "module-null-sink", "sink_name=speakers", "norewinds=1")
        self.pactl("set-default-sink", "speakers")
        self.pactl("set-default-source", "mic")

    def play(self, path, sink="feed"):
        """What goes to the feed comes out of the microphone."""
        command = ["paplay", "--latency-msec=100", f"--device={sink}", str(path)]
        self._players.append(subprocess.Popen(command, env=self._env()))
        return self._players[-1]

    def hush(self):
        while self._players:
            _end(self._players.pop())

    def close(self):
        self.hush()
        _end(self.process)


def _end(process):
    process.kill()
    process.wait()


FAULTS = {
    "unplugged": (SoundServer.unplug, SoundServer.plug_in),
    "server dies": (SoundServer.close, SoundServer.start),
    "server freezes": (
        lambda sound: sound.process.send_signal(signal.SIGSTOP),
        lambda sound: sound.process.send_signal(signal.SIGCONT),
    ),
    "muted": (
        lambda sound: sound.pactl("set-source-mute", "mic", "1"),
        lambda sound: sound.pactl("set-source-mute", "mic", "0"),
    ),
}
"""How to cause each, and how to end it."""
