"""Our icon, in each system's format."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from dictation.desktop.launcher import ICON


def write_icon(path: Path, size: int) -> Path:
    """Its suffix gives the format: .png, .ico or .icns. The last two hold smaller sizes too."""
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(ICON.read_bytes()).render(painter)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.frombytes("RGBA", (size, size), bytes(image.constBits())).save(path)
    return path
