"""Finds out what works on this machine."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from dictation.app.control import channel
from dictation.app.dictating.bindings import CANCEL, DICTATE
from dictation.app.hotword_book import active_hotwords
from dictation.app.model_choice import model_for
from dictation.audio.devices import find_device
from dictation.audio.microphone import Microphone
from dictation.audio.sources import Outage
from dictation.chord import parse_chord
from dictation.desktop.caret import CaretReader
from dictation.desktop.input_method import open_input_method
from dictation.desktop.probe import Desktop, open_desktop
from dictation.desktop.protocols import AskingKeyboard
from dictation.engines.accelerators import TITLES
from dictation.engines.protocols import Capabilities, Engine
from dictation.errors import DictationError
from dictation.models.catalogue import catalogue
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.pipeline.language import resolve_languages
from dictation.pipeline.recognizer import warm_up
from dictation.storage.commands import read_commands
from dictation.storage.hotwords import SavedHotwords, hotwords_file
from dictation.storage.settings import Settings, settings_file

T = TypeVar("T")

_SAMPLED_BLOCKS = 16
_CONNECTING_S = 3.0


class Finding(NamedTuple):
    subject: str
    outcome: str | DictationError


def examine(folder: Path, library: Library) -> Iterator[Finding]:
    """Run the checks. This changes no stored file, downloads nothing and types nothing."""
    file = settings_file(folder)
    settings = _attempt(lambda: file.load(set_damaged_aside=False))
    problem = settings if isinstance(settings, DictationError) else file.problem
    yield Finding("Settings", problem or str(folder))
    chosen = settings if isinstance(settings, Settings) else Settings()
    yield Finding("Commands", _attempt(lambda: ", ".join(sorted(read_commands(folder)))))
    yield Finding("Hotwords", _attempt(lambda: _hotwords(folder, chosen)))
    yield from _model_and_language(library, chosen)
    yield Finding("Microphone", _attempt(lambda: _microphone(chosen)))
    status = _attempt(lambda: channel.send(folder, "status"))
    is_running = not isinstance(status, channel.NotRunningError)
    with closing(open_desktop(folder, lambda: chosen.paste_key)) as desktop:
        yield Finding("Typing", _typing(desktop, chosen))
        yield Finding("Hotkeys", _attempt(lambda: _hotkeys(desktop, chosen, folder, is_running)))
    yield Finding("Caret", _caret())
    if not is_running:
        yield Finding("App", "not running; “dictation” starts it")
    else:
        yield Finding("App", f"running, {status}" if isinstance(status, str) else status)


def _attempt(check: Callable[[], T]) -> T | DictationError:
    try:
        return check()
    except DictationError as error:
        return error


def _hotwords(folder: Path, settings: Settings) -> str:
    lists = (hotwords_file(folder).load(set_damaged_aside=False) or SavedHotwords()).lists
    for profile in settings.profiles:
        if missing := set(profile.lists) - {each.name for each in lists}:
            raise DictationError(
                f"The profile for “{profile.app}” uses the list “{min(missing)}”, which is gone.",
                "Choose its lists again in Settings › Apps.",
            )
    return f"{len(active_hotwords(lists)):,} in use"


def _model_and_language(library: Library, settings: Settings) -> Iterator[Finding]:
    model, notices = model_for(settings, library.installed()), list[DictationError]()
    engine = _attempt(lambda: _load(library, model, settings.accelerator, notices.append))
    if isinstance(engine, DictationError):
        yield Finding("Model", engine)
        return
    runs = f"{model} runs on {TITLES[engine.accelerator]}"
    yield Finding("Model", notices[0] if notices else runs)
    yield Finding("Language", _attempt(lambda: _language(settings, engine.capabilities)))


def _language(settings: Settings, capabilities: Capabilities) -> str:
    for code in (*settings.shortlist, *(each.language for each in settings.profiles)):
        resolve_languages(code, capabilities)
    codes = resolve_languages(settings.language, capabilities)
    return codes[0] if len(codes) == 1 else "detected"


def _load(
    library: Library, model: str, accelerator: str, on_notice: Callable[[DictationError], None]
) -> Engine:
    if model in catalogue() and not library.is_installed(model):
        raise DictationError(
            f"{model} is not installed.", f"Run “dictation models install {model}”."
        )
    engine = library.load(model, Watcher(on_notice=on_notice), accelerator=accelerator)
    warm_up(engine, engine.capabilities.languages[:1])
    return engine


def _microphone(settings: Settings) -> str:
    device = find_device(settings.microphone or None, in_full=True)
    with closing(Microphone(device).blocks(threading.Event())) as blocks:
        for block in islice(blocks, _SAMPLED_BLOCKS):
            if isinstance(block, Outage):
                break
            if block.any():
                return device.name
    return f"{device.name} opens, but is completely silent: check that it is not muted"


def _typing(desktop: Desktop, settings: Settings) -> str | DictationError:
    method = open_input_method() if settings.input_method else None
    if method and method.is_running():
        return f"{method.title}. In apps that do not use it: {_keyboard(desktop)}"
    return _keyboard(desktop)


def _keyboard(desktop: Desktop) -> str | DictationError:
    if isinstance(keyboard := desktop.keyboard, DictationError):
        return keyboard
    if isinstance(keyboard, AskingKeyboard) and keyboard.needs_consent:
        return f"{keyboard.title}, once you allow it in the desktop's dialog"
    if keyboard.knows_focus:
        return keyboard.title
    return f"{keyboard.title}; the focus is hidden, so there are no profiles or “scratch that”"


def _caret() -> str:
    """An unreadable caret is no failure: text is then fitted to what we typed before."""
    with closing(CaretReader()) as reader:
        reader.read(_CONNECTING_S)
        if reader.problem:
            return f"not read, so we go by what we typed. {reader.problem}"
    if sys.platform == "linux":
        from dictation.desktop.caret.atspi_bus import apps_are_asked_to_tell

        if not apps_are_asked_to_tell():
            return "read, but browsers and Qt apps tell it only if Settings › Privacy asks them to"
    return "read through the system's accessibility"


def _hotkeys(desktop: Desktop, settings: Settings, folder: Path, is_running: bool) -> str:
    if isinstance(hotkeys := desktop.hotkeys, DictationError):
        raise hotkeys
    keys = {DICTATE: settings.hotkey, CANCEL: settings.cancel_key}
    chords = {name: parse_chord(text) for name, text in keys.items() if text}
    if is_running:
        trigger = channel.send(folder, "hotkey")
        if not trigger and settings.hotkey:
            raise DictationError(
                f"The running app has not got {settings.hotkey}.", "Choose another in its settings."
            )
    elif hotkeys.asks_the_user:
        trigger = "the desktop asks when the app starts"
    else:
        trigger = hotkeys.bind(chords, lambda *_: None).get(DICTATE, "")
    return f"{hotkeys.title}: {trigger or 'none is set'}"
