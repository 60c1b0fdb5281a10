"""The macOS back end, against a fake of the Quartz and Carbon functions."""

import threading
import time
from types import SimpleNamespace

import pytest

from dictation import DictationError
from dictation.chord import BACKSPACE, parse_chord, parse_keystroke
from dictation.desktop.macos.hotkeys import MacHotkeys
from dictation.desktop.macos.keyboard import MacKeyboard
from dictation.desktop.macos.panel import float_everywhere
from dictation.desktop.media.macos import MacMixer
from dictation.desktop.protocols import Focus
from tests.desktop.hotkey_events import DOWN as PRESS
from tests.desktop.hotkey_events import SHORTCUT
from tests.desktop.hotkey_events import UP as RELEASE

SHIFT, CONTROL, OPTION, COMMAND = (1 << bit for bit in range(17, 21))
CLICK, DOWN, UP, TIMEOUT = 1, 10, 11, 0xFFFFFFFE
RIGHT_CLICK, FLAGS, BUTTON_DOWN, BUTTON_UP = 3, 12, 25, 26
BUTTON, REPEAT, KEYCODE, USER_DATA = 3, 8, 9, 42


@pytest.fixture
def quartz():
    def create_tap(_place, _order, options, mask, callback, _context):
        kinds = (CLICK, RIGHT_CLICK, DOWN, UP, FLAGS, BUTTON_DOWN, BUTTON_UP)
        assert (options, mask) == (0, sum(1 << kind for kind in kinds))
        fake.callback = callback
        return "tap" if fake.allowed else None

    def set_text(event, units, text):
        assert units == len(text.encode("utf-16-le")) // 2 <= 20
        event["text"] = text

    mail = SimpleNamespace(processIdentifier=lambda: 70, localizedName=lambda: "Mail")
    workspace, stopped = SimpleNamespace(frontmostApplication=lambda: mail), threading.Event()
    fake = SimpleNamespace(
        allowed=True,
        posted=[],
        enabled=[],
        flags=0,
        keys_down=set(),
        layout={},
        kCGKeyboardEventAutorepeat=REPEAT,
        CGEventGetTimestamp=lambda event: event.get("time", 0),
        CGEventSourceKeyState=lambda _source, code: code in fake.keys_down,
        CGEventKeyboardGetUnicodeString=lambda event, *_: (1, fake.layout.get(event[KEYCODE])),
        kCGEventFlagMaskShift=SHIFT,
        kCGEventFlagMaskControl=CONTROL,
        kCGEventFlagMaskAlternate=OPTION,
        kCGEventFlagMaskCommand=COMMAND,
        kCGEventLeftMouseDown=CLICK,
        kCGEventRightMouseDown=RIGHT_CLICK,
        kCGEventOtherMouseDown=BUTTON_DOWN,
        kCGEventOtherMouseUp=BUTTON_UP,
        kCGEventFlagsChanged=FLAGS,
        kCGMouseEventButtonNumber=BUTTON,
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
            {"kCGWindowLayer": 25, "kCGWindowNumber": 1, "kCGWindowOwnerPID": 70},
            {"kCGWindowLayer": 0, "kCGWindowNumber": 3, "kCGWindowOwnerPID": 71},
            {"kCGWindowLayer": 0, "kCGWindowNumber": 2, "kCGWindowOwnerPID": 70},
        ],
        NSWorkspace=SimpleNamespace(sharedWorkspace=lambda: workspace),
        CGEventTapCreate=create_tap,
        CGEventTapEnable=lambda _tap, on: fake.enabled.append(on),
        CFMachPortCreateRunLoopSource=lambda *_: "source",
        CFRunLoopGetCurrent=lambda: "loop",
        CFRunLoopAddSource=lambda *_: None,
        CFRunLoopGetMain=lambda: "main",
        CFRunLoopTimerCreateWithHandler=lambda *arguments: arguments[5],
        CFRunLoopAddTimer=lambda loop, timer, _mode: setattr(fake, f"{loop}_timer", timer),
        CFRunLoopRun=stopped.wait,
        CFRunLoopStop=lambda _loop: stopped.set(),
    )
    return fake


