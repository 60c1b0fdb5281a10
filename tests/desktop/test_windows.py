"""The Windows back end, against fakes of the system's own functions."""

import ctypes
import queue
import threading
from itertools import count
from types import SimpleNamespace

import pytest

from dictation import DictationError
from dictation.chord import BACKSPACE, parse_chord, parse_keystroke
from dictation.desktop.protocols import Focus
from dictation.desktop.windows import hotkeys as hotkeys_module
from dictation.desktop.windows import keyboard as keyboard_module
from dictation.desktop.windows.clicks import RawMouse
from dictation.desktop.windows.hotkeys import WindowsHotkeys
from dictation.desktop.windows.keyboard import WindowsKeyboard
from dictation.desktop.windows.system import HookedKey, HookedMouse, Input, System
from tests.desktop.hotkey_events import DOWN as PRESS
from tests.desktop.hotkey_events import SHORTCUT
from tests.desktop.hotkey_events import UP as RELEASE
from tests.rig.desktop import wait_for

WINDOW, OTHER, OURSELVES = 0x1_0000_0010, 5, 7
CTRL, ALT, SPACE, LEFT_CTRL, RIGHT_CTRL, RIGHT_ALT = 0x11, 0x12, 0x20, 0xA2, 0xA3, 0xA5
KEYBOARD, MOUSE, DOWN = 13, 14, -0x8000


class FakeWindows:
    def __init__(self):
        self.sent, self.states, self.elevated, self.open_handles = [], {}, set(), 0
        self.accepts = self.allows_hooks = True
        self.window, self.program, self.bursts = WINDOW, r"C:\Wörd.exe", 0
        self.hooks, self._handles = {}, count(1)
        self.messages, self.raw_inputs, self.now_ms = queue.SimpleQueue(), queue.SimpleQueue(), 0
        user32 = SimpleNamespace(
            SendInput=self._send_input,
            GetAsyncKeyState=lambda key: self.states.get(key, 0),
            GetForegroundWindow=lambda: self.window,
            GetWindowThreadProcessId=lambda _window, out: out and setattr(out._obj, "value", OTHER),
            SetWindowsHookExW=self._set_hook,
            CallNextHookEx=lambda *_: 0,
            SetTimer=lambda *_: 1,
            GetMessageW=self._get_message,
            PostThreadMessageW=self._post,
            CreateWindowExW=lambda *_: WINDOW,
            RegisterRawInputDevices=lambda _devices, _count, size: size == 16,
            GetRawInputData=self._raw_input,
            DispatchMessageW=lambda _message: 0,
            UnhookWindowsHookEx=lambda handle: int(bool(self.hooks.pop(handle.value, None))),
        )
        kernel32 = SimpleNamespace(
            OpenProcess=lambda _access, _inherit, process_id: self._open(process_id.value),
            CloseHandle=lambda _handle: setattr(self, "open_handles", self.open_handles - 1),
            QueryFullProcessImageNameW=lambda _p, _f, path, _n: setattr(
                path, "value", self.program
            ),
            GetCurrentProcess=lambda: OURSELVES,
            GetCurrentThreadId=lambda: 1 + (threading.current_thread().name == "clicks"),
            GetModuleHandleW=lambda _name: 1,
        )
        advapi32 = SimpleNamespace(
            OpenProcessToken=self._open_token, GetTokenInformation=self._token_information
        )
        self.system = System(user32, kernel32, advapi32, ctypes.CFUNCTYPE)

    def key(self, code, *, down, mark=0, scan=0):
        """Whether the hook swallows it."""
        event = HookedKey(code, scan, 0 if down else 0x80, self.now_ms, mark)
        return self._hook(KEYBOARD, 0x100 if down else 0x101, event)

    def mouse(self, message, side_button=0):
        return self._hook(MOUSE, message, HookedMouse(data=side_button << 16))

    def tick(self):
        """Lets the timer fire, and waits until that has been dealt with."""
        self.messages.put(True)
        self.messages.put(done := threading.Event())
        assert done.wait(60)

    def _hook(self, kind, message, event):
        hooks = [procedure for each, procedure in list(self.hooks.values()) if each == kind]
        return bool(hooks and hooks[-1](0, message, ctypes.addressof(event)))

    def _post(self, thread, message, *_):
        (self.messages if thread == 1 else self.raw_inputs).put(message != 0x12)

    def _raw_input(self, handle, _part, out, _size, header_size):
        """The handle of a mouse's input is its buttons' flags."""
        assert (header_size, ctypes.sizeof(out._obj), RawMouse.buttons.offset) == (24, 48, 28)
        out._obj.buttons = handle.value

    def _get_message(self, out, *_):
        if threading.current_thread().name == "clicks":
            out._obj.kind, out._obj.details = 0xFF, int(self.raw_inputs.get())
            return bool(out._obj.details)
        while isinstance(message := self.messages.get(), threading.Event):
            message.set()
        return message

    def _send_input(self, count, inputs, size):
        assert (count, size) == (len(inputs), 40)  # sizeof(INPUT) in 64-bit Windows
        assert all(each.type == 1 for each in inputs)
        self.sent += [(i.keyboard.key, i.keyboard.scan, i.keyboard.flags) for i in inputs]
        self.bursts += 1
        self.mark = inputs[0].keyboard.mark
        return count if self.accepts else 0

    def _set_hook(self, kind, procedure, _module, thread):
        assert thread == 0
        if not self.allows_hooks:
            return None
        self.hooks[handle := next(self._handles)] = (kind, procedure)
        return handle

    def _open(self, value):
        self.open_handles += 1
        return value

    def _open_token(self, process, _access, out):
        out._obj.value = self._open(process.value)
        return 1

    def _token_information(self, token, _kind, out, _size, _used):
        out._obj.value = token.value in self.elevated


