"""The model manager, with a hub on the loopback interface."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from benchmarks.contestants import makers_assets
from dictation.app.state import Phase
from dictation.models import graphs as graphs_module
from dictation.models import library as library_module
from dictation.models.catalogue import catalogue, word_errors
from dictation.models.choice import three_choices
from dictation.models.library import KEEP_DOWNLOADS, Library
from dictation.models.speed import Speeds, measure
from dictation.ui.about import about_box
from dictation.ui.models.dialog import ModelsDialog

YES, NO = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No


@pytest.fixture
def manager(open_window, wait, tmp_path, monkeypatch):
    monkeypatch.setattr(QMessageBox, "question", lambda *_: YES)
    window = open_window(library=Library(tmp_path / "models"))
    window.open_models()
    wait(lambda: window.model_tasks.speeds.measured and not window.model_tasks.doing)
    return window.findChild(ModelsDialog)


def cells(manager):
    columns = range(manager.table.columnCount())
    return [manager.table.item(manager.table.currentRow(), column).text() for column in columns]


def test_it_opens_on_three_choices_and_the_rest_are_one_click_away(open_window, qtbot, wait):
    Speeds().note("whisper-base", 28)
    window = open_window()
    window.open_models()
    manager = window.findChild(ModelsDialog)
    cards = manager.choices.cards
    assert [card.title.text() for card in cards] == [
        "Parakeet v3",
        "Whisper base",
        "Moonshine tiny",
    ]
    assert cards[0].facts.text() == "95 of 100 words right\nAbout 20× real speed\n25 languages"
    assert not manager.table.isVisible()
    qtbot.mouseClick(cards[1], Qt.MouseButton.LeftButton)
    assert manager.selected == "whisper-base"
    manager.activateWindow()
    wait(cards[1].button.hasFocus)
    qtbot.keyClick(cards[1].button, Qt.Key.Key_Right)
    assert manager.selected == "moonshine-tiny"
    manager.language.setCurrentIndex(manager.language.findData("ja"))
    manager.language.activated.emit(0)
    assert cards[0].title.text() == "Whisper small"
    assert cards[1].facts.text().startswith("74 of 100 characters right")
    manager.all_button.click()
    assert manager.table.isVisible()
    manager.select("whisper-medium")
    assert not any(card.button.isChecked() for card in cards)


@pytest.mark.parametrize("translates", [False, True])
@pytest.mark.parametrize("language", ["en", "de", "ja", "en,zh", "auto", ""])
def test_the_three_choices_know_the_language(language, translates):
    entries = three_choices(language, translates=translates)
    assert len({entry.name for entry in entries}) == 3
    assert all(e.knows(language) and (e.translates or not translates) for e in entries)
    assert language not in ("en", "de", "ja") or language in word_errors()[entries[1].name]


def test_download_cancel_resume_measure_use_and_remove(hub, manager, wait):
    window, first = manager.parent(), manager.selected
    hub.fault = "stalls"
    manager.select("moonshine-tiny")
    assert cells(manager) == ["Moonshine tiny", "English", "44 MB", "MIT", "", ""]
    manager.main_button.click()
    wait(lambda: manager.activity.bar.value() > 100)
    manager.activity.action.click()
    hub.fault = None
    hub.unstall.set()
    wait(lambda: manager.main_button.text() == "Resume" and manager.main_button.isEnabled())
    assert cells(manager)[-1].endswith("% downloaded")
    manager.main_button.click()
    wait(lambda: cells(manager)[-1] == "Installed" and manager.measure_button.isEnabled())
    assert any(hub.ranges)

    manager.measure_button.click()
    wait(lambda: cells(manager)[4])
    assert float(cells(manager)[4].rstrip("×")) == pytest.approx(
        Speeds().expected("moonshine-tiny"), abs=0.5
    )
    manager.select("whisper-small")
    assert cells(manager)[4].startswith("about ")

    window.controller.start()
    manager.select("moonshine-tiny")
    manager.main_button.click()
    wait(lambda: cells(manager)[-1] == "In use" and window.state.phase is Phase.LISTENING)
    assert not manager.remove_button.isEnabled()
    window.controller.choose_model(first)
    wait(manager.remove_button.isEnabled)
    manager.remove_button.click()
    wait(lambda: manager.main_button.text() == "Download")
    assert list(window.controller.library.root.glob("[!.]*")) == []


def test_a_restricted_licence_is_shown_before_anything_is_fetched(hub, manager, wait, monkeypatch):
    questions, answers = [], [YES, NO]
    monkeypatch.setattr(QMessageBox, "question", lambda *q: questions.append(q[2]) or answers.pop())
    picker = manager.parent().pickers.model
    assert picker.findData("moonshine-tiny-ja") < 0
    manager.select("moonshine-tiny-ja")
    assert cells(manager)[1:4] == ["Japanese", "72 MB", "Moonshine Community"]
    manager.main_button.click()
    assert "non-commercial" in questions[0]
    assert (manager.activity.isHidden(), hub.ranges) == (True, [])
    manager.main_button.click()
    wait(lambda: picker.findData("moonshine-tiny-ja") >= 0)


def test_a_folder_is_imported_and_one_without_a_model_is_refused(
    manager, wait, tmp_path, monkeypatch
):
    stick = shutil.copytree(makers_assets() / "tiny-en", tmp_path / "stick" / "Mine")
    chosen = [stick, stick.parent]
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(chosen.pop()))
    manager.import_button.click()
    wait(lambda: "holds no model" in manager.problem.text())
    manager.import_button.click()
    window = manager.parent()
    wait(lambda: window.state.imported)
    shutil.rmtree(stick)
    manager.select(window.state.imported[0])
    assert cells(manager)[::5] == ["Mine", "Imported"]
    manager.main_button.click()
    wait(lambda: window.state.settings.model == window.state.imported[0])


@pytest.mark.parametrize(
    ("speed", "language", "best"),
    [
        (20, "en", "parakeet-v3"),
        (20, "de,fr", "parakeet-v3"),
        (20, "", "parakeet-v3"),
        (20, "de,ja", "whisper-base"),
        (20, "auto", "whisper-base"),
        (9, "en", "whisper-base"),
        (60, "ja", "whisper-small"),
        (4, "en", "moonshine-tiny"),
        (0.5, "de", "whisper-tiny"),
    ],
)
def test_the_best_model_that_keeps_up_is_recommended(speed, language, best, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    Speeds().note("whisper-base", speed)
    assert Speeds().recommend(language) == best
    assert not catalogue()[best].is_restricted


def test_a_busy_machine_rules_no_model_out(homes):
    Speeds().note("whisper-base", 3, was_busy=True)
    assert Speeds().recommend("en") == "parakeet-v3"
    Speeds().note("whisper-base", 30)
    Speeds().note("whisper-base", 3)
    assert (Speeds().recommend("en"), Speeds().expected("whisper-base")) == ("parakeet-v3", 30)


def test_a_measurement_notices_that_the_machine_is_busy(load_engine):
    engine, spin = (
        load_engine("whisper-tiny"),
        [sys.executable, "-c", "print(flush=True)\nwhile 1: pass"],
    )
    with ExitStack() as stack:
        for _ in range(os.cpu_count()):
            child = stack.enter_context(subprocess.Popen(spin, stdout=subprocess.PIPE))
            stack.callback(child.kill)
            child.stdout.readline()
        assert measure(engine).was_busy


@pytest.fixture
def parakeet_to_come(load_engine, tmp_path, monkeypatch):
    """A library with Whisper base, and what lets a conversion of Parakeet finish."""

    def link_files(entry, folder, _watcher):
        folder.mkdir(parents=True)
        for file in entry.files:
            (folder / file.path).symlink_to(Library().root / entry.name / file.path)

    def link_graphs(conversion, target, _cancel):
        may_finish.wait()
        for path in (Library().root / "parakeet-v3" / conversion.name).iterdir():
            (target / path.name).symlink_to(path)

    load_engine("parakeet-v3")
    may_finish = threading.Event()
    # The real download and conversion take minutes, and have tests of their own.
    monkeypatch.setattr(library_module, "download", link_files)
    monkeypatch.setattr(graphs_module, "convert", link_graphs)
    monkeypatch.delenv(KEEP_DOWNLOADS, raising=False)
    load_engine("whisper-base")
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / "whisper-base").symlink_to(Library().root / "whisper-base")
    yield Library(tmp_path / "models"), may_finish
    may_finish.set()


def test_parakeet_is_offered_and_switched_to(open_window, wait, parakeet_to_come):
    library, may_finish = parakeet_to_come
    Speeds().note("whisper-base", 30)
    window = open_window(library=library)
    first = window.state.model
    window.open_models()
    manager = window.findChild(ModelsDialog)
    assert "half as many errors" in manager.advice.message.text()
    assert manager.advice.action.text() == "Use Parakeet v3 (2,509 MB download)"
    manager.select("parakeet-v3")
    assert "NVIDIA, under CC BY 4.0" in manager.details.text()
    manager.advice.action.click()
    wait(lambda: window.state.progress and window.state.progress.stage == "preparing")
    window.controller.start()
    wait(lambda: window.state.phase is Phase.LISTENING)
    assert window.state.model_in_use == first
    may_finish.set()
    wait(lambda: cells(manager)[-1] == "In use" and window.state.settings.model == "parakeet-v3")
    assert not (library.root / "parakeet-v3" / "model.safetensors").exists()
    assert "parakeet-v3" in window.state.installed
    assert "NVIDIA, under CC BY 4.0" in about_box(window).informativeText()


@pytest.mark.long
def test_the_guide_fetches_parakeet_and_the_model_then_follows_the_language(
    open_window, wait, parakeet_to_come
):
    library, may_finish = parakeet_to_come
    Speeds().note("whisper-base", 30)
    window = open_window("", library=library)
    guide, change = window.guide, window.controller.change_settings
    change(guide=True)
    wait(guide.isVisible)
    places = set()
    while guide.step.title != "The best model":
        guide.next_button.click()
        QApplication.processEvents()
        places.add(guide.next_button.mapTo(window, guide.next_button.rect().center()).toTuple())
    assert len(places) == 1
    assert guide.step.use_better.text() == "Use Parakeet v3 (2,509 MB download)"
    guide.next_button.click()
    banner = window.download_banner
    wait(lambda: "Dictation goes on with Whisper base" in banner.message.text())
    window.controller.start()
    wait(lambda: window.state.phase is Phase.LISTENING)
    may_finish.set()
    wait(lambda: window.state.model_in_use == "parakeet-v3" and banner.isHidden())
    assert (window.state.phase, window.state.settings.model) == (Phase.LISTENING, "")
    window.controller.stop()
    wait(lambda: window.state.phase is Phase.READY)

    assert window.pickers.language.findData("ja") > 0
    change(language="ja")
    wait(lambda: window.state.model_in_use == "whisper-base")
    assert "language" not in window.news.problem.message.text()
    window.controller.choose_model("whisper-base")
    wait(lambda: window.state.settings.model == "whisper-base")
    change(language="de")
    wait(lambda: window.state.settings.language == "de")
    assert window.state.model == "whisper-base"
    window.controller.choose_model("")
    wait(lambda: window.state.model_in_use == "parakeet-v3")
