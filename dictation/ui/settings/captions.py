"""The page for the look of captions, with a sample of it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from dictation.storage.settings import Settings, limits
from dictation.ui.settings.fields import Page
from dictation.ui.widgets import button

_SAMPLE = "Captions look like this."
_INSET = 12


class CaptionSample(QWidget):
    """On a backdrop from dark to light, to show what the opacity does over any picture."""

    def __init__(self, chosen: Callable[[], Settings]) -> None:
        super().__init__()
        self._chosen = chosen
        self.setAccessibleName("A sample caption")
        self.setFixedHeight(88)

    def paintEvent(self, _event: QPaintEvent) -> None:
        settings = self._chosen()
        backdrop = QLinearGradient(0, 0, self.width(), 0)
        backdrop.setStops([(0, QColor("#1f3a5f")), (1, QColor("#f3ead7"))])
        background = QColor(settings.caption_background)
        background.setAlphaF(settings.caption_opacity / 100)
        strip = self.rect().adjusted(_INSET, _INSET, -_INSET, -_INSET)
        font = QFont(settings.caption_font or self.font().family(), weight=QFont.Weight.Medium)
        font.setPointSizeF(settings.caption_size)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), backdrop)
            painter.fillRect(strip, background)
            painter.setFont(font)
            painter.setPen(QColor(settings.caption_colour))
            painter.drawText(
                strip.adjusted(_INSET, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, _SAMPLE
            )


def captions_page(settings: Settings) -> Page:
    page = Page(settings)
    page.form.setVerticalSpacing(6)

    def chosen() -> Settings:
        values: dict[str, Any] = page.values()
        return replace(settings, **values)

    page.fields["sample"] = sample = CaptionSample(chosen)
    page.add_row("", sample)
    page.changed.connect(sample.update)
    fonts = [("System font", ""), *((family, family) for family in QFontDatabase.families())]
    page.add_choice("caption_font", "Font", fonts, elides=True)
    size = page.add_number("caption_size", "Size", "pt", limits("caption_size"), 1, "")
    page.add_number("caption_lines", "Height", "lines", limits("caption_lines"), 1, "")
    ink = page.add_colour("caption_colour", "Text colour")
    paper = page.add_colour("caption_background", "Background")
    opacity = page.add_number("caption_opacity", "Opacity", "%", limits("caption_opacity"), 5, "")

    def use_high_contrast() -> None:
        ink.choose(QColor("#ffff00"))
        paper.choose(QColor("#000000"))
        opacity.setValue(100)
        size.setValue(max(size.value(), 30))

    page.fields["high_contrast"] = preset = button("High contrast", use_high_contrast)
    page.add_row("Preset", preset)
    preset.setAccessibleName("")
    note = "Captions are cleared after this much silence. With 0, they stay."
    page.add_number(
        "caption_clear_after", "Clear after", "s", limits("caption_clear_after"), 1, note
    )
    note = "The latest lines are written to it, except in private mode."
    page.add_file("caption_file", "File for OBS", "Captions.txt", note)
    page.add_switch("caption_file_settled_only", "Write only final words to that file")
    return page
