"""Shows the level and the live words while you dictate into another app. It never takes focus."""

import math
from contextlib import suppress

from PySide6.QtCore import QObject, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QCursor, QGuiApplication, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from dictation.app.state import Destination, Level, OverlayWords, Phase, State
from dictation.errors import DictationError
from dictation.ui.record_bar import level_share, status_text
from dictation.ui.theme import current_colours
from dictation.ui.widgets import on_wayland

_SIZE = QSize(520, 60)
_MARGIN = 48
_BAR_HEIGHTS = (0.5, 0.8, 1.0, 0.8, 0.5)
_FRAME_MS = 50
_NOTICE_MS = 6000


class Overlay(QObject):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        """What it shows; empty while it is hidden."""
        self._status = self._words = self._notice = ""
        self._is_listening = False
        self._level = 0.0
        self._enabled = True
        self._surface = _open_surface()
        self._frame = QTimer(self, singleShot=True, interval=_FRAME_MS)
        self._frame.timeout.connect(self._draw)
        self._notice_ends = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._notice_ends.timeout.connect(lambda: self.tell(""))

    @property
    def can_show(self) -> bool:
        return self._enabled and self._surface is not None

    def show_state(self, state: State) -> None:
        self._enabled = state.settings.overlay
        self._is_listening = state.status == "listening"
        is_active = state.wants_to_listen or state.phase.in_session
        if not (is_active and state.destination is Destination.FOCUSED_APP):
            self._status = self._words = ""
        elif state.status == "asleep":
            self._status, self._words = "Asleep. Say “wake up”.", ""
        else:
            if not self._status and state.phase is not Phase.FINISHING:
                self._notice = ""
            self._status = status_text(state)
        self._draw()

    def show_words(self, words: OverlayWords) -> None:
        self._words = " ".join(words.text.split())
        if self._words:
            self._notice = ""
        self._draw()

    def show_level(self, level: Level) -> None:
        # Rounded, so that a quiet room costs no drawing.
        share = round(10 * max(level_share(level), self._level - 0.1)) / 10
        if share != self._level:
            self._level = share
            if self.text and not self._frame.isActive():
                self._frame.start()

    def tell(self, notice: str) -> None:
        self._notice = notice
        if notice:
            self._notice_ends.start()
        self._draw()

    def close(self) -> None:
        if surface := self._surface:
            self._surface = None
            surface.close()

    def _draw(self) -> None:
        self.text = (self._notice or self._words or self._status) if self.can_show else ""
        if self._surface:
            with suppress(DictationError):  # dictation goes on without it
                self._surface.present(self._picture() if self.text else None)

    def _picture(self) -> QImage:
        colours = current_colours()
        scale = math.ceil(max(screen.devicePixelRatio() for screen in QGuiApplication.screens()))
        image = QImage(_SIZE * scale, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(scale)
        image.fill(colours.warning if self._notice else colours.surface)
        width, height = _SIZE.width(), _SIZE.height()
        with QPainter(image) as painter:
            painter.setPen(QColor(colours.border))
            painter.drawRect(QRectF(0.5, 0.5, width - 1, height - 1))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.recording if self._is_listening else colours.disabled))
            for index, share in enumerate(_BAR_HEIGHTS):
                length = 5 + 28 * share * self._level * self._is_listening
                painter.drawRoundedRect(
                    QRectF(18 + 7 * index, (height - length) / 2, 4, length), 2, 2
                )
            painter.setPen(QColor(colours.text if self._notice or self._words else colours.muted))
            self._write(painter, QRectF(66, 4, width - 82, height - 8))
        return image

    def _write(self, painter: QPainter, area: QRectF) -> None:
        flags = Qt.AlignmentFlag.AlignVCenter.value | Qt.TextFlag.TextWordWrap.value
        if self._notice:
            room, end = 2.6 * area.width(), Qt.TextElideMode.ElideRight
        else:
            room, end = area.width() - 1, Qt.TextElideMode.ElideLeft
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 1.25)
            painter.setFont(font)
        painter.drawText(area, flags, painter.fontMetrics().elidedText(self.text, end, int(room)))


class _Window(QWidget):
    def __init__(self) -> None:
        kind = Qt.WindowType
        super().__init__(
            None,
            kind.Tool
            | kind.FramelessWindowHint
            | kind.WindowStaysOnTopHint
            | kind.WindowDoesNotAcceptFocus
            | kind.WindowTransparentForInput
            | kind.X11BypassWindowManagerHint,
        )
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.setWindowTitle("Dictation overlay")
        self.setFixedSize(_SIZE)
        self._picture = QImage()

    def present(self, picture: QImage | None) -> None:
        if picture is not None and self.isHidden():
            screen = QGuiApplication.screenAt(QCursor.pos()) or QGuiApplication.primaryScreen()
            area = screen.availableGeometry()
            self.move(
                area.center().x() - self.width() // 2, area.bottom() - self.height() - _MARGIN
            )
        self._picture = picture or QImage()
        self.setVisible(picture is not None)
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(0, 0, self._picture)


class _WaylandLayer:
    def __init__(self) -> None:
        from dictation.desktop.wayland.layer import Layer

        self._layer = Layer(_SIZE.width(), _SIZE.height(), _MARGIN)

    def present(self, picture: QImage | None) -> None:
        if picture is None:
            self._layer.hide()
        else:
            self._layer.show(bytes(picture.constBits()), round(picture.devicePixelRatio()))

    def close(self) -> None:
        self._layer.close()


def _open_surface() -> _Window | _WaylandLayer | None:
    if not on_wayland():
        return _Window()
    try:
        return _WaylandLayer()
    except DictationError:
        return None
