"""The app's log. It must never hold what was said, so it takes no exception's message."""

import faulthandler
import logging
import sys
import threading
from contextlib import suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from dictation.errors import log_unexpected

_LOG, _CRASHES = "dictation.log", "crashes.log"
_MOST_BYTES = 500_000


def start_log(folder: Path) -> None:
    """The app runs without one if the disk refuses."""
    logging.raiseExceptions = False
    with suppress(OSError):
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        handler = _PrivateLog(folder / _LOG, maxBytes=_MOST_BYTES, backupCount=2)
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        logger = logging.getLogger("dictation")
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        sys.excepthook = lambda _kind, error, _traceback: _log_uncaught(error)
        threading.excepthook = lambda raised: _log_uncaught(raised.exc_value)
        # A file of its own, since Windows cannot rotate one that is held open.
        crashes = _open_private(folder / _CRASHES)
        if crashes.tell() > _MOST_BYTES:
            crashes.truncate(0)
        faulthandler.enable(crashes, all_threads=False)


def log_tail(folder: Path, lines: int) -> str:
    """The last lines of the log, and of the record of crashes."""
    parts = []
    for name in (_LOG, _CRASHES):
        with suppress(OSError):
            if tail := (folder / name).read_text("utf-8", "replace").splitlines()[-lines:]:
                parts.append("\n".join([f"{name}:", *tail]))
    return "\n\n".join(parts)


class _PrivateLog(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        return _open_private(Path(self.baseFilename))


def _open_private(path: Path) -> TextIOWrapper:
    path.touch(mode=0o600)
    return path.open("a", encoding="utf-8", errors="backslashreplace")


def _log_uncaught(error: BaseException | None) -> None:
    if error:
        log_unexpected(error)
        sys.__excepthook__(type(error), error, error.__traceback__)
