"""The app's settings, in a TOML file that people may edit."""

import math
import os.path
import re
import shlex
import sys
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import tomlkit
from msgspec import Meta
from tomlkit.exceptions import TOMLKitError

from dictation.errors import DictationError
from dictation.hotwords.term import DEFAULT_BOOST, HIGHEST_BOOST
from dictation.size_limits import check_toml
from dictation.storage.edited_toml import (
    PATH_ADVICE,
    Mistake,
    disable_bad_lines,
    restore_bad_lines,
    valid_values,
)
from dictation.storage.files import StoredFile, check_version, copies_set_aside
from dictation.text.style import Part, Spelling

# A key may be added within a version: a missing one has its default, and an unknown one is kept.
VERSION = 1
_MOST_BYTES = 2**17
_MOST_MISTAKES_TOLD = 6
_RETIRED_KEYS = ("polish_offered",)

HOLD, TOGGLE, HOLD_OR_TAP, ALWAYS = "hold", "toggle", "hold-or-tap", "always"
MICROPHONE, SYSTEM, BOTH = "microphone", "system", "both"
LEAVE, LOWER, PAUSE = "leave", "lower", "pause"
PASTE_KEYS = ("Paste", "Ctrl+V", "Ctrl+Shift+V", "Shift+Insert")
_ACCELERATORS = ("auto", "cpu", "cuda", "coreml", "openvino", "directml")

# No part of it is a shortcut, as Alt+Space is on Plasma and Ctrl+Space on a Mac.
_HOTKEY = "Ctrl+Shift+D" if sys.platform == "darwin" else "Ctrl+Shift+Space"

# For when these two cannot be read. The defaults would store words, or delete old ones.
_CAUTIOUS = {"private": True, "history_days": 0}


def _between(low: float, high: float, kind: str = "number") -> Meta:
    return Meta(ge=low, le=high, description=f"a {kind} from {low:g} to {high:g}")


def _one_of(*choices: str) -> Meta:
    wanted = " or ".join(f'"{choice}"' for choice in choices)
    return Meta(pattern=rf"\A({'|'.join(map(re.escape, choices))})\Z", description=wanted)


