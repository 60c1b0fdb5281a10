"""The version, and where the licences are."""

import sys
from importlib.metadata import version

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMessageBox, QWidget

from dictation.models.catalogue import catalogue
from dictation.program import LICENCES
from dictation.ui.theme import icon


def about_box(parent: QWidget) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("About Dictation")
    box.setIconPixmap(icon("icon").pixmap(64))
    box.setText(f"Dictation {version('dictation')}")
    credits_owed = " ".join(entry.credit for entry in catalogue().values() if entry.credit)
    box.setInformativeText(
        "Offline speech to text, under the MIT licence. It runs NVIDIA's Parakeet, OpenAI's "
        "Whisper, Moonshine AI's Moonshine and Silero's voice detector, and uses Qt under the "
        f"LGPL and wordfreq's word lists under CC BY-SA 4.0.\n\n{credits_owed}"
    )
    box.addButton(QMessageBox.StandardButton.Close)
    if (licences := sys.prefix / LICENCES).exists():
        show = box.addButton("Licences", QMessageBox.ButtonRole.HelpRole)
        show.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(licences)))
    return box
