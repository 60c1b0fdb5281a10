"""What the app does for each command that comes over the channel."""

import threading
from collections.abc import Callable
from functools import partial

from dictation.app.controller import Controller
from dictation.app.state import Destination, Request
from dictation.errors import DictationError

_STARTING_S = 4.0


def obey(controller: Controller, shown: threading.Event, command: str) -> str:
    """`shown` is set once the front end is up."""
    if command == "status":
        # A script that waits for us must not then have its focus taken by our window.
        shown.wait(_STARTING_S)
        return controller.settled_state().status
    if command == "hotkey":
        return controller.settled_state().hotkey
    actions: dict[str, Callable[[], None]] = {
        "start": partial(controller.start, Destination.FOCUSED_APP),
        "stop": controller.stop,
        "toggle": controller.toggle,
        "cancel": controller.cancel,
        "insert": controller.insert,
        "show": partial(controller.reports.put, Request.SHOW),
        "quit": partial(controller.reports.put, Request.QUIT),
    }
    if command not in actions:
        raise DictationError(
            "The running app does not know that command.", "Quit it, and start it again."
        )
    actions[command]()
    return "ok"
