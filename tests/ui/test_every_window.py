"""Every window fits a small laptop's screen, and can be used by keyboard and screen reader."""

import pkgutil
from contextlib import suppress
from importlib import import_module

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QMenu, QPushButton, QVBoxLayout

import dictation.ui
from dictation.ui.tray import Tray
from dictation.ui.widgets import label
from tests.ui.layout_faults import clashing_keys, cut_off, nameless, out_of_reach
from tests.ui.tour import tour

ROOM_ON_A_LAPTOP = QSize(1366, 700)  # 768 high, less a panel and a title bar
NARROWEST = 480


@pytest.fixture(params=[1, 1.5])
def font_scale(request, qapp):
    usual = qapp.font()
    font = QFont(usual)
    font.setPointSizeF(usual.pointSizeF() * request.param)
    qapp.setFont(font)
    yield request.param
    qapp.setFont(usual)


def window_classes():
    """Those that the app defines, but for their base classes."""
    modules = pkgutil.walk_packages(dictation.ui.__path__, "dictation.ui.")
    found = {
        each
        for module in modules
        for each in vars(import_module(module.name)).values()
        if isinstance(each, type)
        and issubclass(each, (QDialog, QMainWindow))
        and each.__module__ == module.name
    }
    return found - {base for each in found for base in each.__bases__}


def settle(window, size=None):
    """Wrapped text changes a window's smallest size, which takes a few rounds to pass on."""
    for _ in range(4):
        if size:
            window.resize(size)
        QApplication.sync()


def lasting_cut_offs(qtbot, window):
    with suppress(qtbot.TimeoutError):  # the window manager may not have answered yet
        qtbot.waitUntil(lambda: not cut_off(window), timeout=3000)
    return cut_off(window)


def test_every_window_fits_and_needs_no_mouse_or_sight(font_scale, window, qtbot, wait, tmp_path):
    faults, seen, first_sizes = [], set(), {}
    for name, shown in tour(window, wait, tmp_path):
        seen.add(type(shown))
        settle(shown, first_sizes.get(shown))
        first_sizes.setdefault(shown, shown.size())
        found = lasting_cut_offs(qtbot, shown) + nameless(shown) + out_of_reach(shown)
        settle(shown, QSize(1, 1))
        found += [f"when smallest, {fault}" for fault in lasting_cut_offs(qtbot, shown)]
        smallest = shown.minimumSize()
        widest = NARROWEST * font_scale if shown is window else ROOM_ON_A_LAPTOP.width()
        if smallest.width() > widest or smallest.height() > ROOM_ON_A_LAPTOP.height():
            found.append(f"it is at least {smallest.width()}×{smallest.height()}")
        faults += [f"{name}: {fault}" for fault in found]
    for menu in (window.menuBar(), Tray(window).menu, *window.findChildren(QMenu)):
        faults += [f"{menu.actions()[0].text()}'s menu: {fault}" for fault in clashing_keys(menu)]
        if menu.sizeHint().height() > ROOM_ON_A_LAPTOP.height():
            faults.append(f"{menu.actions()[0].text()}'s menu is too long")
    assert not faults, "\n".join(faults)
    assert window_classes() - seen == set(), "add these to the tour"


def test_the_checks_find_what_they_look_for(qtbot):
    qtbot.addWidget(dialog := QDialog())
    column = QVBoxLayout(dialog)
    column.addWidget(label("Many words that need several lines at this width", wrap=True))
    column.addWidget(QPushButton("Show captions"))
    column.addWidget(mouse_only := QPushButton())
    mouse_only.setFocusPolicy(mouse_only.focusPolicy().NoFocus)
    dialog.setFixedSize(90, 90)
    dialog.show()
    assert all(any(text in fault for fault in cut_off(dialog)) for text in ("Many", "Show"))
    assert nameless(dialog) == ["QPushButton “” has no name"]
    assert out_of_reach(dialog) == ["Tab misses QPushButton “”"]
