"""Keeps what Qt draws above other windows: on Wayland as a picture, on macOS as a panel."""

import math
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QImage, QMouseEvent, QPainter, QScreen, QWheelEvent
from PySide6.QtWidgets import QWidget

from dictation.desktop.floating import Action, Box, Floating, Picture, open_floating
from dictation.desktop.macos.panel import float_everywhere, window_of
from dictation.errors import DictationError

Paint = Callable[[QPainter], None]

_FRAME_MS = 30
_WHEEL = {Action.SCROLL_UP: 120, Action.SCROLL_DOWN: -120}
_MOUSE = {
    Action.MOVE: QEvent.Type.MouseMove,
    Action.PRESS: QEvent.Type.MouseButtonPress,
    Action.RELEASE: QEvent.Type.MouseButtonRelease,
}


def show_floating(
    floating: Floating,
    place: QRect,
    paint: Paint,
    screen: QScreen | None = None,
    *,
    takes_clicks: bool = False,
) -> None:
    """With no `screen`, `place` is on the first, and the desktop may choose another."""
    first = QGuiApplication.primaryScreen()
    sharpest = math.ceil(max(each.devicePixelRatio() for each in QGuiApplication.screens()))
    scale = floating.scale_for(first.virtualSize().width(), sharpest)
    image = QImage(place.size() * scale, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(scale)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        paint(painter)
    floating.show(
        Picture(
            pixels=bytes(image.constBits()),
            scale=scale,
            place=_box(place),
            screen=_box((screen or first).geometry()),
            screen_name=screen.name() if screen else "",
            takes_clicks=takes_clicks,
        )
    )


class OnEverySpace(QObject):
    """On macOS, a tool window then shows over full-screen apps too, and never activates us."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        if QGuiApplication.platformName() == "cocoa":
            window.installEventFilter(self)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        # At each showing, since Qt makes a new panel when the window's flags change.
        if event.type() is QEvent.Type.Show and self._window.windowType() == Qt.WindowType.Tool:
            float_everywhere(window_of(self._window.winId()))
        return False


class FloatingCopy(QObject):
    """Stands in for a window while that has `WA_DontShowOnScreen`, and passes it the pointer."""

    right_clicked = Signal()
    failed = Signal()
    _pointed = Signal(object, float, float)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._floating = open_floating(window.windowTitle(), self._pointed.emit)
        self._buttons = Qt.MouseButton.NoButton
        self._frame = QTimer(self, singleShot=True, interval=_FRAME_MS)
        self._frame.timeout.connect(self._draw)
        self._pointed.connect(self._point)
        window.installEventFilter(self)

    @property
    def works(self) -> bool:
        return self._floating is not None

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        kind = QEvent.Type
        changes = (kind.UpdateRequest, kind.Show, kind.Hide, kind.Move)
        if event.type() in changes and not self._frame.isActive():
            self._frame.start()
        return False

    def _draw(self) -> None:
        if (floating := self._floating) is None:
            return
        window, place = self._window, self._window.geometry()
        if window.isHidden() or not window.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen):
            with suppress(DictationError):
                floating.hide()
            return
        try:
            show_floating(
                floating,
                place,
                lambda painter: window.render(painter, QPoint()),
                QGuiApplication.screenAt(place.center()) or QGuiApplication.primaryScreen(),
                takes_clicks=not window.windowFlags() & Qt.WindowType.WindowTransparentForInput,
            )
        except DictationError:
            self._floating = None
            floating.close()
            self.failed.emit()

    def _point(self, action: Action, x: float, y: float) -> None:
        place, left, plain = QPointF(x, y), Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0)
        inside = place - QPointF(self._window.geometry().topLeft())
        if action is Action.RIGHT_CLICK:
            self.right_clicked.emit()
            return
        if action in _WHEEL:
            turn, phase = QPoint(0, _WHEEL[action]), Qt.ScrollPhase.NoScrollPhase
            event: QEvent = QWheelEvent(
                inside, place, QPoint(), turn, self._buttons, plain, phase, False
            )
        elif action in _MOUSE:
            button = Qt.MouseButton.NoButton if action is Action.MOVE else left
            if action is not Action.MOVE:
                self._buttons = left if action is Action.PRESS else Qt.MouseButton.NoButton
            event = QMouseEvent(_MOUSE[action], inside, place, button, self._buttons, plain)
        else:
            event = QEvent(QEvent.Type.Leave)
        QGuiApplication.sendEvent(self._window.windowHandle(), event)
        if action is Action.RELEASE:  # a layer moves only then
            self._frame.start()


def _box(rectangle: QRect) -> Box:
    return Box(rectangle.x(), rectangle.y(), rectangle.width(), rectangle.height())