class FakeCarbon:
    def __init__(self):
        self.is_secure, self.hot_keys = False, {}
        self.IsSecureEventInputEnabled = lambda: self.is_secure
        self.GetEventDispatcherTarget = lambda: 7
        self.UnregisterEventHotKey = lambda reference: self.hot_keys.pop(reference.value)
        self.GetEventTime = lambda _event: 0.0
        self.GetEventKind = lambda event: event.value
        self.InstallEventHandler = self._install
        self.RegisterEventHotKey = self._register
        self.GetEventParameter = self._parameter

    def key(self, code, bits, *, down):
        self._name = next(name for *key, name in self.hot_keys.values() if key == [code, bits])
        assert self._handler(None, 5 if down else 6, None) == 0

    def _install(self, _target, handler, count, kinds, _context, _out):
        assert (count.value, list(kinds)) == (2, [0x6B657962, 5, 0x6B657962, 6])
        self._handler = handler

    def _register(self, code, bits, name, _target, _options, out):
        out._obj.value = code
        self.hot_keys[code] = (code, bits, name)
        return 0

    def _parameter(self, _event, name, kind, _actual_kind, size, _actual_size, out):
        assert (name, kind, size.value) == (757935405, 1751869796, 8)
        out._obj.signature, out._obj.number = self._name.signature, self._name.number


@pytest.fixture
def carbon():
    return FakeCarbon()


@pytest.fixture
def bind(quartz, carbon):
    """Binds a hotkey, and gives the list of what it reports."""
    hotkeys, keys = MacHotkeys(quartz, carbon), []

    def bind(text):
        hotkeys.bind({"dictate": parse_chord(text)}, keys.append)
        return keys

    yield bind
    hotkeys.close()


def swallowed(quartz, *events):
    """Each event is its kind, the code of its key or button, and its flags."""
    return [
        quartz.callback(None, kind, {KEYCODE: code, BUTTON: code, "flags": flags}, None) is None
        for kind, code, flags in events
    ]


def test_text_goes_in_whole_characters_and_a_line_break_as_shift_return(quartz):
    keyboard = MacKeyboard(quartz)
    keyboard.write("a" * 19 + "😀é\nb")
    keyboard.press(BACKSPACE, 1)
    downs = [(e.get("text", e[KEYCODE]), e["flags"]) for e in quartz.posted if e["down"]]
    assert downs == [("a" * 19, 0), ("😀é", 0), (36, SHIFT), ("b", 0), (51, 0)]
    assert len(quartz.posted) == 2 * len(downs)
    assert keyboard.focus() == Focus(2, "Mail")


@pytest.mark.parametrize(("flags", "held"), [(COMMAND, True), (1 << 16, False)])
def test_command_holds_text_back_but_caps_lock_does_not(quartz, flags, held):
    quartz.flags = flags
    assert MacKeyboard(quartz).modifiers_held() is held


def test_a_missing_permission_is_explained(quartz, bind):
    quartz.allowed = False
    with pytest.raises(DictationError, match="Accessibility"):
        MacKeyboard(quartz).write("a")
    with pytest.raises(DictationError, match="Accessibility"):
        bind("F9")
    assert quartz.posted == []


def test_the_tap_swallows_the_hotkey_and_recovers_from_a_timeout(quartz, carbon):
    hotkeys, keys = MacHotkeys(quartz, carbon), []
    hotkeys.bind({"dictate": parse_chord("Cmd+Option+M")}, keys.append)
    hotkey, plain = {KEYCODE: 0x2E, "flags": COMMAND | OPTION}, {KEYCODE: 0x2E, "flags": 0}
    MacKeyboard(quartz).write("ours")
    events = [(DOWN, plain), (DOWN, hotkey), (UP, plain), (DOWN, quartz.posted[0]), (CLICK, plain)]
    passed = [quartz.callback(None, *event, None) is not None for event in events]
    assert (passed, hotkeys.other_inputs) == ([True, False, False, True, True], 2)
    quartz.callback(None, DOWN, hotkey, None)
    quartz.callback(None, TIMEOUT, None, None)
    hotkeys.close()
    assert keys == [PRESS, RELEASE] * 2
    assert quartz.enabled == [True, False]


