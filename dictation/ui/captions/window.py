"""Shows captions above other windows. It takes the focus only when it fills the screen."""

import math
import unicodedata
from collections.abc import Callable

from PySide6.QtCore import QPoint, QPointF, QRect, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFont,
    QFontMetricsF,
    QGuiApplication,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QScreen,
    QTextLayout,
    QTextOption,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QWidget

from dictation.app.state import Caption, CaptionHealth, Health
from dictation.storage.settings import Settings
from dictation.text.caption_lines import CaptionLines, Line
from dictation.ui.captions.buttons import StripButtons
from dictation.ui.floating import FloatingCopy, OnEverySpace
from dictation.ui.speaker_colours import speaker_colour
from dictation.ui.widgets import on_wayland, qt_length

_PADDING = 18
_STATUS_HEIGHT = 30
_EDGE = 14
_NARROWEST = 320
_LOOSE_ALPHA = 0.7
# Each has a shape as well as a colour.
_SIGNS = {
    Health.STARTING: ("○", "#9aa0a6"),
    Health.LIVE: ("●", "#3fb950"),
    Health.QUIET: ("○", "#9aa0a6"),
    Health.SOUND: ("♪", "#58a6ff"),
    Health.LAGGING: ("▲", "#e3a008"),
    Health.DEAD: ("■", "#f85149"),
}


