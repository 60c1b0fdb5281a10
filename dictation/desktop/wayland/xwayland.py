"""A floating picture for GNOME, which has no layers: an X11 window that it does not manage."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from Xlib import X
from Xlib.ext import shape

from dictation.desktop.floating import Action, OnPointer, Picture
from dictation.desktop.x11.connection import Connection, Event, EventLoop
from dictation.errors import DictationError

T = TypeVar("T")

_DEPTH = 32
_MOST_BYTES = 2**17  # in one request
_STARTING_S = 5.0
_PRESSES = {1: Action.PRESS, 3: Action.RIGHT_CLICK, 4: Action.SCROLL_UP, 5: Action.SCROLL_DOWN}
_EVENTS = X.PointerMotionMask | X.ButtonPressMask | X.ButtonReleaseMask | X.LeaveWindowMask


class UnmanagedWindow:
    def __init__(self, name: str, on_pointer: OnPointer) -> None:
        self._name = name
        self._on_pointer = on_pointer
        self._loop: EventLoop | None = None
        self._shown: Picture | None = None
        self._has_waited = False
        # GNOME starts Xwayland for its first client, which takes a while.
        self._opener = threading.Thread(target=self._open, daemon=True)
        self._opener.start()

    def scale_for(self, desktop_width: int, screen_scale: int) -> int:
        """X11 has one for all screens. It is 1 if the desktop enlarges its windows for it."""
        width = self._call(lambda: self._connection.root.get_geometry().width)
        return max(1, round(width / desktop_width))

    def show(self, picture: Picture) -> None:
        self._call(lambda: self._present(picture))

    def hide(self) -> None:
        if self._shown:
            self._shown = None
            self._call(self._window.unmap)

    def close(self) -> None:
        if loop := self._loop:
            self._loop = None
            loop.close()

    def _call(self, work: Callable[[], T]) -> T:
        if not self._has_waited:
            self._has_waited = True
            self._opener.join(_STARTING_S)
        if self._loop is None:
            raise DictationError("Xwayland does not answer.", "Check that it is installed.")
        return self._loop.call(work)

    def _open(self) -> None:
        with suppress(DictationError):
            self._connection = connection = Connection()
            depths = connection.display.screen().allowed_depths
            visual = next(each for each in depths if each.depth == _DEPTH).visuals[0].visual_id
            self._window = window = connection.root.create_window(
                *(0, 0, 1, 1, 0, _DEPTH, X.InputOutput, visual),
                colormap=connection.root.create_colormap(visual, X.AllocNone),
                border_pixel=0,
                override_redirect=True,
                event_mask=_EVENTS | X.ExposureMask,
            )
            window.set_wm_name(self._name)
            self._brush = window.create_gc()
            self._loop = EventLoop(connection, self._on_event)

    def _present(self, picture: Picture) -> None:
        self._shown = picture
        left, top, width, height = (picture.scale * length for length in picture.place)
        self._window.configure(x=left, y=top, width=width, height=height)
        clickable = [(0, 0, width, height)] if picture.takes_clicks else []
        self._window.shape_rectangles(shape.SO.Set, shape.SK.Input, X.Unsorted, 0, 0, clickable)
        self._window.map()
        self._draw(picture)

    def _draw(self, picture: Picture) -> None:
        width = picture.scale * picture.place.width
        row_bytes = 4 * width
        step = row_bytes * max(1, _MOST_BYTES // row_bytes)
        for start in range(0, len(picture.pixels), step):
            rows = picture.pixels[start : start + step]
            area = (0, start // row_bytes, width, len(rows) // row_bytes)
            self._window.put_image(self._brush, *area, X.ZPixmap, _DEPTH, 0, rows)

    def _on_event(self, event: Event) -> None:
        if (picture := self._shown) is None:
            return
        if event.type == X.Expose:
            self._draw(picture)
        elif action := _action(event):
            self._on_pointer(action, event.root_x / picture.scale, event.root_y / picture.scale)


def _action(event: Event) -> Action | None:
    if event.type == X.ButtonPress:
        return _PRESSES.get(event.detail)
    if event.type == X.ButtonRelease:
        return Action.RELEASE if event.detail == 1 else None
    return {X.MotionNotify: Action.MOVE, X.LeaveNotify: Action.LEAVE}.get(event.type)
