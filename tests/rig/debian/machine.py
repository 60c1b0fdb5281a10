"""A root that runs, with its own mounts and processes, and no network."""

import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.rig.debian.roots import USER_ID

_NAMESPACES = ("--mount", "--pid", "--net", "--ipc")
_COMMAND_S = 180


class Machine:
    def __init__(self, folder, layers, mounts=()):
        """`layers` are only read, the topmost first. `mounts` pairs a folder with its place."""
        self.changes = folder / "changes"
        self.environment = {"PATH": "/usr/sbin:/usr/bin", "LANG": "C.UTF-8"}
        self._started = []
        boot = ("bash", Path(__file__).with_name("boot.sh"), folder, ":".join(map(str, layers)))
        self._holder = subprocess.Popen(
            ["unshare", *_NAMESPACES, "--fork", *boot, *(path for m in mounts for path in m)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        if not self._holder.stdout.readline():
            raise RuntimeError("The machine did not boot. It needs root, and overlayfs.")
        [first] = psutil.Process(self._holder.pid).children()
        self._pid = first.pid

    def path(self, inside):
        """Where we find a file or a socket of the machine's."""
        return Path(f"/proc/{self._pid}/root{inside}")

    def run(self, *command, check=True, **options):
        """What it prints."""
        done = subprocess.run(
            self._entering(command, **options),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_COMMAND_S,
        )
        if check and done.returncode:
            raise RuntimeError(f"{command} failed: {done.stdout}{done.stderr}")
        return done.stdout

    def start(self, *command, log, **options):
        with log.open("a") as file:
            process = Process(
                self._entering(command, **options),
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
            )
        self._started.append(process)
        return process

    @contextmanager
    def frozen(self, name):
        """The machine's process of this name stands still meanwhile."""
        # Those that we start are not descendants of the first process.
        ancestors = (self._holder, *(each for each in self._started if each.poll() is None))
        processes = (p for each in ancestors for p in psutil.Process(each.pid).children(True))
        process = next(each for each in processes if _is_called(each, name))
        process.suspend()
        try:
            yield
        finally:
            process.resume()

    def close(self):
        self._holder.stdin.close()
        self._holder.stdout.close()
        for process in self._started:
            process.kill()
        for process in (*self._started, self._holder):
            process.wait()

    def _entering(self, command, user=USER_ID, environment=None, niceness=0):
        variables = self.environment | (environment or {})
        return [
            *("nice", f"-n{niceness}"),
            *("nsenter", f"--target={self._pid}", *_NAMESPACES, f"-S{user}", f"-G{user}"),
            *("/usr/bin/env", "-i", f"--chdir={variables.get('HOME', '/')}"),
            *(f"{name}={value}" for name, value in variables.items()),
            *map(str, command),
        ]


class Process(subprocess.Popen):
    """Its signals go to the program, since nsenter would not pass them on."""

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(psutil.NoSuchProcess):
                for program in psutil.Process(self.pid).children():
                    program.send_signal(number)
            # nsenter stops when its program does.
            super().send_signal(signal.SIGCONT)


def _is_called(process, name):
    with suppress(psutil.NoSuchProcess):
        return process.name() == name
    return False
