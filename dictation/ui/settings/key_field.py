"""The field in which a hotkey is chosen."""

import sys
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QMenu

from dictation.chord import (
    CAPS_LOCK,
    LONE_MODIFIERS,
    MOUSE_BUTTONS,
    check_for_wayland,
    check_keys,
    parse_chord,
)
from dictation.storage.settings import ALWAYS, HOLD, HOLD_OR_TAP, TOGGLE
from dictation.ui.theme import icon
from dictation.ui.widgets import add_action, on_wayland

MODES = [
    ("Hold or tap the hotkey", HOLD_OR_TAP),
    ("Hold the hotkey", HOLD),
    ("Press to start and to stop", TOGGLE),
    ("Always listen", ALWAYS),
]
_MODIFIER_KEYS = (
    *(Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_AltGr, Qt.Key.Key_Shift),
    *(Qt.Key.Key_Meta, Qt.Key.Key_Super_L, Qt.Key.Key_Super_R),
)
_QT_BUTTONS = (Qt.MouseButton.MiddleButton, Qt.MouseButton.BackButton, Qt.MouseButton.ForwardButton)
_BUTTONS = dict(zip(_QT_BUTTONS, MOUSE_BUTTONS, strict=True))
# Qt does not tell left from right, but on Linux it passes on the keysym. Elsewhere, the menu does.
_SIDES = {
    first + index: f"{side} {name}"
    for first, name in ((0xFFE1, "Shift"), (0xFFE3, "Ctrl"), (0xFFE9, "Alt"), (0xFFEB, "Super"))
    for index, side in enumerate(("Left", "Right"))
} | {0xFE03: "Right Alt"}


def check_chosen(hotkey: str, cancel_key: str) -> None:
    """Also whether this desktop can have them. Either may be empty."""
    check_keys(hotkey, cancel_key)
    if on_wayland():
        for keys in filter(None, (hotkey, cancel_key)):
            check_for_wayland(parse_chord(keys))


class KeyField(QLineEdit):
    """Shows the keys or the mouse button that are pressed in it. Backspace empties it."""

    def __init__(self, keys: str, *, takes_modifiers: bool = True) -> None:
        super().__init__(keys, placeholderText="Press the keys", clearButtonEnabled=True)
        self._takes_modifiers = takes_modifiers and not on_wayland()
        self._alone: str | None = None
        """The modifier that is down, until another key joins it."""
        self.menu = QMenu(self)
        lacking = CAPS_LOCK if sys.platform == "darwin" else "Fn"
        for group in (LONE_MODIFIERS if takes_modifiers else [], [CAPS_LOCK], MOUSE_BUTTONS):
            for name in group:
                if name != lacking:
                    add_action(self.menu, name, partial(self.setText, name))
            self.menu.addSeparator()
        if not on_wayland():
            action = self.addAction(icon("chevron"), QLineEdit.ActionPosition.TrailingPosition)
            action.setText("Single keys and mouse buttons")
            action.triggered.connect(self._open_menu)

    def minimumSizeHint(self) -> QSize:
        hint = super().minimumSizeHint()
        buttons = 2 * hint.height()
        return QSize(
            self.fontMetrics().horizontalAdvance("Ctrl+Shift+Space") + buttons + 24, hint.height()
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, is_plain = event.key(), event.modifiers() == Qt.KeyboardModifier.NoModifier
        self._alone = None
        if is_plain and key in (Qt.Key.Key_Escape, Qt.Key.Key_Return):
            event.ignore()
        elif is_plain and key in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
            self.clear()
        elif is_plain and key == Qt.Key.Key_Down and not on_wayland():
            self._open_menu()
        elif key not in _MODIFIER_KEYS:
            name = QKeySequence(key).toString().replace("CapsLock", CAPS_LOCK)
            self.setText("+".join([*_names(event.modifiers()), name]))
        elif self._takes_modifiers and len(_names(event.modifiers())) <= 1:
            self._alone = _SIDES.get(event.nativeVirtualKey())

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if self._alone and self._alone == _SIDES.get(event.nativeVirtualKey()):
            self.setText(self._alone)
        self._alone = None

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._alone = None
        super().focusOutEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._alone = None
        if name := _BUTTONS.get(event.button()):
            self.setText("+".join([*_names(event.modifiers()), name]))
        else:
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() not in _BUTTONS:  # the middle one would paste
            super().mouseReleaseEvent(event)

    def _open_menu(self) -> None:
        self.setFocus()
        self.menu.popup(self.mapToGlobal(self.rect().bottomLeft()))


def _names(held: Qt.KeyboardModifier) -> list[str]:
    # On a Mac, Qt calls the Command key Ctrl, and the Control key Meta.
    meta, control = ("Ctrl", "Super") if sys.platform == "darwin" else ("Super", "Ctrl")
    names = {
        Qt.KeyboardModifier.MetaModifier: meta,
        Qt.KeyboardModifier.ControlModifier: control,
        Qt.KeyboardModifier.AltModifier: "Alt",
        Qt.KeyboardModifier.ShiftModifier: "Shift",
        Qt.KeyboardModifier.KeypadModifier: "Num",
    }
    return [name for modifier, name in names.items() if held & modifier]
