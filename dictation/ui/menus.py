"""The main window's menu bar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from dictation.app.diagnostics import diagnostics
from dictation.ui.record_bar import RECORD_KEY
from dictation.ui.widgets import add_action

if TYPE_CHECKING:
    from dictation.ui.window import MainWindow

_CONFIRMATION_MS = 10_000
_THEMES = {"": "&System theme", "light": "&Light theme", "dark": "&Dark theme"}


def add_menus(window: "MainWindow") -> None:
    bar = window.menuBar()
    _fill_file_menu(bar.addMenu("&File"), window)
    for each in (window.panel.menu, window.captions, window.languages):
        bar.addMenu(each)
    _fill_view_menu(bar.addMenu("&View"), window)
    _fill_help_menu(bar.addMenu("H&elp"), window)


def _fill_file_menu(menu: QMenu, window: "MainWindow") -> None:
    key = QKeySequence.StandardKey
    add_action(menu, "&Record or stop", window.record_bar.button.click, RECORD_KEY)
    menu.addSeparator()
    add_action(menu, "&Copy transcript", window.copy_button.click, "Ctrl+Shift+C")
    add_action(menu, "&Save transcript…", window.save_button.click, key.Save)
    add_action(menu, "C&lear transcript", window.transcript.erase)
    menu.addSeparator()
    add_action(menu, "&Transcribe files…", partial(_choose_files, window), key.Open)
    add_action(menu, "&History…", window.open_history, "Ctrl+H")
    add_action(menu, "S&ettings…", window.open_settings, "Ctrl+,")
    add_action(menu, "&Models…", window.open_models, "Ctrl+M")
    menu.addSeparator()
    add_action(menu, "&Quit", window.quit, "Ctrl+Q")


def _fill_view_menu(menu: QMenu, window: "MainWindow") -> None:
    tabs = window.tabs
    for index in range(tabs.count()):
        choose_tab = partial(tabs.setCurrentIndex, index)
        add_action(menu, tabs.tabText(index), choose_tab, f"Ctrl+{index + 1}")
    menu.addSeparator()
    panel = add_action(menu, "&Hotword panel", window.panel_button.click, "Ctrl+B")
    panel.setCheckable(True)
    window.side.changed.connect(panel.setChecked)
    menu.addSeparator()
    group = QActionGroup(menu)
    for value, title in _THEMES.items():
        choose = partial(window.controller.change_settings, appearance=value)
        action = group.addAction(add_action(menu, title, choose))
        action.setCheckable(True)
        action.setChecked(value == window.state.settings.appearance)


def _fill_help_menu(menu: QMenu, window: "MainWindow") -> None:
    add_action(menu, "&Manual", window.open_manual, "F1")
    add_action(menu, "&What you can say", lambda: window.spoken_commands.show_sheet())
    add_action(menu, "&First steps", partial(window.controller.change_settings, guide=True))
    add_action(menu, "Copy &diagnostics", partial(_copy_diagnostics, window))
    add_action(menu, "&About Dictation", window.open_about)


def _choose_files(window: "MainWindow") -> None:
    window.tabs.show_page(window.files)
    window.files.choose_files()


def _copy_diagnostics(window: "MainWindow") -> None:
    QGuiApplication.clipboard().setText(diagnostics(window.state))
    window.banner.tell(
        "The diagnostics are copied. Paste them into your report: nothing you said is in them."
    )
    QTimer.singleShot(_CONFIRMATION_MS, window.banner, window.banner.hide)