@pytest.mark.parametrize("unit_ns", [1, 125 / 3])
def test_a_hold_outlasts_a_timeout_and_is_timed_by_its_events(quartz, bind, unit_ns):
    def key(kind, ago_s, **more):
        event = {KEYCODE: 101, "flags": 0, "time": (now_ns - 1e9 * ago_s) / unit_ns}
        quartz.callback(None, kind, event | {REPEAT: more.get("repeats", 0)}, None)

    keys, quartz.keys_down, now_ns = bind("F9"), {101}, time.monotonic_ns()
    key(DOWN, 3)
    quartz.callback(None, TIMEOUT, None, None)
    key(UP, 1)
    key(DOWN, 0, repeats=1)  # of a press that the tap was not told of
    assert (keys, keys[-1].held_s) == ([PRESS, RELEASE], pytest.approx(2, abs=0.002))


def test_a_shortcut_s_letter_is_looked_up_in_the_layout(quartz):
    quartz.layout = {0: "q", 12: "a"}  # French
    for keys in ("Cmd+A", "Cmd+S", "Option+Left"):
        MacKeyboard(quartz).press(parse_keystroke(keys))
    downs = [(each[KEYCODE], each["flags"]) for each in quartz.posted if each["down"]]
    assert downs == [(12, COMMAND), (1, COMMAND), (123, OPTION)]


def test_a_panel_joins_all_spaces_in_place_of_following_the_active_one():
    set_to = {}
    panel = SimpleNamespace(
        collectionBehavior=lambda: 2 | 256,  # as Qt makes it
        setCollectionBehavior_=lambda value: set_to.update(behaviour=value),
        styleMask=lambda: 8,
        setStyleMask_=lambda value: set_to.update(style=value),
        respondsToSelector_=lambda _name: False,
    )
    float_everywhere(panel)
    assert set_to == {"behaviour": 1 | 256, "style": 8 | 128}


@pytest.mark.parametrize(("answer", "count"), [("60, false", 1), ("60, true", 0)])
def test_a_muted_mac_is_not_turned_down(monkeypatch, answer, count):
    monkeypatch.setattr("dictation.desktop.media.macos._script", lambda _line: answer)
    assert len(MacMixer().streams()) == count


def test_a_lone_modifier_is_told_from_its_twin_and_reaches_apps(quartz, bind):
    keys = bind("Right Command")
    left, right = (FLAGS, 55, COMMAND | 0x8), (FLAGS, 54, COMMAND | 0x10)
    assert not any(swallowed(quartz, left, (FLAGS, 55, 0)))
    assert keys == []
    # The right one goes up while the left one keeps Command down.
    both, only_left = (FLAGS, 55, COMMAND | 0x18), (FLAGS, 54, COMMAND | 0x8)
    assert not any(swallowed(quartz, right, (FLAGS, 54, 0), right, both, only_left))
    assert keys == [PRESS, RELEASE, PRESS, SHORTCUT, RELEASE]


def test_fn_and_a_mouse_button_can_be_the_hotkey_but_not_caps_lock(quartz, bind):
    bind("Fn")
    assert not any(swallowed(quartz, (FLAGS, 63, 1 << 23), (DOWN, 179, 0), (FLAGS, 63, 0)))
    keys = bind("Mouse Back")
    events = [(BUTTON_DOWN, 2, 0), (DOWN, 3, 0), (BUTTON_DOWN, 3, 0), (BUTTON_UP, 3, 0)]
    assert swallowed(quartz, *events) == [False, False, True, True]
    assert keys == [PRESS, RELEASE] * 2
    with pytest.raises(DictationError, match="no Caps Lock"):
        bind("Caps Lock")


def test_the_hotkey_goes_on_working_under_secure_input(quartz, carbon, bind):
    keys, control_shift = bind("Ctrl+Shift+D"), 0x1200
    swallowed(quartz, (DOWN, 2, CONTROL | SHIFT))
    quartz.main_timer(None)
    assert (keys, carbon.hot_keys) == ([PRESS], {})
    carbon.is_secure = True
    quartz.main_timer(None)
    assert keys == [PRESS, RELEASE]  # its release would be hidden
    carbon.key(2, control_shift, down=True)
    quartz.main_timer(None)
    assert keys == [PRESS, RELEASE, PRESS]
    carbon.key(2, control_shift, down=False)
    carbon.is_secure = False
    quartz.main_timer(None)
    assert (keys, carbon.hot_keys) == ([PRESS, RELEASE] * 2, {})
