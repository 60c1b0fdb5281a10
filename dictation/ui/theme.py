"""Colours and icons, light and dark."""

from dataclasses import asdict, dataclass
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

ASSETS = Path(__file__).parent.parent / "assets"


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    hover: str
    line: str
    border: str
    text: str
    muted: str
    disabled: str
    link: str
    tint: str
    warning: str
    danger: str
    accent: str = "#3b5bdb"
    recording: str = "#cf3340"


LIGHT = Colours(
    window="#f5f6f8",
    surface="#ffffff",
    hover="#eceef2",
    line="#e4e6eb",
    border="#cfd3db",
    text="#1b1e24",
    muted="#6b7280",
    disabled="#a6abb5",
    link="#3b5bdb",
    tint="#e4eaff",
    warning="#fdf0d5",
    danger="#b3212d",
)
DARK = Colours(
    window="#17191d",
    surface="#202329",
    hover="#2b2f37",
    line="#2e323a",
    border="#434955",
    text="#e9ebef",
    muted="#959caa",
    disabled="#5f6673",
    link="#8aa2ff",
    tint="#2b3660",
    warning="#4a3a17",
    danger="#ff8f97",
)


def apply_theme(appearance: str) -> None:
    """ "light", "dark", or anything else for the system's."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = QGuiApplication.styleHints().colorScheme() is Qt.ColorScheme.Dark
    colours = {"light": LIGHT, "dark": DARK}.get(appearance, DARK if system_is_dark else LIGHT)
    sheet = Template((ASSETS / "style.qss").read_text(encoding="utf-8")).substitute(
        asdict(colours), assets=ASSETS.as_posix(), heading=application.font().pointSize() + 3
    )
    application.setPalette(_palette(colours))
    application.setStyleSheet(sheet)


def current_colours() -> Colours:
    return DARK if QGuiApplication.palette().window().color() == QColor(DARK.window) else LIGHT


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.surface), QColor(colours.window))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), colours.text),
        ((role.Base, role.ToolTipBase), colours.surface),
        ((role.AlternateBase,), colours.tint),
        ((role.PlaceholderText,), colours.muted),
        ((role.Mid,), colours.border),
        ((role.Link,), colours.link),
        ((role.Highlight, role.Accent), colours.accent),
        ((role.HighlightedText,), "white"),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.disabled))
    return palette


def icon(name: str, colour: str = "#848a96") -> QIcon:
    """The default grey reads on both themes. Drawn at each scale, so that it stays sharp."""
    source = (ASSETS / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    result = QIcon()
    for size in (16, 24, 32, 48, 64, 128):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            QSvgRenderer(source).render(painter)
        result.addPixmap(pixmap)
    return result
