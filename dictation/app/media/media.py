"""The app's side: it only tells the keeper what is wanted, so nothing here holds up dictation."""

import os
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from dictation.app.media.changes import changes_path
from dictation.app.work_thread import WorkThread
from dictation.errors import DictationError
from dictation.program import module_command
from dictation.storage.settings import ALWAYS, LEAVE, Settings


class Media:
    """Sends requests to the keeper process. Call it from one thread only."""

    def __init__(self, folder: Path, on_problem: Callable[[DictationError], None]) -> None:
        self._folder = folder
        self._on_problem = on_problem
        self._keeper: subprocess.Popen[bytes] | None = None
        self._wanted = (LEAVE, LEAVE)
        self._thread = WorkThread("media", on_problem)
        self._thread.post(self._mend)

    def reconcile(self, settings: Settings, *, is_listening: bool) -> None:
        # In the mode `always`, other sound would never come back.
        now = settings.media if is_listening and settings.mode != ALWAYS else LEAVE
        if (settings.media, now) != self._wanted:  # a new setting starts the keeper ahead of time
            self._wanted = (settings.media, now)
            self._thread.post(partial(self._tell, now))

    def close(self, timeout_s: float) -> None:
        self._thread.post(partial(self._end_keeper, timeout_s))
        self._thread.close(timeout_s)

    def _mend(self) -> None:
        if changes_path(self._folder).exists():
            self._tell(LEAVE)

    def _tell(self, wanted: str) -> None:
        if self._keeper is None or self._keeper.poll() is not None:
            self._end_keeper(0)
            arguments = (str(self._folder.absolute()), str(os.getpid()))
            self._keeper = subprocess.Popen(
                [*module_command(f"{__package__}.keeper"), *arguments],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # so that Ctrl+C in a terminal ends only the app
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            threading.Thread(target=self._hear, args=(self._keeper,), daemon=True).start()
        assert self._keeper.stdin
        self._keeper.stdin.write(f"{wanted}\n".encode())

    def _hear(self, keeper: subprocess.Popen[bytes]) -> None:
        assert keeper.stdout
        with keeper.stdout as problems:
            for line in problems:
                cause, _, remedy = line.decode(errors="replace").strip().partition("\t")
                self._on_problem(DictationError(cause, remedy))
        if keeper.wait() > 0:
            self._on_problem(
                DictationError(
                    "The part that changes other programs' sound cannot run here.",
                    "In the settings, under “Other sound”, choose to leave it alone.",
                )
            )

    def _end_keeper(self, timeout_s: float) -> None:
        if self._keeper and self._keeper.stdin:
            self._keeper.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                self._keeper.wait(timeout_s)