class CaptionWindow(QWidget):
    right_clicked = Signal()
    """While it floats, and so cannot open its menu."""
    not_on_top = Signal()

    def __init__(self, menu: QMenu, change_settings: Callable[..., None]) -> None:
        super().__init__(None, _flags(Settings()))
        for attribute in (
            "WA_TranslucentBackground",
            "WA_ShowWithoutActivating",
            "WA_MacAlwaysShowToolWindow",
        ):
            self.setAttribute(getattr(Qt.WidgetAttribute, attribute))
        OnEverySpace(self)
        self.setWindowTitle("Captions")
        self.setMouseTracking(True)
        self.health = CaptionHealth(Health.STARTING, "")
        self.buttons = StripButtons(self, change_settings)
        self.buttons.live.clicked.connect(lambda: self._scroll_to(None))
        self._menu = menu
        self._change_settings = change_settings
        self._settings = Settings()
        self._font = QFont()
        self._lines = CaptionLines(self._fits)
        self._most_lines = 0
        self._scrolled_to: int | None = None
        self._wheel = 0
        self._grab: QPoint | None = None
        self._is_resizing = False
        self._refit = QTimer(self, singleShot=True, interval=50)
        self._refit.timeout.connect(self._rewrap)
        self._silence = QTimer(self)
        self._silence.timeout.connect(self._clear)
        self._copy: FloatingCopy | None = None

    def visible_lines(self) -> list[Line]:
        first = self._live_top() if self._scrolled_to is None else self._scrolled_to
        return self._lines.lines()[first : first + self._rows()]

    def begin(self, settings: Settings) -> None:
        self._lines, self._most_lines = CaptionLines(self._fits), 0
        self._scroll_to(None)
        if on_wayland() and not (self._copy and self._copy.works):
            self._copy = FloatingCopy(self)
            self._copy.right_clicked.connect(self.right_clicked)
            self._copy.failed.connect(self._show_plainly)
            if not self._copy.works:
                self.not_on_top.emit()
        self.apply(settings)

    def apply(self, settings: Settings) -> None:
        self._settings = settings
        self._font = QFont(settings.caption_font or QGuiApplication.font().family())
        self._font.setPointSizeF(settings.caption_size)
        self._font.setWeight(QFont.Weight.Medium)
        self.buttons.apply(settings)
        self._restart_silence()
        place = self._remembered_place()
        floats = bool(self._copy and self._copy.works) and not settings.caption_full_screen
        if (self.windowFlags(), self._floats) != (_flags(settings), floats):
            self.hide()
            self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen, floats)
            self.setWindowFlags(_flags(settings))
        self.setGeometry(place)
        if settings.caption_full_screen:
            # A window manager drops the request if it has only just seen the window.
            self.setGeometry(self.screen().geometry())
            self.showFullScreen()
            self.activateWindow()  # for Esc
        else:
            self.showNormal()
            self.setGeometry(place)
        self._rewrap()

    def move_to(self, screen: QScreen) -> None:
        self._remember(self._default_place(screen))

    def show_caption(self, caption: Caption) -> None:
        shown = caption.without_guesses() if self._settings.caption_settled_only else caption
        shown.show_in(self._lines)
        if shown.event.words:
            self._restart_silence()
        # Unsettled words come and go, and the lines must not bob up and down with them.
        self._most_lines = max(self._most_lines, len(self._lines))
        self._show_lines()

    def show_health(self, health: CaptionHealth) -> None:
        self.health = health
        self.update()

    @property
    def _floats(self) -> bool:
        return self.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)

    def _show_plainly(self) -> None:
        self.apply(self._settings)
        self.not_on_top.emit()

    def _restart_silence(self) -> None:
        self._silence.stop()
        if seconds := self._settings.caption_clear_after:
            self._silence.start(math.ceil(1000 * seconds))

    def _clear(self) -> None:
        self._lines.clear()
        self._show_lines()

    def _show_lines(self) -> None:
        self.setAccessibleDescription(" ".join(line.text for line in self.visible_lines()))
        self.update()

    def _fits(self, text: str) -> bool:
        return QFontMetricsF(self._font).horizontalAdvance(text) <= self.width() - 2 * _PADDING

    def _line_height(self) -> int:
        return round(1.1 * QFontMetricsF(self._font).height())

    def _rows(self) -> int:
        return max(1, (self.height() - _PADDING // 2 - _STATUS_HEIGHT) // self._line_height())

    def _live_top(self) -> int:
        return max(self._lines.cleared, min(self._most_lines - self._rows(), len(self._lines) - 1))

    def _rewrap(self) -> None:
        self._lines.refit(self._fits)
        self._most_lines = len(self._lines)
        self.update()

    def _scroll_to(self, top: int | None) -> None:
        """None follows the speaker."""
        self._scrolled_to = top
        self.buttons.live.setVisible(top is not None)
        self._show_lines()

    def _default_place(self, screen: QScreen) -> QRect:
        area = screen.availableGeometry()
        height = self._settings.caption_lines * self._line_height() + _PADDING // 2 + _STATUS_HEIGHT
        place = QRect(0, 0, round(0.7 * area.width()), min(height, area.height()))
        place.moveCenter(area.center())
        place.moveBottom(area.bottom() - 2 * _PADDING)
        return place

    def _remembered_place(self) -> QRect:
        """On a monitor that is gone, it would be lost."""
        place = self._default_place(QGuiApplication.primaryScreen())
        try:
            left, bottom, width = map(int, self._settings.caption_place.split(","))
            kept = QRect(left, bottom - place.height() + 1, max(width, _NARROWEST), place.height())
        except (ValueError, OverflowError):
            return place
        return kept if QGuiApplication.screenAt(kept.center()) else place

    def _remember(self, place: QRect) -> None:
        self._change_settings(caption_place=f"{place.left()},{place.bottom()},{place.width()}")

    def paintEvent(self, _event: QPaintEvent) -> None:
        background, ink = (
            QColor(self._settings.caption_background),
            QColor(self._settings.caption_colour),
        )
        background.setAlphaF(self._settings.caption_opacity / 100)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), background)
            lines = self.visible_lines()
            for row, line in enumerate(lines):
                own = speaker_colour(line.voice - 1, background) if line.voice else ink
                self._draw_line(painter, line, _PADDING // 2 + row * self._line_height(), own)
            sign, colour = _SIGNS[self.health.kind]
            status = self._status_place()
            words = status.adjusted(_PADDING, 0, -self.buttons.sizeHint().width(), 0)
            text = self.fontMetrics().elidedText(
                self.health.text, Qt.TextElideMode.ElideRight, words.width()
            )
            painter.setPen(ink)
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, text)
            painter.setPen(QColor(colour))
            painter.drawText(status, Qt.AlignmentFlag.AlignVCenter, sign)

    def _status_place(self) -> QRect:
        top = self.height() - _STATUS_HEIGHT
        return QRect(_PADDING, top, self.width() - _PADDING - _EDGE, _STATUS_HEIGHT)

    def _draw_line(self, painter: QPainter, line: Line, top: int, ink: QColor) -> None:
        painter.setPen(ink)
        layout = QTextLayout(line.text, self._font)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.NoWrap)
        if is_right_to_left(line.text):
            option.setTextDirection(Qt.LayoutDirection.RightToLeft)
            option.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
        layout.setTextOption(option)
        loose = QTextLayout.FormatRange()
        loose.start, loose.length = (
            qt_length(line.text[: line.settled]),
            2 * len(line.text),
        )
        fainter = QColor(ink)
        fainter.setAlphaF(_LOOSE_ALPHA)
        loose.format.setForeground(fainter)
        layout.setFormats([loose])
        layout.beginLayout()
        laid_out = layout.createLine()
        laid_out.setLineWidth(self.width() - 2 * _PADDING)
        layout.endLayout()
        # A fallback font with a taller ascent must not push the line down.
        layout.draw(
            painter, QPointF(_PADDING, top + QFontMetricsF(self._font).ascent() - laid_out.ascent())
        )

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.buttons.setGeometry(self._status_place())
        self._refit.start()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel += event.angleDelta().y()  # a touchpad gives many small steps
        steps = int(self._wheel / 120)
        self._wheel -= 120 * steps
        top = max(0, (self._live_top() if self._scrolled_to is None else self._scrolled_to) - steps)
        self._scroll_to(top if top < self._live_top() else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._change_settings(caption_full_screen=False)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._menu.popup(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is not Qt.MouseButton.LeftButton or self.isFullScreen():
            return
        self._is_resizing = event.position().x() > self.width() - _EDGE
        if self._is_resizing or self._floats or not on_wayland():
            self._grab = event.position().toPoint()
        else:
            self.windowHandle().startSystemMove()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grab is None:
            at_edge = event.position().x() > self.width() - _EDGE
            self.setCursor(Qt.CursorShape.SizeHorCursor if at_edge else Qt.CursorShape.ArrowCursor)
        elif self._is_resizing:
            self.resize(max(_NARROWEST, round(event.position().x())), self.height())
        else:
            self.move(event.globalPosition().toPoint() - self._grab)

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        if self._grab is not None:
            self._grab = None
            self._remember(self.geometry())


def _flags(settings: Settings) -> Qt.WindowType:
    kind = Qt.WindowType
    flags = kind.FramelessWindowHint | kind.WindowStaysOnTopHint
    # Window managers refuse full screen to a tool window.
    flags |= (
        kind.Window if settings.caption_full_screen else kind.Tool | kind.WindowDoesNotAcceptFocus
    )
    return flags | kind.WindowTransparentForInput if settings.caption_click_through else flags


def is_right_to_left(text: str) -> bool:
    """By most of its letters, since a line may begin with a label or a foreign name."""
    kinds = [unicodedata.bidirectional(character) for character in text]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")