@pytest.fixture
def windows():
    return FakeWindows()


@pytest.fixture
def bind(windows):
    """Binds a hotkey, and gives the list of what it reports."""
    hotkeys, keys = WindowsHotkeys(windows.system), []

    def bind(text):
        hotkeys.bind({"dictate": parse_chord(text)}, keys.append)
        windows.tick()
        return keys

    yield bind
    hotkeys.close()


def test_text_goes_as_utf_16_and_a_line_break_as_shift_enter(windows):
    keyboard = WindowsKeyboard(windows.system)
    keyboard.write("é😀\n")
    keyboard.press(BACKSPACE, 1)
    assert Input.keyboard.offset == 8
    assert windows.sent == [
        *((0, 0xE9, 4), (0, 0xE9, 6)),
        *((0, 0xD83D, 4), (0, 0xDE00, 4), (0, 0xD83D, 6), (0, 0xDE00, 6)),
        *((0x10, 0, 0), (0x0D, 0, 0), (0x0D, 0, 2), (0x10, 0, 2)),
        *((0x08, 0, 0), (0x08, 0, 2)),
    ]
    assert keyboard.focus() == Focus(WINDOW, "Wörd")
    assert (windows.open_handles, windows.bursts) == (0, 2)


def test_notepad_gets_a_character_at_a_time_and_only_while_it_may(windows, monkeypatch):
    def between_characters(_gap_s):
        sent_by_then.append(windows.bursts)
        windows.states, windows.window = next(what_happens)

    windows.program, sent_by_then = r"C:\WindowsApps\Notepad.exe", []
    what_happens = iter([({}, WINDOW), ({ALT: DOWN}, WINDOW), ({}, WINDOW), ({}, OTHER)])
    clock = SimpleNamespace(sleep=between_characters, monotonic=lambda: 0)
    monkeypatch.setattr(keyboard_module, "time", clock)
    with pytest.raises(DictationError, match="focus moved"):
        WindowsKeyboard(windows.system).write("a😀cd")
    assert sent_by_then == [1, 2, 2, 3]
    assert windows.sent[-1] == (0, ord("c"), 6)


@pytest.mark.parametrize(("key", "state", "held"), [(0x5C, -0x8000, True), (CTRL, 1, False)])
def test_only_a_modifier_that_is_down_now_counts(windows, key, state, held):
    windows.states[key] = state
    assert WindowsKeyboard(windows.system).modifiers_held() is held


def test_keys_that_would_vanish_are_an_error(windows):
    keyboard = WindowsKeyboard(windows.system)
    windows.elevated = {OTHER}
    with pytest.raises(DictationError, match="administrator"):
        keyboard.write("a")
    assert windows.sent == []
    windows.elevated, windows.accepts = {OTHER, OURSELVES}, False
    with pytest.raises(DictationError, match="did not take"):
        keyboard.write("a")


def test_the_hook_swallows_the_hotkey_and_counts_only_the_user_s_other_keys(windows):
    hotkeys, keys = WindowsHotkeys(windows.system), []
    hotkeys.bind({"dictate": parse_chord("Ctrl+Alt+Space")}, keys.append)
    assert not windows.key(SPACE, down=True)
    assert not windows.key(0xA2, down=True)
    windows.states = {CTRL: -0x8000, ALT: -0x8000}
    assert all(windows.key(SPACE, down=True) for _ in range(3))
    assert hotkeys.held
    assert windows.sent[0] == (0xE8, 0, 0)  # or Alt alone would open a menu
    windows.states = {}
    assert windows.key(SPACE, down=False)
    assert not windows.key(0xE7, down=True, mark=windows.mark)
    assert (keys, hotkeys.other_inputs) == ([PRESS, RELEASE], 1)
    for buttons in (0x400, 0x2, 0x1):  # the wheel, and the left button up and down
        windows.raw_inputs.put(buttons)
    wait_for(lambda: windows.raw_inputs.empty() and hotkeys.other_inputs == 2)
    hotkeys.close()


