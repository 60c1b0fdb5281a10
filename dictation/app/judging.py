"""The judge in the running app, where no sentence may wait for a download."""

import threading
from collections.abc import Callable, Sequence
from functools import partial

from dictation.app.work_thread import Work, WorkThread
from dictation.errors import DictationError
from dictation.judge.on_demand import OnDemandJudge
from dictation.models.catalogue import JUDGE, find_entry
from dictation.models.library import Library
from dictation.models.progress import Watcher


class AppJudge:
    """Any thread may call it. If it is not installed, the first sentence in doubt fetches it."""

    def __init__(self, library: Library, on_notice: Callable[[DictationError], None]) -> None:
        self._library = library
        self._on_notice = on_notice
        self._watcher = Watcher()
        self._thread = WorkThread("judge", on_notice)
        self._fetching = threading.Lock()
        self._ahead: Work | None = None
        self._is_at_hand = False
        """Whether the model is installed, so that a call needs no download."""
        self.unload()

    def __call__(self, texts: Sequence[str]) -> Sequence[float]:
        if not self._is_at_hand and self._fetching.acquire(blocking=False):
            self._is_at_hand = self._library.is_installed(JUDGE)
            if not self._is_at_hand:
                self._thread.post(self._fetch)
        return self._judge(texts) if self._is_at_hand else ()

    def load_if_installed(self) -> None:
        if self._library.is_installed(JUDGE):
            self._is_at_hand = True
            self._thread.post(partial(self._judge, ()))

    def unload(self) -> None:
        self._judge = OnDemandJudge(
            partial(self._library.load_judge, self._watcher), self._on_notice
        )

    def work_ahead(self, polish_partial: Work) -> None:
        """Polish the newest partial in the background, so that the final's scores are cached."""
        self._ahead = polish_partial
        self._thread.post(self._polish_newest)

    def close(self, timeout_s: float) -> None:
        self._watcher.cancel.set()
        self._thread.close(timeout_s)

    def _polish_newest(self) -> None:
        work, self._ahead = self._ahead, None
        if work:
            work()

    def _fetch(self) -> None:
        size = find_entry(JUDGE).size_text
        self._on_notice(
            DictationError(
                f"Dictation is fetching the model that tells commands from words ({size}, once).",
                "Until then, words that are in doubt stay as they were said.",
            )
        )
        self._judge(())
        self._is_at_hand = True
