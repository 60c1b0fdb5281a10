"""Text that the user copies in private mode, marked so that clipboard managers leave it out."""

import sys
from importlib import import_module

from PySide6.QtCore import QMimeData, QTimer

_LINUX_MARK = "x-kde-passwordManagerHint"
# It also covers Windows' own history, and its cloud clipboard.
_WINDOWS_MARK = 'application/x-qt-windows-mime;value="ExcludeClipboardContentFromMonitorProcessing"'
_MAC_MARK = "org.nspasteboard.ConcealedType"


def concealed(text: str) -> QMimeData:
    data = QMimeData()
    data.setText(text)
    if sys.platform == "darwin":
        QTimer.singleShot(0, _mark_pasteboard)  # Qt would give the mark another name
    else:
        data.setData(_WINDOWS_MARK if sys.platform == "win32" else _LINUX_MARK, b"secret")
    return data


def _mark_pasteboard() -> None:
    pasteboard = import_module("AppKit").NSPasteboard.generalPasteboard()
    pasteboard.addTypes_owner_([_MAC_MARK], None)
    pasteboard.setString_forType_("", _MAC_MARK)
