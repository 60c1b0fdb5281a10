"""Finds what is cut off in a window, out of the keyboard's reach, or nameless."""

from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenuBar,
    QPlainTextEdit,
    QRadioButton,
    QScrollArea,
    QScrollBar,
    QTabBar,
    QTextEdit,
    QWidget,
)

from dictation.ui.widgets import ElidedLabel

_FIELDS = (QAbstractSpinBox, QComboBox, QLineEdit)
_CONTROLS = (*_FIELDS, QAbstractButton, QAbstractItemView, QAbstractSlider, QTabBar)
_EDITORS = (QPlainTextEdit, QTextEdit)
_FEWEST_LINES = 3
_MOST_LINKS = 100  # Tab stops at each one in the manual


def cut_off(window):
    return [
        f"{_describe(widget)} {fault}"
        for widget in _shown_in(window)
        if (fault := _lack_of_room(widget) or _overhang(widget))
    ]


def nameless(window):
    def has_name(control):
        text = control.text() if isinstance(control, QAbstractButton) else ""
        return any(map(str.isalpha, control.accessibleName() or text))

    return [f"{_describe(each)} has no name" for each in _controls(window) if not has_name(each)]


def out_of_reach(window):
    """Presses Tab until it has been everywhere."""
    controls, reached = [each for each in _controls(window) if each.isEnabled()], set()
    for _ in range(len(controls) + _MOST_LINKS):
        if reached.issuperset(controls):
            break
        QTest.keyClick(window.focusWidget() or window, Qt.Key.Key_Tab)
        reached.add(focus := window.focusWidget())
        if isinstance(focus, QRadioButton):  # the arrows reach the others
            reached.update(focus.group().buttons())
    return [f"Tab misses {_describe(each)}" for each in controls if each not in reached]


def clashing_keys(menu):
    keys = Counter(QKeySequence.mnemonic(action.text()).toString() for action in menu.actions())
    return [f"{key} is used {count} times" for key, count in keys.items() if key and count > 1]


def _shown_in(window):
    """Without the parts that Qt puts inside its own controls."""
    return [
        widget
        for widget in window.findChildren(QWidget)
        if widget.window() is window
        and widget.isVisible()
        and not isinstance(widget, QScrollBar)
        and not isinstance(widget.parent(), _FIELDS)
    ]


def _controls(window):
    return [
        widget
        for widget in _shown_in(window)
        if isinstance(widget, _CONTROLS + _EDITORS) and not isinstance(widget, QHeaderView)
    ]


def _lack_of_room(widget):
    metrics, width, height = widget.fontMetrics(), 0, 0
    if isinstance(widget, ElidedLabel):
        height = metrics.height()
    elif isinstance(widget, QLabel) and widget.text() and widget.wordWrap():
        width = max(map(metrics.horizontalAdvance, widget.text().replace("/", " ").split()))
        height = widget.heightForWidth(widget.width())
    elif isinstance(widget, QComboBox):
        height = widget.sizeHint().height()
        if (
            not widget.elides
            and metrics.horizontalAdvance(widget.currentText()) > widget.text_width()
        ):
            return "cuts its text short"
    elif isinstance(widget, QLineEdit):
        width = metrics.horizontalAdvance(widget.placeholderText()) + 24
        height = widget.minimumSizeHint().height()
    elif isinstance(widget, QHeaderView):
        shown = (index for index in range(widget.count()) if not widget.isSectionHidden(index))
        if any(widget.sectionSize(index) < widget.sectionSizeHint(index) for index in shown):
            return "cuts a heading short"
    elif isinstance(widget, _EDITORS):
        if widget.viewport().height() < _FEWEST_LINES * metrics.lineSpacing():
            return f"shows under {_FEWEST_LINES} lines"
    elif isinstance(widget, (QAbstractButton, QAbstractSpinBox, QMenuBar, QTabBar)) or (
        isinstance(widget, QLabel) and widget.text()
    ):
        width, height = widget.sizeHint().toTuple()
    if widget.width() < width or widget.height() < height:
        return f"has {widget.width()}×{widget.height()} and needs {width}×{height}"
    return ""


def _overhang(widget):
    room, place = widget.parentWidget().rect(), widget.geometry()
    area = widget.parentWidget().parentWidget()
    if isinstance(area, QScrollArea) and area.widget() is widget:
        scrolls_sideways = area.horizontalScrollBar().isVisible()
        return "" if scrolls_sideways or place.width() <= room.width() else "is too wide"
    if place.isEmpty() or isinstance(widget.parentWidget(), QAbstractScrollArea):
        return ""
    return "" if room.contains(place) else "juts out of its parent"


def _describe(widget):
    text = widget.text() if isinstance(widget, (QLabel, QAbstractButton)) else ""
    return f"{type(widget).__name__} “{text[:40] or widget.accessibleName()}”"