def test_a_hold_is_timed_by_its_events(windows, bind):
    keys = bind("F9")
    windows.key(0x78, down=True)
    windows.now_ms = 1500
    windows.key(0x78, down=False)
    assert keys[-1].held_s == 1.5


def test_a_release_that_a_stall_hid_is_noticed_when_the_repeats_end(windows, bind, monkeypatch):
    keys = bind("F9")
    for _ in range(2):
        windows.key(0x78, down=True)
    monkeypatch.setattr(hotkeys_module, "_SLOWEST_REPEAT_S", 0)
    windows.tick()
    assert (keys, keys[-1].held_s) == ([PRESS, RELEASE], float("inf"))


def test_a_key_that_got_past_us_begins_nothing_and_windows_sees_its_release(windows, bind):
    keys = bind("F9")
    windows.key(0x78, down=True)
    windows.states = {0x78: DOWN}
    assert [windows.key(0x78, down=down) for down in (False, True, False)] == [False, True, False]
    assert keys == [PRESS, RELEASE]


def test_any_chord_is_pressed_in_the_layout_of_the_window(windows):
    user32 = windows.system.user32
    user32.GetKeyboardLayout, user32.VkKeyScanExW = lambda _thread: 0x407, lambda *_: 0x137
    keyboard = WindowsKeyboard(windows.system)
    for keys in ("Shift+Left", "Ctrl+/"):
        keyboard.press(parse_keystroke(keys))
    downs = [(key, flags) for key, _, flags in windows.sent if not flags & 2]
    assert downs == [(0x10, 0), (0x25, 1), (CTRL, 0), (0x10, 0), (ord("7"), 0)]


def test_a_refused_hook_is_explained(windows):
    windows.allows_hooks = False
    with pytest.raises(DictationError, match="refused"):
        WindowsHotkeys(windows.system).bind({"dictate": parse_chord("F9")}, print)


@pytest.mark.parametrize(("scan", "is_hotkey"), [(0x21D, False), (0x1D, True)])
def test_alt_gr_writes_its_letter_but_ctrl_with_the_right_alt_is_the_hotkey(
    windows, bind, scan, is_hotkey
):
    keys = bind("Ctrl+Alt+X")
    windows.key(LEFT_CTRL, down=True, scan=scan)
    windows.key(RIGHT_ALT, down=True)
    windows.states = {CTRL: DOWN, ALT: DOWN}
    assert windows.key(ord("X"), down=True) is is_hotkey
    assert keys == [PRESS] * is_hotkey


@pytest.mark.parametrize(("state", "reported"), [(0, [PRESS, RELEASE]), (DOWN, [PRESS])])
def test_a_removed_hook_comes_back_and_a_release_in_between_is_noticed(
    windows, bind, state, reported
):
    keys = bind("F9")
    windows.key(0x78, down=True)
    windows.tick()
    assert (keys, len(windows.hooks)) == ([PRESS], 1)
    windows.hooks.clear()
    windows.states = {0x78: state}
    windows.tick()
    assert keys == reported
    assert windows.key(0x78, down=True)


@pytest.mark.parametrize("change", [{"elevated": {OTHER}}, {"window": None}], ids=str)
def test_the_key_counts_as_released_once_windows_hides_the_keyboard(windows, bind, change):
    keys = bind("F9")
    windows.key(0x78, down=True)
    vars(windows).update(change)
    windows.tick()
    assert keys == [PRESS, RELEASE]


def test_a_lone_modifier_reaches_apps_and_a_click_makes_it_a_shortcut(windows, bind):
    keys = bind("Right Ctrl")
    assert [kind for kind, _ in windows.hooks.values()] == [KEYBOARD]
    assert not windows.key(RIGHT_CTRL, down=True)
    windows.tick()
    assert not windows.mouse(0x201)
    assert not windows.key(RIGHT_CTRL, down=False)
    windows.tick()
    assert keys == [PRESS, SHORTCUT, RELEASE]
    assert [kind for kind, _ in windows.hooks.values()] == [KEYBOARD]


def test_alt_gr_alone_is_the_right_alt_and_opens_no_menu(windows, bind):
    keys = bind("Right Alt")
    for down in (True, True, False):  # it repeats
        windows.key(LEFT_CTRL, down=down, scan=0x21D)
        windows.states = {CTRL: DOWN * down}
        assert not windows.key(RIGHT_ALT, down=down)
    assert keys == [PRESS, RELEASE]
    assert windows.sent[0] == (0xE8, 0, 0)


def test_caps_lock_and_a_mouse_button_are_swallowed(windows, bind):
    bind("Caps Lock")
    assert all(windows.key(0x14, down=down) for down in (True, False))
    keys = bind("Mouse Forward")
    taken = [windows.mouse(*each) for each in [(0x200,), (0x20B, 1), (0x20B, 2), (0x20C, 2)]]
    assert (taken, keys) == ([False, False, True, True], [PRESS, RELEASE] * 2)
