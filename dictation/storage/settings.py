"""The app's settings, in a TOML file that people may edit."""

import os.path
import re
import shlex
import sys
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import tomlkit
from msgspec import Meta
from tomlkit.exceptions import TOMLKitError

from dictation.errors import DictationError
from dictation.hotwords.term import DEFAULT_BOOST, HIGHEST_BOOST
from dictation.size_limits import check_toml
from dictation.storage.edited_toml import Slip, comment_out_bad_lines, valid_values
from dictation.storage.files import StoredFile, check_version, damaged_copies
from dictation.text.style import Part

# A key may be added within a version: a missing one has its default, and an unknown one is kept.
VERSION = 1
_MOST_BYTES = 2**17
_MOST_SLIPS_TOLD = 6

HOLD, TOGGLE, HOLD_OR_TAP, ALWAYS = "hold", "toggle", "hold-or-tap", "always"
MICROPHONE, SYSTEM, BOTH = "microphone", "system", "both"
LEAVE, LOWER, PAUSE = "leave", "lower", "pause"
PASTE_KEYS = ("Paste", "Ctrl+V", "Ctrl+Shift+V", "Shift+Insert")
_ACCELERATORS = ("auto", "cpu", "cuda", "coreml", "openvino", "directml")

if sys.platform == "darwin":  # there Ctrl+Alt+Space switches the input source
    _HOTKEY, _CANCEL_KEY = "Ctrl+Shift+D", "Ctrl+Shift+X"
else:
    _HOTKEY, _CANCEL_KEY = "Ctrl+Alt+Space", "Ctrl+Alt+X"

# For when these two cannot be read. The defaults would store words, or delete old ones.
_CAUTIOUS: dict[str, tuple[Any, str]] = {
    "private": (True, "Private mode is on, to be safe."),
    "history_days": (0, "No history expires."),
}


def _between(low: float, high: float, kind: str = "number") -> Meta:
    return Meta(ge=low, le=high, description=f"a {kind} from {low:g} to {high:g}")


def _one_of(*choices: str) -> Meta:
    wanted = " or ".join(f'"{choice}"' for choice in choices)
    return Meta(pattern=rf"\A({'|'.join(map(re.escape, choices))})\Z", description=wanted)


_Colour = Annotated[str, Meta(pattern=r"\A#[0-9a-fA-F]{6}\Z", description='like "#ffcc00"')]
_Parts = Annotated[tuple[Part, ...], Meta(description=f"a list of some of {', '.join(Part)}")]
_Command = Annotated[
    str,
    Meta(
        pattern=r"""\A([^'"\0]|'[^'\0]*'|"[^"\0]*")*\Z""",
        description="a command in quotes, with its own quotes in pairs",
    ),
]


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
    polish: bool = True
    """False turns polishing off in this app."""
    polish_off: _Parts = ()
    """The parts that are off here, besides those that are off everywhere."""
    last_step: _Command = ""
    """A program and its arguments. It gets the text on standard input, and prints what to type."""
    last_step_timeout: Annotated[float, _between(0.1, 120)] = 5

    @property
    def last_step_arguments(self) -> list[str]:
        """Raises ValueError for a quote that is not closed."""
        splitter = shlex.shlex(self.last_step, posix=True)
        splitter.whitespace_split = True
        splitter.escape = splitter.commenters = ""  # a backslash is part of a path on Windows
        return list(map(os.path.expanduser, splitter))


@dataclass(frozen=True)
class Settings:
    """An empty text leaves the choice to the system, or to the app's default."""

    model: str = ""
    microphone: str = ""
    language: str = ""
    appearance: Annotated[str, _one_of("", "light", "dark")] = ""
    vad: Annotated[str, _one_of("silero", "webrtc")] = "silero"
    pause: Annotated[float, _between(0.1, 10)] = 0.5
    boost: Annotated[float, _between(0, HIGHEST_BOOST)] = DEFAULT_BOOST
    accelerator: Annotated[str, _one_of(*_ACCELERATORS)] = "auto"
    hotkey: str = _HOTKEY
    cancel_key: str = _CANCEL_KEY
    mode: Annotated[str, _one_of(HOLD, TOGGLE, ALWAYS, HOLD_OR_TAP)] = HOLD_OR_TAP
    commands: bool = True
    overlay: bool = True
    input_method: bool = True
    """Whether text goes through IBus where that runs."""
    words_at_caret: bool = True
    sound: bool = False
    media: Annotated[str, _one_of(LEAVE, LOWER, PAUSE)] = LEAVE
    """What is done to other programs' sound while dictating."""
    microphone_ready: bool = False
    paste_key: Annotated[str, _one_of(*PASTE_KEYS)] = PASTE_KEYS[0]
    private: bool = False
    history_days: Annotated[float, _between(0, 36_500)] = 30
    history_sound: bool = False
    history_sound_mb: Annotated[float, _between(1, 10_000)] = 200
    translate: bool = False
    shortlist: tuple[str, ...] = ()
    """The languages to detect among, and to switch between."""
    caption_source: Annotated[str, _one_of(MICROPHONE, SYSTEM, BOTH)] = MICROPHONE
    caption_font: str = ""
    caption_size: Annotated[float, _between(8, 200)] = 22
    caption_colour: _Colour = "#ffffff"
    caption_background: _Colour = "#101216"
    caption_opacity: Annotated[float, _between(0, 100)] = 85
    caption_lines: Annotated[int, _between(1, 20, "whole number")] = 3
    caption_click_through: bool = False
    caption_full_screen: bool = False
    caption_place: str = ""
    """Left, bottom and width, in points."""
    caption_file: str = ""
    caption_file_settled_only: bool = True
    caption_settled_only: bool = False
    caption_clear_after: Annotated[float, _between(0, 600)] = 6
    """Seconds without new words; 0 for never."""
    caption_polish: bool = False
    profiles: tuple[Profile, ...] = ()
    guide: bool = True
    """Whether the first steps show. Finishing or skipping them records that they were seen."""
    unload_minutes: Annotated[float, _between(0, 1440)] = 0
    """The idle time after which the model leaves memory; 0 for never."""
    polish: bool = True
    polish_offered: bool = True
    polish_off: _Parts = ()

    @property
    def history_sound_bytes(self) -> float:
        return self.history_sound_mb * 1e6 if self.history_sound else 0

    def profile_for(self, app: str) -> Profile:
        fitting = (each for each in self.profiles if each.app.casefold() in app.casefold())
        return next((each for each in fitting if each.app), Profile())

    def polish_parts(self, profile: Profile) -> frozenset[Part]:
        """The parts of polishing that are on in the app that `profile` is for."""
        if not (self.polish and profile.polish):
            return frozenset()
        return frozenset(Part).difference(self.polish_off, profile.polish_off)


