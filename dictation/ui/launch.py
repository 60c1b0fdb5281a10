"""Starts the app."""

import gc
import os
import signal
import sys
import threading
from contextlib import closing, suppress
from functools import partial
from importlib import import_module

from dictation.app.control.channel import AlreadyRunningError, Channel, NotRunningError, send
from dictation.errors import DictationError, reason
from dictation.storage.files import config_folder, local_folder
from dictation.storage.log import start_log

_TERMINAL_REMEDY = "Without a desktop, use “dictation listen” or “dictation transcribe”."


def run_app(background: bool) -> int:
    """If it is running already, that one shows its window."""
    try:
        channel = Channel(config_folder())
    except AlreadyRunningError:
        # One that is just starting cannot be reached yet, and shows its window anyway.
        with suppress(NotRunningError):
            send(config_folder(), "status" if background else "show")
        return 0
    with closing(channel):
        return _run(channel, background)


def _run(channel: Channel, background: bool) -> int:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise DictationError(
            "There is no display to open the window on.",
            f"Start Dictation from a desktop. {_TERMINAL_REMEDY}",
        )
    # Late, since a second launch only shows the window. Modules are never garbage, and without
    # them a collection takes a fraction of the time, also in the middle of a sentence.
    gc.disable()
    from dictation.app.control.remote import obey
    from dictation.app.controller import Controller
    from dictation.app.diagnostics import log_folder
    from dictation.desktop.launcher import APP_ID
    from dictation.desktop.parent_window import ParentWindow
    from dictation.models.library import Library

    gc.freeze()
    gc.enable()
    start_log(log_folder())
    import_module("shiboken6")  # Qt's binding crashes if another thread imports while it starts
    controller = Controller(config_folder(), Library(), local_folder())
    # First, so that the model and the microphone get ready while Qt does.
    controller.launch()
    parent_window = ParentWindow()
    controller.join_desktop(parent_window.get)
    shown = threading.Event()
    channel.serve(partial(obey, controller, shown))
    if channel.problem:
        controller.reports.put(channel.problem)
    try:
        from PySide6.QtCore import qInstallMessageHandler
        from PySide6.QtWidgets import QApplication

        from dictation.ui.application import Application
        from dictation.ui.theme import icon
        from dictation.ui.window_handle import WindowHandle
    except ImportError as error:
        controller.close()
        raise DictationError(
            f"The window needs a library that is missing ({reason(error)}).",
            "On Debian or Ubuntu: sudo apt install libegl1 libgl1 libxkbcommon0 libdbus-1-3 "
            "libfontconfig1 libglib2.0-0",
        ) from error

    qInstallMessageHandler(_explain_fatal_message)
    application = QApplication(["dictation"])
    qInstallMessageHandler(None)
    application.setApplicationName("Dictation")
    application.setDesktopFileName(APP_ID)
    application.setStyle("Fusion")
    application.setWindowIcon(icon("icon"))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would keep Python from seeing it
    app = Application(controller, application)
    if not background:
        app.window.show()
    WindowHandle(application, app.window, parent_window.set)
    app.window.bridge.call_soon(shown.set)
    return application.exec()


def _explain_fatal_message(kind: object, _context: object, _message: str) -> None:
    """Qt aborts when it cannot reach a display, so there is no exception to catch."""
    from PySide6.QtCore import QtMsgType

    if kind is QtMsgType.QtFatalMsg:
        print(
            "Error: The window cannot connect to the display. Check that DISPLAY or "
            "WAYLAND_DISPLAY names a running desktop, and that libxcb-cursor0 and the other X11 "
            f"libraries that Qt needs are installed. {_TERMINAL_REMEDY}",
            file=sys.stderr,
            flush=True,
        )
        os._exit(1)
