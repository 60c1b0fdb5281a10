"""A colour for each speaker. A name always goes with it, so nobody needs to tell them apart."""

from PySide6.QtGui import QColor

_ON_LIGHT = ("#2f54c9", "#b4480b", "#147a3d", "#a3269b", "#0b7285", "#846400", "#c02542", "#6741d9")
_ON_DARK = ("#8ab4ff", "#ffb070", "#7fe0a0", "#f5a0f0", "#66dcec", "#f0dc64", "#ff9aa8", "#c0aaff")


def speaker_colour(number: int, background: QColor) -> QColor:
    colours = _ON_DARK if background.lightnessF() < 0.5 else _ON_LIGHT
    return QColor(colours[number % len(colours)])
