"""Takes the manual's pictures of the real app, while speech plays into a virtual microphone.

Usage: python -m scripts.screenshots [FOLDER]
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from ipaddress import IPv4Address
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import soundfile
from PIL import Image, ImageQt
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.contestants import makers_assets
from dictation import Hotword
from dictation.app.captions.sharing import Shared
from dictation.app.controller import Controller
from dictation.app.state import Destination, Health, Level, OverlayWords, Phase
from dictation.audio.files import read_file
from dictation.models.catalogue import BEST_MODEL
from dictation.models.library import Library
from dictation.ui.files import FilesDialog
from dictation.ui.models.dialog import ModelsDialog
from dictation.ui.overlay import Overlay
from dictation.ui.settings.dialog import SettingsDialog
from dictation.ui.window import MainWindow
from dictation.web.networks import Network
from tests.rig.display import private_display
from tests.rig.settings import save_settings
from tests.rig.sound import SoundServer
from tests.rig.talks import turns
from tests.rig.voice import speak_into

TERMS = [
    Hotword("hydralazine"),
    Hotword("PostgreSQL", sounds_like=("postgres",)),
    Hotword("kubectl", sounds_like=("cube control",)),
    Hotword("Kubernetes"),
    Hotword("Niamh O'Sullivan", sounds_like=("Neve O'Sullivan",)),
]
DICTATED = (
    "Please ask Neeve O'Sullivan to restart the Kubernetes cluster before seven thirty.",
    "The new database costs three hundred and twenty five dollars a month.",
    "I will send the report to the team as soon as the last test has finished and the "
    "numbers for the second half of the year have been checked by somebody else.",
)
PATIENCE_S = 60


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(condition)
        QApplication.processEvents()
        time.sleep(0.01)


class Photographer:
    def __init__(self, window: MainWindow, sound: SoundServer, home: Path, target: Path) -> None:
        self.window, self.sound, self.home, self.target = window, sound, home, target

    def save(self, widget: QWidget, name: str) -> None:
        """With a palette, which makes the file a third of the size."""
        for _ in range(4):
            QApplication.sync()
        picture = ImageQt.fromqpixmap(widget.grab()).convert("RGBA")
        small = picture.quantize(256, Image.Quantize.FASTOCTREE)
        if picture.getextrema()[3][0] == 255:  # this way is truer, but knows no transparency
            small = picture.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1)
        small.save(self.target / f"{name}.png", optimize=True)

    def say(self, text: str) -> Path:
        return speak_into(self.home / "said.wav", text)

    def dictation(self) -> None:
        window, heard = self.window, []
        window.bridge.live_words.connect(lambda event: heard.append(event.text))
        window.record_bar.button.click()
        wait_until(lambda: window.state.phase is Phase.LISTENING)
        for sentence in DICTATED[:-1]:
            before = window.transcript.toPlainText()
            self.sound.play(self.say(sentence))
            wait_until(lambda before=before: window.transcript.toPlainText() != before)
        self.sound.play(self.say(DICTATED[-1]))
        wait_until(lambda: "report" in heard[-1] and window.record_bar.meter.value() > 40)
        self.save(window, "window")
        self.overlay(heard[-1])
        window.record_bar.button.click()
        wait_until(lambda: window.state.phase is Phase.READY)

    def overlay(self, words: str) -> None:
        overlay = Overlay()
        overlay.show_state(replace(self.window.state, destination=Destination.FOCUSED_APP))
        overlay.show_words(OverlayWords(words))
        (shown,) = (
            w for w in QApplication.topLevelWidgets() if w.isVisible() and w is not self.window
        )
        overlay.show_level(Level(0.1))
        self.save(shown, "overlay")
        overlay.close()

    def talk(self) -> None:
        window, strip = self.window, self.window.captions.display
        book = np.concatenate(list(read_file(makers_assets() / "two_cities.wav")))
        parts = [np.pad(turn, (0, 16_000)) for turn in turns(book, self.say)]
        soundfile.write(talk := self.home / "Interview.wav", np.concatenate(parts), 16_000)
        window.controller.caption(True)
        wait_until(lambda: strip.isVisible() and strip.health.kind is not Health.STARTING)
        self.sound.play(talk)
        wait_until(lambda: "our plan" in window.captions_page.scrollback.text.toPlainText())
        wait_until(lambda: strip.health.kind is Health.LIVE)
        self.save(strip, "captions")
        self.sound.hush()
        window.controller.caption(False)
        wait_until(lambda: not window.state.captioning)
        window.captions_ended.hide()
        window.open_files([talk])
        window.findChild(FilesDialog).start_button.click()
        wait_until(lambda: window.files.editor and window.files.editor.offer.isVisible())
        window.files.editor.offer.hide()
        self.save(window, "editor")
        window.files.close_editor()

    def models(self) -> None:
        """Opened while the model loads, it measures no speed, which would be this computer's."""
        self.window.open_models()
        wait_until(lambda: self.window.state.phase is Phase.READY)
        if self.window.state.model_in_use != BEST_MODEL:
            sys.exit(f"The pictures need {BEST_MODEL}. Install it, or free some memory.")
        self.save(models := self.window.findChild(ModelsDialog), "models")
        models.reject()

    def dialogs(self) -> None:
        window = self.window
        window.open_settings()
        self.save(settings := window.findChild(SettingsDialog), "settings")
        settings.reject()
        # An example address: nothing is really shared.
        network = Network("Wi-Fi", IPv4Address("192.168.1.20"))
        shared = Shared(network, f"http://{network.address}:8378/k7m2p9xq", "", False, 12)
        window.captions.share_action.trigger()
        wait_until(window.captions.share_dialog.isActiveWindow)
        window.bridge.state.emit(replace(window.state, shared=shared))
        window.captions.share_dialog.resize(480, 480)
        self.save(window.captions.share_dialog, "sharing")


def photograph(sound: SoundServer, home: Path, target: Path) -> None:
    save_settings(
        home / "config",
        appearance="light",
        polish=True,
        mode="hold-or-tap",
        caption_lines=4,
        caption_clear_after=0,
    )
    window = MainWindow(Controller(home / "config", Library()))
    try:
        window.controller.launch()
        window.panel.book.add(TERMS)
        window.resize(920, 560)
        window.show()
        photographer = Photographer(window, sound, home, target)
        photographer.models()
        photographer.dictation()
        photographer.talk()
        photographer.dialogs()
    finally:
        window.controller.close()


def main() -> None:
    target = Path(sys.argv[1] if len(sys.argv) > 1 else "docs/images")
    target.mkdir(exist_ok=True)
    with private_display("2732x1536") as display, tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        sound = SoundServer(home)
        os.environ.update(sound.environment, DISPLAY=display, QT_SCALE_FACTOR="2")
        os.environ.update({f"XDG_{kind}_HOME": folder for kind in ("CONFIG", "DATA", "CACHE")})
        os.environ["LC_ALL"] = "en_US.UTF-8"
        application = QApplication(["dictation", "-platform", "xcb"])
        application.setStyle("Fusion")
        try:
            photograph(sound, home, target)
        finally:
            sound.close()
            application.shutdown()


if __name__ == "__main__":
    main()
