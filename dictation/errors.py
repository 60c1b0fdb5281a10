"""Failures that a user can mend."""

import logging
import sys
import traceback


class DictationError(Exception):
    """A failure with its `cause` and its `remedy`, each in whole sentences."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy
        caller = sys._getframe(1)
        self.place = f"{caller.f_globals['__name__']}:{caller.f_lineno}"
        """Where it was raised. The log gives this, since the message may quote the user."""

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


class CancelledError(Exception):
    """Work was given up on request. Not a failure."""


def reason(error: BaseException) -> str:
    """The gist of a library's error, to quote inside a sentence."""
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return text.strip().splitlines()[0][:200].rstrip(".")


def log_unexpected(error: BaseException) -> None:
    """Log where it happened, and not its message, which could quote what was said."""
    places = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger(__name__).error("Unexpected %s\n%s", type(error).__name__, places)


def explained(error: Exception) -> DictationError:
    if isinstance(error, DictationError):
        return error
    log_unexpected(error)
    return DictationError(
        f"Something unexpected went wrong ({reason(error)}).",
        "Your text is kept. Try again, and report this if it keeps happening.",
    )
