"""Sharing captions and serving other programs, from the real window. Everything is on loopback."""

import socket
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest
from PySide6.QtWidgets import QApplication

from dictation import Hotword
from dictation.app.state import Health
from dictation.pipeline.scheduler import Priority, Scheduler
from dictation.ui.captions import sharing
from dictation.ui.settings.dialog import SettingsDialog
from dictation.web.networks import THIS_COMPUTER, find_network
from tests.web.conftest import client_for
from tests.web.test_room import messages, opened, status, texts


def is_closed(address):
    try:
        status(address)
    except ConnectionError:
        return True
    return False


@pytest.fixture
def dialog(window, monkeypatch):
    monkeypatch.setattr(
        sharing, "find_networks", lambda: [THIS_COMPUTER, find_network("127.0.0.2")]
    )
    monkeypatch.setattr("dictation.web.room.USUAL_PORT", 0)
    window.captions_page.share.click()
    yield window.captions.share_dialog
    window.captions.share_dialog.hide()
    window.captions.display.hide()


def test_the_room_reads_the_captions_and_a_sign_shows_until_they_end(
    window, dialog, wait, sound, sentence
):
    display = window.captions.display
    window.panel.book.add([Hotword("BestOfTimes"), Hotword("Unsaid")])
    assert dialog.audience.text() == "Only programs on this computer can read along."
    dialog.network.setCurrentIndex(1)
    dialog.switch.click()
    wait(lambda: window.state.shared and display.health.kind is not Health.STARTING)
    address = f"http://{dialog.address.text()}"
    assert address.startswith("http://127.0.0.2:")
    with opened(f"{address}/captions") as stream:
        wait(lambda: dialog.readers.text() == "1 reading")
        dialog.may_save.click()
        dialog.copy_obs.click()
        assert status(QApplication.clipboard().text()) == 200
        dialog.close_button.click()
        sound.play(sentence)
        wait(lambda: "BestOfTimes" in window.captions_page.scrollback.text.toPlainText())
        assert window.captions_page.shared.text() == "Shared, 1 reading"
        assert display.health.text.startswith("Shared, 1 reading · ")
        window.captions_page.switch.click()
        wait(lambda: not window.state.captioning)
        received = list(messages(stream))
    assert texts(received) == [window.controller.caption_record.transcript().text]
    assert received[-1] == {"maySave": True, "hasEnded": True}
    assert "Unsaid" not in str(received)
    assert is_closed(address)
    assert (window.captions_page.shared.text(), dialog.switch.text()) == ("", "Start sharing")


def test_private_mode_ends_sharing_and_lets_none_begin(window, dialog, wait):
    dialog.switch.click()
    wait(lambda: window.state.shared)
    first = window.state.shared.address
    window.controller.change_settings(private=True)
    wait(lambda: "Sharing has stopped" in window.news.problem.message.text())
    wait(lambda: not window.state.shared and "Shared" not in window.captions.display.health.text)
    assert is_closed(first)
    dialog.switch.click()
    wait(lambda: "not shared in private mode" in dialog.problem.text())
    window.controller.change_settings(private=False)
    dialog.switch.click()
    wait(lambda: window.state.shared)
    assert window.state.shared.address[-8:] != first[-8:]
    dialog.switch.click()
    wait(lambda: not window.state.shared)
    assert window.state.captioning


def test_the_switch_serves_the_apps_model_and_lists_after_dictation(
    window, wait, sentence, monkeypatch
):
    monkeypatch.delenv("DICTATION_API_KEY", raising=False)
    window.panel.book.add([Hotword("BestOfTimes")])
    settings = SettingsDialog(window, window.controller, "Advanced")
    assert not (window.controller.folder / "api-key").exists()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        settings.fields["serve"].click()
        settings.fields["serve_port"].setValue(port)
        settings.accept()
        wait(
            lambda: f"Cannot listen on 127.0.0.1, port {port}" in window.news.problem.message.text()
        )
    copied = []
    for name in ("address", "key"):
        settings.fields[f"serve_{name}_copy"].click()
        copied.append(QApplication.clipboard().text())
    for is_on in (False, True):
        window.controller.change_settings(serve=is_on)
    wait(lambda: not is_closed(copied[0]))
    priorities, run = set(), Scheduler.run

    def watched(self, work, priority, **how):
        priorities.add(priority)
        return run(self, work, priority, **how)

    monkeypatch.setattr(Scheduler, "run", watched)
    audio = client_for(*copied).audio
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(audio.transcriptions.create, file=sentence, model="whisper-1")
        wait(answer.done)
    assert "BestOfTimes" in answer.result().text
    assert priorities == {Priority.FILES}
    assert window.controller.history.search("", 9) == []
    with pytest.raises(openai.BadRequestError, match="knows only “en”"):
        audio.transcriptions.create(file=sentence, model="whisper-1", language="de")
    window.controller.change_settings(serve=False)
    wait(lambda: is_closed(copied[0]))
