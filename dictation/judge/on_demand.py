"""A judge that is loaded when the first sentence is in doubt, since most runs have none."""

import threading
from collections.abc import Callable, Sequence

from dictation.errors import CancelledError, DictationError
from dictation.text.proposals import Judge


class OnDemandJudge:
    """If it cannot be loaded or run, that is reported once, and it gives no scores from then on."""

    def __init__(self, load: Callable[[], Judge], notify: Callable[[DictationError], None]) -> None:
        self._load, self._notify = load, notify
        self._judge: Judge | None = None
        self._lock = threading.Lock()

    def __call__(self, texts: Sequence[str]) -> Sequence[float]:
        with self._lock:
            try:
                self._judge = self._judge or self._load()
                return self._judge(texts)
            except CancelledError:
                raise
            except DictationError as error:
                self._judge = lambda _: ()
                cause = f"Words that are in doubt stay as they were said. {error.cause}"
                self._notify(DictationError(cause, error.remedy))
                return ()