_Colour = Annotated[str, Meta(pattern=r"\A#[0-9a-fA-F]{6}\Z", description='like "#ffcc00"')]
_Parts = Annotated[tuple[Part, ...], Meta(description=f"a list of some of {', '.join(Part)}")]
# In double quotes, "C:\temp\new.txt" is valid TOML that has a tab and a line break.
_Path = Annotated[
    str, Meta(pattern=r"\A[^\0-\x1f]*\Z", description=f"in quotes, on one line: {PATH_ADVICE}")
]
_Command = Annotated[
    str,
    Meta(
        pattern=r"""(?s)\A(?!.*(\b\w:|[~.])[\x08-\r])([^'"\0]|'[^'\0]*'|"[^"\0]*")*\Z""",
        description=f"a command in quotes, with its own quotes in pairs: {PATH_ADVICE}",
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

    model: _Path = ""
    microphone: str = ""
    language: str = ""
    appearance: Annotated[str, _one_of("", "light", "dark")] = ""
    vad: Annotated[str, _one_of("silero", "webrtc")] = "silero"
    pause: Annotated[float, _between(0.1, 10)] = 0.5
    boost: Annotated[float, _between(0, HIGHEST_BOOST)] = DEFAULT_BOOST
    accelerator: Annotated[str, _one_of(*_ACCELERATORS)] = "auto"
    hotkey: str = _HOTKEY
    cancel_key: str = "Ctrl+Shift+X"
    accept_key: str = "Ctrl+Shift+Y"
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
    caption_file: _Path = ""
    caption_file_settled_only: bool = True
    caption_settled_only: bool = False
    caption_clear_after: Annotated[float, _between(0, 600)] = 6
    """Seconds without new words; 0 for never."""
    caption_polish: bool = False
    caption_speakers: bool = True
    profiles: tuple[Profile, ...] = ()
    guide: bool = True
    """Whether the first steps show. Finishing or skipping them records that they were seen."""
    unload_minutes: Annotated[float, _between(0, 1440)] = 0
    """The idle time after which the model leaves memory; 0 for never."""
    polish: bool = True
    accessibility: bool = True
    """Whether browsers and Qt apps are asked to show their text, on Linux."""
    polish_off: _Parts = ()
    spelling: Annotated[str, _one_of("", *Spelling)] = ""
    """Of English."""
    serve: bool = False
    """Whether other programs may use the model, through OpenAI's audio API."""
    serve_port: Annotated[int, _between(1024, 65_535, "whole number")] = 8377
    window_width: Annotated[int, _between(0, 30_000, "whole number")] = 0
    """In points; 0 for the usual size."""
    window_height: Annotated[int, _between(0, 30_000, "whole number")] = 0
    window_maximised: bool = False
    hotword_panel: bool = True
    """Whether it shows beside the tabs."""
    hotword_panel_width: Annotated[int, _between(0, 30_000, "whole number")] = 0
    is_understood: bool = field(default=True, kw_only=True)
    """Not a key of the file. False while that has a mistake: it is then not written to, and
    nothing expires, since the mistake may be about what to keep."""

    @property
    def expiry_days(self) -> float:
        """The age at which stored words are deleted; 0 for never."""
        return self.history_days if self.is_understood else 0

    @property
    def history_sound_bytes(self) -> float:
        if not self.is_understood:
            return math.inf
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
        self._in_file: dict[str, Any] = {}
        self._replaced_keys: set[str] = set()

    def load_for_start(self) -> tuple[Settings, DictationError | None]:
        """The settings to run with, whatever state the file is in, and what to tell the user."""
        try:
            if settings := self.load():
                return settings, self.problem
            if not (copies := copies_set_aside(self.path)):
                return Settings(), None
            problem = DictationError(
                f"The settings in {copies[-1]} could not be read.",
                f"Choose them again, or mend that file and name it {self.path.name}.",
            )
        except DictationError as error:
            problem = error
        return _with_caution(Settings(guide=False), problem, _CAUTIOUS)

    def load_again(self, present: Settings) -> tuple[Settings, DictationError | None]:
        """After an edit by hand. That may be under way, so a damaged file stays where it is."""
        try:
            if settings := self.load(set_damaged_aside=False):
                return settings, self.problem
        except DictationError as error:
            return _with_caution(present, error, ["private"])
        self._in_file = {}
        return present, None

    def _read(self, data: bytes) -> Settings:
        if not data:  # as a crash can leave it, and an editor does for a moment
            raise ValueError("it is empty")
        text, mistakes = disable_bad_lines(data.decode("utf-8-sig"))
        try:
            document = tomlkit.parse(text)
        except TOMLKitError as error:  # not all of them are a ValueError
            raise ValueError(error) from error
        for key in _RETIRED_KEYS:
            document.pop(key, None)
        table = document.unwrap()
        check_version(table.pop("version", VERSION), VERSION)
        values, wrong = valid_values(Settings, table)
        settings, mistakes = Settings(**values), mistakes + wrong
        doubted = [name for name in _CAUTIOUS if any(_resembles(m.key, name) for m in mistakes)]
        self._document, self._replaced_keys, self.problem = document, set(), None
        self._in_file = {k: v for k, v in asdict(settings).items() if k not in doubted}
        if mistakes:
            settings, self.problem = _with_caution(settings, self._explained(mistakes), doubted)
        return settings

    def _written(self, settings: Settings) -> bytes:
        """A new file gets every key, and any other those that have changed."""
        values = asdict(settings)
        del values["is_understood"]
        self._document.setdefault("version", VERSION)
        for name, value in values.items():
            if self._in_file.get(name) == value:
                continue
            self._in_file[name] = value
            self._replaced_keys.add(name)
            if value == ():  # an empty array would keep people from adding [[profiles]]
                self._document.pop(name, None)
            else:
                self._document[name] = _storable(value)
        return restore_bad_lines(tomlkit.dumps(self._document), self._replaced_keys).encode()

    def _explained(self, mistakes: list[Mistake]) -> DictationError:
        told = list(dict.fromkeys(mistake.message for mistake in mistakes))
        if len(told) > _MOST_MISTAKES_TOLD:
            told[_MOST_MISTAKES_TOLD:] = [f"and {len(told) - _MOST_MISTAKES_TOLD:,} more"]
        return DictationError(
            f"In {self.path}, {'; '.join(told)}. The other settings are in use.", "Mend that file."
        )


def settings_file(folder: Path) -> SettingsFile:
    return SettingsFile(folder)


def _storable(value: Any) -> Any:
    """TOML 1.0 lacks tomlkit's escape for Esc, and any for a name that is not UTF-8."""
    if isinstance(value, tuple):
        return list(map(_storable, value))
    if isinstance(value, dict):
        return {key: _storable(each) for key, each in value.items()}
    return re.sub("[\x1b\ud800-\udfff]", "?", value) if isinstance(value, str) else value


def _resembles(key: str, name: str) -> bool:
    """`privacy`, `PrivateMode` and `pirvate-mode` resemble `private`."""
    key = key.lower()
    if name == "private" and "priv" in key:
        return True
    return bool(get_close_matches(name, [key, *re.split(r"[\W_]", key)], cutoff=0.75))


def _with_caution(
    settings: Settings, problem: DictationError, doubted: Collection[str]
) -> tuple[Settings, DictationError]:
    cautious: dict[str, Any] = {name: _CAUTIOUS[name] for name in doubted}
    note = "Private mode is on and nothing" if "private" in doubted else "Nothing"
    cause = f"{problem.cause} {note} expires, to be safe."
    return replace(settings, is_understood=False, **cautious), DictationError(cause, problem.remedy)
