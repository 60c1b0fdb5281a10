"""Takes pictures of the real window while a recording plays into a virtual microphone.

Usage: python -m scripts.screenshots RECORDING FOLDER [TERM...]
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication

from dictation import Hotword
from dictation.app.controller import Controller
from dictation.app.state import Phase
from dictation.models.library import Library
from dictation.ui.window import MainWindow
from tests.rig.display import private_display
from tests.rig.sound import SoundServer


def wait_until(condition: Callable[[], bool]) -> None:
    while not condition():
        QApplication.processEvents()
        time.sleep(0.01)


def photograph(sound: SoundServer, recording: Path, target: Path, terms: list[str]) -> None:
    for appearance in ("light", "dark"):
        with tempfile.TemporaryDirectory() as config:
            window = MainWindow(Controller(Path(config), Library()))
            window.controller.launch()
            window.controller.change_settings(appearance=appearance, guide=False)
            window.panel.book.add(
                Hotword(term, sounds_like=tuple(forms))
                for term, *forms in (text.split("=") for text in terms)
            )
            window.show()
            window.record_bar.button.click()
            wait_until(lambda window=window: window.state.phase is Phase.LISTENING)
            player = sound.play(recording)
            wait_until(lambda player=player: player.poll() is not None)
            QApplication.processEvents()
            window.grab().save(str(target / f"window-{appearance}.png"))
            window.controller.close()
            window.hide()


def main() -> None:
    recording, target, *terms = sys.argv[1:]
    with private_display("2400x1600") as display, tempfile.TemporaryDirectory() as folder:
        sound = SoundServer(Path(folder))
        os.environ.update(sound.environment, DISPLAY=display, QT_SCALE_FACTOR="2")
        application = QApplication(["dictation"])
        application.setStyle("Fusion")
        try:
            photograph(sound, Path(recording), Path(target), terms)
        finally:
            sound.close()
            application.shutdown()


if __name__ == "__main__":
    main()