def limits(name: str, kind: type = Settings) -> tuple[float, float]:
    """The lowest and the highest value of a number."""
    (rule,) = get_type_hints(kind, include_extras=True)[name].__metadata__
    return rule.ge, rule.le


class SettingsFile(StoredFile[Settings]):
    """A value that is wrong has its default, and stays in the file for the user to mend."""

    def __init__(self, folder: Path) -> None:
        path = folder / "settings.toml"
        super().__init__(path, self._read, self._written, most_bytes=_MOST_BYTES, check=check_toml)
        self.problem: DictationError | None = None
        """Names the values that the last `load` could not use."""
        # Kept between reading and writing, so that the user's comments and other keys survive.
        self._document = tomlkit.document()
        self._on_disk: dict[str, Any] = {}

    def load_for_start(self) -> tuple[Settings, DictationError | None]:
        """The settings to run with, whatever state the file is in, and what to tell the user."""
        try:
            if settings := self.load():
                return settings, self.problem
            if not (copies := damaged_copies(self._path)):
                return Settings(), None
            problem = DictationError(
                f"The settings in {copies[-1]} could not be read.",
                f"Choose them again, or quit, mend that file and name it {self._path.name}.",
            )
        except DictationError as error:
            problem = error
        return _with_caution(Settings(guide=False), problem, _CAUTIOUS)

    def _read(self, data: bytes) -> Settings:
        text, slips = comment_out_bad_lines(data.decode("utf-8-sig"))
        try:
            document = tomlkit.parse(text)
        except TOMLKitError as error:  # not all of them are a ValueError
            raise ValueError(error) from error
        table = document.unwrap()
        ends_early = slips and not text.endswith("\n") and "private" not in table
        if ends_early or not table:
            raise ValueError("it is cut short")
        check_version(table.pop("version", VERSION), VERSION)
        values, wrong = valid_values(Settings, table)
        settings, slips = Settings(**values), slips + wrong
        written = {slip.key.lower() for slip in slips}
        doubted = [name for name in _CAUTIOUS if get_close_matches(name, written, cutoff=0.75)]
        self._document = document
        self._on_disk = {k: v for k, v in asdict(settings).items() if k in table.keys() - doubted}
        self.problem = None
        if slips:
            settings, self.problem = _with_caution(settings, self._explained(slips), doubted)
        return settings

    def _written(self, settings: Settings) -> bytes:
        for name, value in ({"version": VERSION} | asdict(settings)).items():
            if self._on_disk.get(name) == value:
                continue
            self._on_disk[name] = value
            if value == ():  # an empty array would keep people from adding [[profiles]]
                self._document.pop(name, None)
            else:
                self._document[name] = list(value) if isinstance(value, tuple) else value
        return tomlkit.dumps(self._document).encode()

    def _explained(self, slips: list[Slip]) -> DictationError:
        told = list(dict.fromkeys(slip.message for slip in slips))
        if len(told) > _MOST_SLIPS_TOLD:
            told[_MOST_SLIPS_TOLD:] = [f"and {len(told) - _MOST_SLIPS_TOLD:,} more"]
        return DictationError(
            f"In {self._path}, {'; '.join(told)}. The other settings are in use.",
            "Quit and mend that file.",
        )


def settings_file(folder: Path) -> SettingsFile:
    return SettingsFile(folder)


def _with_caution(
    settings: Settings, problem: DictationError, doubted: Iterable[str]
) -> tuple[Settings, DictationError]:
    for name in doubted:
        value, note = _CAUTIOUS[name]
        settings = replace(settings, **{name: value})
        problem = DictationError(f"{problem.cause} {note}", problem.remedy)
    return settings, problem
