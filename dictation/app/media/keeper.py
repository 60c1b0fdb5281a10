"""The process that pauses or turns down media. It outlives a crash of the app, to undo that.

Each line of its input is a value of the setting `media`, and each of its output a problem.
"""

import os
import queue
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock

from dictation.app.media.changes import changes_path
from dictation.app.media.quieting import Quieting
from dictation.errors import DictationError, explained, reason
from dictation.storage.settings import LEAVE

_RETRY_S = 1.0


def _keep(folder: Path, app_process: int) -> None:
    requests: queue.SimpleQueue[str | None] = queue.SimpleQueue()
    told: set[str] = set()

    def listen() -> None:
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as lines:
            for line in lines:
                requests.put(line.decode().strip())
        requests.put(None)

    def attempt(work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            problem = _explained(error)
            if problem.cause not in told:
                told.add(problem.cause)
                line = f"{problem.cause}\t{problem.remedy}\n"
                with suppress(OSError):  # the app may be gone
                    os.write(sys.stdout.fileno(), line.encode(errors="replace"))

    threading.Thread(target=listen, daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *_: requests.put(None))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # The keeper of an app that has just crashed may still be at work.
    with FileLock(changes_path(folder).with_suffix(".lock")):
        quieting = Quieting(folder, app_process)
        attempt(quieting.load)
        request: str | None = LEAVE
        while request is not None:
            if requests.empty():  # or else this request is out of date
                attempt(quieting.undo)
                if request != LEAVE:
                    attempt(partial(quieting.begin, request))
            is_unfinished = request == LEAVE and quieting.has_changes
            with suppress(queue.Empty):
                request = requests.get(timeout=_RETRY_S if is_unfinished else None)
        attempt(quieting.undo)


def _explained(error: Exception) -> DictationError:
    if not isinstance(error, OSError):
        return explained(error)
    return DictationError(
        f"Other programs' sound cannot be changed ({reason(error)}).",
        "In the settings, under “Other sound”, choose something else.",
    )


if __name__ == "__main__":
    _keep(Path(sys.argv[1]), int(sys.argv[2]))
