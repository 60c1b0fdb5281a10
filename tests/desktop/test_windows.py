"""The Windows back end, against fakes of the system's own functions."""

import ctypes
import queue
from types import SimpleNamespace

import pytest

from dictation import DictationError
from dictation.chord import parse_chord
from dictation.desktop.protocols import Focus, Key
from dictation.desktop.windows.hotkeys import WindowsHotkeys
from dictation.desktop.windows.keyboard import WindowsKeyboard
from dictation.desktop.windows.system import HookedKey, Input, System

WINDOW, OTHER, OURSELVES = 0x1_0000_0010, 5, 7
CTRL, ALT, SPACE = 0x11, 0x12, 0x20


class FakeWindows:
    def __init__(self):
        self.sent, self.states, self.elevated, self.open_handles = [], {}, set(), 0
        self.accepts = self.allows_hooks = True
        self.messages = queue.SimpleQueue()
        user32 = SimpleNamespace(
            SendInput=self._send_input,
            GetAsyncKeyState=lambda key: self.states.get(key, 0),
            GetForegroundWindow=lambda: WINDOW,
            GetWindowThreadProcessId=lambda _window, out: setattr(out._obj, "value", OTHER),
            SetWindowsHookExW=self._set_hook,
            CallNextHookEx=lambda *_: 0,
            GetMessageW=lambda *_: self.messages.get(),
            PostThreadMessageW=lambda _thread, message, *_: self.messages.put(message != 0x12),
            UnhookWindowsHookEx=lambda _hook: 1,
        )
        kernel32 = SimpleNamespace(
            OpenProcess=lambda _access, _inherit, process_id: self._open(process_id.value),
            CloseHandle=lambda _handle: setattr(self, "open_handles", self.open_handles - 1),
            QueryFullProcessImageNameW=lambda _p, _f, path, _n: setattr(
                path, "value", r"C:\Wörd.exe"
            ),
            GetCurrentProcess=lambda: OURSELVES,
            GetCurrentThreadId=lambda: 99,
            GetModuleHandleW=lambda _name: 1,
        )
        advapi32 = SimpleNamespace(
            OpenProcessToken=self._open_token, GetTokenInformation=self._token_information
        )
        self.system = System(user32, kernel32, advapi32, ctypes.CFUNCTYPE)

    def key(self, code, *, down, mark=0):
        """Whether the hook swallows it."""
        event = HookedKey(code, 0, 0 if down else 0x80, 0, mark)
        return bool(self.hook(0, 0x100 if down else 0x101, ctypes.pointer(event)))

    def _send_input(self, count, inputs, size):
        assert (count, size) == (len(inputs), 40)  # sizeof(INPUT) in 64-bit Windows
        assert all(each.type == 1 for each in inputs)
        self.sent += [(i.keyboard.key, i.keyboard.scan, i.keyboard.flags) for i in inputs]
        self.mark = inputs[0].keyboard.mark
        return count if self.accepts else 0

    def _set_hook(self, kind, procedure, _module, thread):
        assert (kind, thread) == (13, 0)
        self.hook = procedure
        return 3 if self.allows_hooks else None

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


def test_text_goes_as_utf_16_and_a_line_break_as_shift_enter(windows):
    keyboard = WindowsKeyboard(windows.system)
    keyboard.write("é😀\n")
    keyboard.press(Key.BACKSPACE, 1)
    assert Input.keyboard.offset == 8
    assert windows.sent == [
        *((0, 0xE9, 4), (0, 0xE9, 6)),
        *((0, 0xD83D, 4), (0, 0xDE00, 4), (0, 0xD83D, 6), (0, 0xDE00, 6)),
        *((0x10, 0, 0), (0x0D, 0, 0), (0x0D, 0, 2), (0x10, 0, 2)),
        *((0x08, 0, 0), (0x08, 0, 2)),
    ]
    assert keyboard.focus() == Focus(WINDOW, "Wörd")
    assert windows.open_handles == 0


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
    hotkeys.bind({"dictate": parse_chord("Ctrl+Alt+Space")}, lambda *key: keys.append(key))
    assert not windows.key(SPACE, down=True)
    assert not windows.key(0xA2, down=True)
    windows.states = {CTRL: -0x8000, ALT: -0x8000}
    assert all(windows.key(SPACE, down=True) for _ in range(3))
    assert hotkeys.held
    assert windows.sent[0] == (0xE8, 0, 0)  # or Alt alone would open a menu
    windows.states = {}
    assert windows.key(SPACE, down=False)
    assert not windows.key(0xE7, down=True, mark=windows.mark)
    assert (keys, hotkeys.other_inputs) == ([("dictate", True), ("dictate", False)], 1)
    windows.states = {0x01: 1}
    assert hotkeys.other_inputs == 2
    hotkeys.close()


def test_a_refused_hook_is_explained(windows):
    windows.allows_hooks = False
    with pytest.raises(DictationError, match="refused"):
        WindowsHotkeys(windows.system).bind({"dictate": parse_chord("F9")}, print)
