"""Keeps a window of ours above every space and full-screen app, without taking the focus."""

from importlib import import_module
from typing import Any

_JOINS_ALL_SPACES, _MOVES_TO_ACTIVE_SPACE = 1 << 0, 1 << 1
_IS_FULL_SCREEN_WINDOW, _JOINS_FULL_SCREEN_APPS = 1 << 7, 1 << 8
_DOES_NOT_ACTIVATE = 1 << 7


def window_of(view_address: int) -> Any:
    """The NSWindow behind what Qt calls a window's id."""
    return import_module("objc").objc_object(c_void_p=view_address).window()


def float_everywhere(panel: Any) -> None:
    """`panel` is an NSPanel, which is what Qt makes for a tool window."""
    # AppKit raises an exception if one of these two is set together with its opposite.
    others = panel.collectionBehavior() & ~(_MOVES_TO_ACTIVE_SPACE | _IS_FULL_SCREEN_WINDOW)
    panel.setCollectionBehavior_(others | _JOINS_ALL_SPACES | _JOINS_FULL_SCREEN_APPS)
    panel.setStyleMask_(panel.styleMask() | _DOES_NOT_ACTIVATE)
    # AppKit passes that style to the window server only when it makes a panel.
    if panel.respondsToSelector_("_setPreventsActivation:"):
        panel._setPreventsActivation_(True)
