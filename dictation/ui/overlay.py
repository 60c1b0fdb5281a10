"""Shows the level and the live words while you dictate into another app. It never takes focus."""

from dataclasses import replace

from PySide6.QtCore import QObject, QPoint, QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QCursor, QGuiApplication, QPainter, QPaintEvent, QScreen
from PySide6.QtWidgets import QWidget

from dictation.app.state import Destination, Level, OverlayChoices, OverlayWords, Phase, State
from dictation.desktop.floating import Floating, open_floating
from dictation.errors import DictationError
from dictation.text.dropped import excerpt
from dictation.ui.dropped import draw_line
from dictation.ui.floating import OnEverySpace, Paint, show_floating
from dictation.ui.record_bar import level_share, status_text
from dictation.ui.theme import current_colours
from dictation.ui.widgets import on_wayland

_TITLE = "Dictation overlay"
_SIZE = QSize(520, 60)
_MARGIN = 48
_BAR_HEIGHTS = (0.5, 0.8, 1.0, 0.8, 0.5)
_FRAME_MS = 50
_NOTICE_MS = 6000
_DROPPED_MS = 3000
_CHOICES_MS = 30_000


class Overlay(QObject):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        """What it shows; empty while it is hidden."""
        self._status = self._words = self._notice = self._choices = ""
        self._dropped: OverlayWords | None = None
        self._is_listening = False
        self._level = 0.0
        self._enabled = True
        self._surface = _open_surface()
        self._frame = QTimer(self, singleShot=True, interval=_FRAME_MS)
        self._frame.timeout.connect(self._draw)
        self._notice_ends = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._notice_ends.timeout.connect(lambda: self.tell(""))
        self._dropped_ends = QTimer(self, singleShot=True, interval=_DROPPED_MS)
        self._dropped_ends.timeout.connect(lambda: self._show_dropped(None))
        self._choices_end = QTimer(self, singleShot=True, interval=_CHOICES_MS)
        self._choices_end.timeout.connect(lambda: self.show_words(OverlayChoices("")))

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
            self._status = status_text(replace(state, captioning=False))
        self._draw()

    def show_words(self, words: OverlayWords) -> None:
        if isinstance(words, OverlayChoices):
            self._choices = words.text
            self._choices_end.start()
            self._draw()
            return
        if words.dropped:
            self._show_dropped(OverlayWords(*excerpt(words.text, words.dropped)))
            self._dropped_ends.start()
            return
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

    def tell(self, notice: str) -> bool:
        """Whether it shows."""
        self._notice = notice
        if notice:
            self._notice_ends.start()
        self._draw()
        return bool(self.text)

    def close(self) -> None:
        if surface := self._surface:
            self._surface = None
            surface.close()

    def _show_dropped(self, words: OverlayWords | None) -> None:
        self._dropped = words
        self._draw()

    def _draw(self) -> None:
        can_show = (self._enabled or self._choices) and self._surface  # choices were asked for
        words = self._dropped.text if self._dropped else self._words
        self.text = (self._notice or self._choices or words or self._status) if can_show else ""
        try:
            if self._surface:
                self._surface.present(self._paint if self.text else None)
        except DictationError:  # dictation goes on without it
            self.text = ""

    def _paint(self, painter: QPainter) -> None:
        colours = current_colours()
        width, height = _SIZE.width(), _SIZE.height()
        background = colours.warning if self._notice else colours.surface
        painter.fillRect(0, 0, width, height, QColor(background))
        painter.setPen(QColor(colours.border))
        painter.drawRect(QRectF(0.5, 0.5, width - 1, height - 1))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.recording if self._is_listening else colours.disabled))
        for index, share in enumerate(_BAR_HEIGHTS):
            length = 5 + 28 * share * self._level * self._is_listening
            painter.drawRoundedRect(QRectF(18 + 7 * index, (height - length) / 2, 4, length), 2, 2)
        painter.setPen(QColor(colours.muted if self.text == self._status else colours.text))
        self._write(painter, QRectF(66, 4, width - 82, height - 8))

    def _write(self, painter: QPainter, area: QRectF) -> None:
        flags = Qt.AlignmentFlag.AlignVCenter.value | Qt.TextFlag.TextWordWrap.value
        if self._choices and not self._notice:
            self._write_choices(painter, area)
            return
        if self._notice:
            room, end = 2.6 * area.width(), Qt.TextElideMode.ElideRight
        else:
            room, end = area.width() - 1, Qt.TextElideMode.ElideLeft
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 1.25)
            painter.setFont(font)
            if self._dropped:
                draw_line(painter, area, self._dropped.text, self._dropped.dropped)
                return
        painter.drawText(area, flags, painter.fontMetrics().elidedText(self.text, end, int(room)))

    def _write_choices(self, painter: QPainter, area: QRectF) -> None:
        choices, _, hint = self._choices.rpartition("\n")
        colours, half = current_colours(), area.height() / 2
        for line, colour, top in ((choices, colours.text, 0), (hint, colours.muted, half)):
            fitted = painter.fontMetrics().elidedText(
                line, Qt.TextElideMode.ElideRight, int(area.width())
            )
            painter.setPen(QColor(colour))
            place = QRectF(area.left(), area.top() + top, area.width(), half)
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, fitted)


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
        OnEverySpace(self)
        self.setWindowTitle(_TITLE)
        self.setFixedSize(_SIZE)
        self._paint: Paint | None = None

    def present(self, paint: Paint | None) -> None:
        if paint and self.isHidden():
            screen = QGuiApplication.screenAt(QCursor.pos()) or QGuiApplication.primaryScreen()
            self.move(_place_on(screen).topLeft())
        self._paint = paint
        self.setVisible(paint is not None)
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self._paint:
            with QPainter(self) as painter:
                self._paint(painter)


class _FloatingPicture:
    def __init__(self, floating: Floating) -> None:
        self._floating = floating

    def present(self, paint: Paint | None) -> None:
        if paint:
            show_floating(self._floating, _place_on(QGuiApplication.primaryScreen()), paint)
        else:
            self._floating.hide()

    def close(self) -> None:
        self._floating.close()


def _place_on(screen: QScreen) -> QRect:
    area = screen.availableGeometry()
    left, top = area.center().x() - _SIZE.width() // 2, area.bottom() - _SIZE.height() - _MARGIN
    return QRect(QPoint(left, top), _SIZE)


def _open_surface() -> _Window | _FloatingPicture | None:
    if not on_wayland():
        return _Window()
    floating = open_floating(_TITLE)
    return _FloatingPicture(floating) if floating else None
