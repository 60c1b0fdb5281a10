"""What the window does for macOS's Dock, and for clipboard managers."""

import subprocess
import sys

from PySide6.QtCore import QObject, Qt

from dictation.ui.dock import Dock
from dictation.ui.transcript_actions import copy_transcript

ACTIVE, INACTIVE = Qt.ApplicationState.ApplicationActive, Qt.ApplicationState.ApplicationInactive
MAC = """
import sys
from pathlib import Path
import dictation.storage.files
sys.platform = "darwin"
from dictation.storage.settings import settings_file
for folder in sys.argv[1:]:
    print(settings_file(Path(folder)).load_for_start()[0].hotkey)
"""


def test_a_click_on_the_dock_is_told_from_becoming_active(qapp):
    owner, clicks = QObject(), []
    dock = Dock(qapp, owner)
    qapp.applicationStateChanged.emit(INACTIVE)
    dock.clicked.connect(lambda: clicks.append(True))
    for state, so_far in [(ACTIVE, 0), (INACTIVE, 0), (ACTIVE, 0), (ACTIVE, 1)]:
        qapp.applicationStateChanged.emit(state)
        assert len(clicks) == so_far


def test_a_mac_has_another_hotkey_unless_one_was_saved(tmp_path):
    (tmp_path / "settings.toml").write_text('hotkey = "Ctrl+Alt+Space"\n')
    folders = (tmp_path / "new", tmp_path)
    hotkeys = subprocess.check_output([sys.executable, "-c", MAC, *folders], text=True)
    assert hotkeys.split() == ["Ctrl+Shift+D", "Ctrl+Alt+Space"]


def test_what_is_copied_in_private_mode_is_marked_as_secret(open_window, wait, qapp):
    def copy_selection(view):
        view.selectAll()
        view.copy()

    window = open_window(ready=False)
    window.transcript.setPlainText("One.\nTwo.")
    for private in (True, False):
        window.controller.change_settings(private=private)
        wait(lambda private=private: window.state.settings.private == private)
        for copy in (copy_transcript, copy_selection):
            copy(window.transcript)
            data = qapp.clipboard().mimeData()
            assert data.text() == "One.\nTwo."
            assert (data.data("x-kde-passwordManagerHint") == b"secret") == private
            qapp.clipboard().clear()
