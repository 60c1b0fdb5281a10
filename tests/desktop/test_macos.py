"""The macOS back end, against a fake of the Quartz functions."""

import threading
from types import SimpleNamespace

import pytest

from dictation import DictationError
from dictation.chord import parse_chord
from dictation.desktop.macos.hotkeys import MacHotkeys
from dictation.desktop.macos.keyboard import MacKeyboard
from dictation.desktop.protocols import Focus, Key

SHIFT, CONTROL, OPTION, COMMAND = (1 << bit for bit in range(17, 21))
CLICK, DOWN, UP, TIMEOUT = 1, 10, 11, 0xFFFFFFFE
KEYCODE, USER_DATA = 9, 42


@pytest.fixture
def quartz():
    def create_tap(_place, _order, options, mask, callback, _context):
        assert (options, mask) == (0, 1 << CLICK | 1 << DOWN | 1 << UP)
        fake.callback = callback
        return "tap" if fake.allowed else None

    def set_text(event, units, text):
        assert units == len(text.encode("utf-16-le")) // 2 <= 20
        event["text"] = text

    stopped = threading.Event()
    fake = SimpleNamespace(
        allowed=True,
        posted=[],
        enabled=[],
        flags=0,
        kCGEventFlagMaskShift=SHIFT,
        kCGEventFlagMaskControl=CONTROL,
        kCGEventFlagMaskAlternate=OPTION,
        kCGEventFlagMaskCommand=COMMAND,
        kCGEventLeftMouseDown=CLICK,
        kCGEventKeyDown=DOWN,
        kCGEventKeyUp=UP,
        kCGEventTapDisabledByTimeout=TIMEOUT,
        kCGEventTapDisabledByUserInput=0xFFFFFFFF,
        kCGKeyboardEventKeycode=KEYCODE,
        kCGEventSourceUserData=USER_DATA,
        kCGEventSourceStateHIDSystemState=1,
        kCGSessionEventTap=1,
        kCGHeadInsertEventTap=0,
        kCGEventTapOptionDefault=0,
        kCGWindowListOptionOnScreenOnly=1,
        kCGWindowListExcludeDesktopElements=16,
        kCGNullWindowID=0,
        kCFRunLoopCommonModes="common",
        CGPreflightPostEventAccess=lambda: fake.allowed,
        CGRequestPostEventAccess=lambda: False,
        CGEventSourceFlagsState=lambda _source: fake.flags,
        CGEventCreateKeyboardEvent=lambda _source, code, down: {KEYCODE: code, "down": down},
        CGEventSetFlags=lambda event, flags: event.update(flags=flags),
        CGEventGetFlags=lambda event: event["flags"],
        CGEventSetIntegerValueField=dict.__setitem__,
        CGEventGetIntegerValueField=lambda event, field: event.get(field, 0),
        CGEventKeyboardSetUnicodeString=set_text,
        CGEventPost=lambda _tap, event: fake.posted.append(event),
        CGWindowListCopyWindowInfo=lambda *_: [
            {"kCGWindowLayer": 25, "kCGWindowNumber": 1, "kCGWindowOwnerName": "Menu bar"},
            {"kCGWindowLayer": 0, "kCGWindowNumber": 2, "kCGWindowOwnerName": "Mail"},
        ],
        CGEventTapCreate=create_tap,
        CGEventTapEnable=lambda _tap, on: fake.enabled.append(on),
        CFMachPortCreateRunLoopSource=lambda *_: "source",
        CFRunLoopGetCurrent=lambda: "loop",
        CFRunLoopAddSource=lambda *_: None,
        CFRunLoopRun=stopped.wait,
        CFRunLoopStop=lambda _loop: stopped.set(),
    )
    return fake


def test_text_goes_in_whole_characters_and_a_line_break_as_shift_return(quartz):
    keyboard = MacKeyboard(quartz)
    keyboard.write("a" * 19 + "😀é\nb")
    keyboard.press(Key.BACKSPACE, 1)
    downs = [(e.get("text", e[KEYCODE]), e["flags"]) for e in quartz.posted if e["down"]]
    assert downs == [("a" * 19, 0), ("😀é", 0), (36, SHIFT), ("b", 0), (51, 0)]
    assert len(quartz.posted) == 2 * len(downs)
    assert keyboard.focus() == Focus(2, "Mail")


@pytest.mark.parametrize(("flags", "held"), [(COMMAND, True), (1 << 16, False)])
def test_command_holds_text_back_but_caps_lock_does_not(quartz, flags, held):
    quartz.flags = flags
    assert MacKeyboard(quartz).modifiers_held() is held


def test_a_missing_permission_is_explained(quartz):
    quartz.allowed = False
    with pytest.raises(DictationError, match="Accessibility"):
        MacKeyboard(quartz).write("a")
    with pytest.raises(DictationError, match="Accessibility"):
        MacHotkeys(quartz).bind({"dictate": parse_chord("F9")}, print)
    assert quartz.posted == []


def test_the_tap_swallows_the_hotkey_and_recovers_from_a_timeout(quartz):
    hotkeys, keys = MacHotkeys(quartz), []
    hotkeys.bind({"dictate": parse_chord("Cmd+Option+M")}, lambda *key: keys.append(key))
    hotkey, plain = {KEYCODE: 0x2E, "flags": COMMAND | OPTION}, {KEYCODE: 0x2E, "flags": 0}
    MacKeyboard(quartz).write("ours")
    events = [(DOWN, plain), (DOWN, hotkey), (UP, plain), (DOWN, quartz.posted[0]), (CLICK, plain)]
    passed = [quartz.callback(None, *event, None) is not None for event in events]
    assert (passed, hotkeys.other_inputs) == ([True, False, False, True, True], 2)
    quartz.callback(None, DOWN, hotkey, None)
    quartz.callback(None, TIMEOUT, None, None)
    hotkeys.close()
    assert keys == [("dictate", True), ("dictate", False)] * 2
    assert quartz.enabled == [True, False]
