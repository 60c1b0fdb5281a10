"""Passes text through a program of the user's own."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

from dictation.errors import CancelledError, DictationError, reason
from dictation.storage.settings import Profile

_MOST_BYTES = 100_000
_POLL_S = 0.05


def through_program(text: str, profile: Profile, cancelled: threading.Event) -> str:
    """What the profile's program prints when it is given `text`. No shell is involved."""
    try:
        printed = _run(profile.last_step_arguments, text, profile.last_step_timeout, cancelled)
        if not (result := printed.decode().replace("\r\n", "\n").strip()):
            raise ValueError("it printed nothing")
    except (OSError, ValueError) as error:
        raise DictationError(
            f"The text is typed without “{profile.last_step}”, which failed ({reason(error)}).",
            "Check the program in Settings › Apps.",
        ) from error
    return result


def _run(arguments: list[str], text: str, timeout_s: float, cancelled: threading.Event) -> bytes:
    if not arguments:
        raise ValueError("it names no program")
    process = subprocess.Popen(
        arguments,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # it could quote what was said, and no log may hold that
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    printed = bytearray()
    talk = threading.Thread(target=_talk, args=(process, text, printed), daemon=True)
    talk.start()
    gives_up_at = time.monotonic() + timeout_s
    try:
        while talk.is_alive():
            if cancelled.is_set():
                raise CancelledError
            if time.monotonic() > gives_up_at:
                raise ValueError(f"it took more than {timeout_s:g} s")
            talk.join(_POLL_S)
    finally:
        if process.returncode is None:
            _kill(process)
    if len(printed) > _MOST_BYTES:
        raise ValueError(f"it printed more than {_MOST_BYTES // 1000} kB")
    if process.returncode:
        raise ValueError(f"it ended with status {process.returncode}")
    return bytes(printed)


def _talk(process: "subprocess.Popen[bytes]", text: str, printed: bytearray) -> None:
    """Send the text and read the answer. Unlike `communicate`, this stops at a size limit."""
    assert process.stdin
    assert process.stdout
    with suppress(OSError), process.stdin:  # it need not read
        process.stdin.write(f"{text}\n".encode())
    with process.stdout:
        printed += process.stdout.read(_MOST_BYTES + 1)
    if len(printed) <= _MOST_BYTES:
        process.wait()


def _kill(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:  # with whatever it has started
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
