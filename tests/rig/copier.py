"""Copies a picture, HTML and a file list, or prints a digest of each type on the clipboard."""

import hashlib
import json
import random
import sys

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QClipboard, QGuiApplication

application = QGuiApplication(["copier"])
clipboard = application.clipboard()
if sys.argv[1] == "copy":
    data = QMimeData()
    data.setData("image/png", random.Random(0).randbytes(3_000_000))
    data.setData("text/html", b"<b>bold</b>")
    data.setData("text/uri-list", b"file:///a%20file\r\n")
    clipboard.setMimeData(data)
    clipboard.setText("selected", QClipboard.Mode.Selection)
    print("copied", flush=True)
    application.exec()
else:
    digests = {}
    for mode in (QClipboard.Mode.Clipboard, QClipboard.Mode.Selection):
        data = clipboard.mimeData(mode)
        for kind in data.formats() if data else ():
            if "/" in kind and "qt-image" not in kind:
                digests[f"{mode.name} {kind}"] = hashlib.sha256(data.data(kind).data()).hexdigest()
    print(json.dumps(digests))
