"""The app's settings, in a TOML file that people may edit."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from dictation.hotword import DEFAULT_BOOST, check_boost
from dictation.size_limits import check_toml
from dictation.storage.files import StoredFile, check_version

# A key may be added within a version: a missing one has its default, and an unknown one is kept.
VERSION = 1
_MOST_BYTES = 2**17

HOLD, TOGGLE, ALWAYS = "hold", "toggle", "always"
MICROPHONE, SYSTEM, BOTH = "microphone", "system", "both"
PASTE_KEYS = ("Paste", "Ctrl+V", "Ctrl+Shift+V", "Shift+Insert")

_CHOICES = {
    "mode": (HOLD, TOGGLE, ALWAYS),
    "paste_key": PASTE_KEYS,
    "caption_source": (MICROPHONE, SYSTEM, BOTH),
}
LIMITS = {
    "history_days": (0, 36_500),
    "caption_size": (8, 200),
    "caption_opacity": (0, 100),
    "caption_lines": (1, 20),
}


@dataclass(frozen=True)
class Profile:
    """How to dictate into one app."""

    app: str = ""
    """Part of its name, in any case."""
    lists: tuple[str, ...] = ()
    """The hotword lists to use; none for those that are switched on."""
    language: str = ""
    prose: bool = True
    line_breaks: bool = False


@dataclass(frozen=True)
class Settings:
    """An empty text leaves the choice to the system, or to the app's default."""

    model: str = ""
    microphone: str = ""
    language: str = ""
    appearance: str = ""
    vad: str = "silero"
    pause: float = 0.5
    boost: float = DEFAULT_BOOST
    accelerator: str = "auto"
    hotkey: str = "Ctrl+Alt+Space"
    cancel_key: str = "Ctrl+Alt+X"
    mode: str = HOLD
    commands: bool = True
    overlay: bool = True
    sound: bool = False
    microphone_ready: bool = False
    paste_key: str = PASTE_KEYS[0]
    private: bool = False
    history_days: float = 30
    translate: bool = False
    shortlist: tuple[str, ...] = ()
    """The languages to detect among, and to switch between."""
    caption_source: str = MICROPHONE
    caption_font: str = ""
    caption_size: float = 22
    caption_colour: str = "#ffffff"
    caption_background: str = "#101216"
    caption_opacity: float = 85
    caption_lines: int = 3
    caption_click_through: bool = False
    caption_full_screen: bool = False
    caption_place: str = ""
    """Left, bottom and width, in points."""
    caption_file: str = ""
    profiles: tuple[Profile, ...] = ()
    guide: bool = False
    """Whether the first steps are showing."""

    def profile_for(self, app: str) -> Profile:
        fitting = (each for each in self.profiles if each.app.casefold() in app.casefold())
        return next((each for each in fitting if each.app), Profile())


def settings_file(folder: Path) -> StoredFile[Settings]:
    # Kept between reading and writing, so that the user's comments and other keys survive.
    document = tomlkit.document()
    on_disk: dict[str, Any] = {}

    def parse(data: bytes) -> Settings:
        nonlocal document, on_disk
        try:
            parsed = tomlkit.parse(data.decode("utf-8-sig"))
        except TOMLKitError as error:  # a key that is given twice is no ValueError
            raise ValueError(error) from error
        values = parsed.unwrap()
        check_version(values.get("version"), VERSION)
        settings = Settings(**_known(Settings(), values))
        check_boost(settings.boost)
        document = parsed
        on_disk = {name: value for name, value in asdict(settings).items() if name in values}
        return settings

    def dump(settings: Settings) -> bytes:
        for name, value in ({"version": VERSION} | asdict(settings)).items():
            if on_disk.get(name) == value:
                continue
            on_disk[name] = value
            if value == ():  # an empty array would keep people from adding [[profiles]]
                document.pop(name, None)
            else:
                document[name] = list(value) if isinstance(value, tuple) else value
        return tomlkit.dumps(document).encode()

    return StoredFile(
        folder / "settings.toml", parse, dump, most_bytes=_MOST_BYTES, check=check_toml
    )


def _known(defaults: Settings | Profile, values: Mapping[str, Any]) -> dict[str, Any]:
    names = (field.name for field in fields(defaults) if field.name in values)
    return {name: _checked(name, values[name], getattr(defaults, name)) for name in names}


def _checked(name: str, value: Any, default: object) -> object:
    if isinstance(default, tuple):
        kind, example = (dict, "[[profiles]] tables") if name == "profiles" else (str, '["names"]')
        if not isinstance(value, list) or not all(isinstance(each, kind) for each in value):
            raise ValueError(f"{name} must be {example}")
        return tuple(Profile(**_known(Profile(), v)) if kind is dict else v for v in value)
    if isinstance(default, bool):
        fits, wanted = isinstance(value, bool), "true or false"
    elif name in _CHOICES:
        fits, wanted = value in _CHOICES[name], " or ".join(_CHOICES[name])
    elif name in LIMITS:
        low, high = LIMITS[name]
        kinds = int if name == "caption_lines" else int | float
        fits, wanted = isinstance(value, kinds) and low <= value <= high, f"from {low} to {high}"
    elif name in ("caption_colour", "caption_background"):
        fits, wanted = bool(re.fullmatch("#[0-9a-fA-F]{6}", str(value))), 'like "#ffcc00"'
    elif isinstance(default, str):
        fits, wanted = isinstance(value, str), "in quotes"
    else:
        fits, wanted = isinstance(value, int | float), "a number"
    if not fits:
        raise ValueError(f"{name} must be {wanted}")
    return value
