"""Tries the hotkeys, typing and the microphone's switches against Wine's own Windows functions.

packaging/check runs it with the installed Python.
"""

import ctypes
import subprocess
import time
import winreg
from contextlib import closing
from ctypes import c_void_p

from dictation.audio.permission import check_microphone_permission
from dictation.chord import BACKSPACE, parse_chord, parse_keystroke
from dictation.desktop.protocols import KeyAction, KeyEvent
from dictation.desktop.windows.hotkeys import WindowsHotkeys
from dictation.desktop.windows.keyboard import WindowsKeyboard
from dictation.desktop.windows.system import Input, KeyboardInput, load_system, send
from dictation.errors import DictationError

LEFT_CTRL, RIGHT_CTRL, LEFT_ALT, RIGHT_ALT, CAPS_LOCK, F9, X = 162, 163, 164, 165, 20, 120, 88
ALT_GR_SCAN, EXTENDED, UP, SIDE_DOWN, SIDE_UP, WM_GETTEXT = 0x21D, 0x1, 0x2, 0x80, 0x100, 0xD
LEFT_DOWN, LEFT_UP = 0x2, 0x4
TAP = [KeyEvent("dictate", KeyAction.DOWN), KeyEvent("dictate", KeyAction.UP)]

system = load_system()
user32 = system.user32


def wait_for(condition):
    gives_up_at = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < gives_up_at
        time.sleep(0.05)
    return result


def tap(*keys, scan=0):
    """As the user would. `scan` is that of the first key."""
    for up, order in ((0, keys), (UP, keys[::-1])):
        for key in order:
            flags = up | (EXTENDED if key in (RIGHT_CTRL, RIGHT_ALT) else 0)
            stroke = Input(1, KeyboardInput(key, scan if key == keys[0] else 0, flags))
            assert send(system, [stroke])


def try_hotkeys():
    def reports(chord, act):
        keys = []
        hotkeys.bind({"dictate": parse_chord(chord)}, keys.append)
        time.sleep(0.5)  # the mouse's hook is set on another thread
        act()
        return keys

    def click_back():
        for flags in (SIDE_DOWN, SIDE_UP):
            user32.mouse_event(flags, 0, 0, 1, None)

    def lose_the_hook():
        (handle,) = hotkeys._hooks._handles
        user32.UnhookWindowsHookEx(c_void_p(handle))
        wait_for(lambda: hotkeys._hooks._handles != [handle])
        tap(F9)

    with closing(WindowsHotkeys(system)) as hotkeys:
        assert reports("Ctrl+Alt+X", lambda: tap(LEFT_CTRL, LEFT_ALT, X)) == TAP
        assert reports("Ctrl+Alt+X", lambda: tap(LEFT_CTRL, RIGHT_ALT, X, scan=ALT_GR_SCAN)) == []
        assert reports("Right Ctrl", lambda: (tap(LEFT_CTRL), tap(RIGHT_CTRL))) == TAP
        assert reports("Left Alt", lambda: tap(LEFT_ALT)) == TAP
        assert reports("Caps Lock", lambda: tap(CAPS_LOCK)) == TAP
        assert reports("Mouse Back", click_back) == TAP
        assert reports("F9", lose_the_hook) == TAP
        before = hotkeys.other_inputs
        for flags in (LEFT_DOWN, LEFT_UP):
            user32.mouse_event(flags, 0, 0, 0, None)
        user32.GetAsyncKeyState(1)  # as another program might
        wait_for(lambda: hotkeys.other_inputs == before + 1)


def try_typing():
    def text():
        found = ctypes.create_unicode_buffer(200)
        user32.SendMessageW(field, WM_GETTEXT, len(found), found)
        return found.value

    keyboard = WindowsKeyboard(system)
    wait_for(lambda: (focus := keyboard.focus()) and focus.app == "notepad")
    field = c_void_p(user32.FindWindowExW(c_void_p(keyboard.focus().window), None, "Edit", None))
    keyboard.write("Grüße, Привет 😀\nźle!!")
    keyboard.press(BACKSPACE, 1)
    wait_for(lambda: text() == "Grüße, Привет 😀\r\nźle!")
    for keys in ("Shift+Home", "?", "Left", "Shift+A"):
        keyboard.press(parse_keystroke(keys))
    wait_for(lambda: text() == "Grüße, Привет 😀\r\nA?")


def try_microphone_switch():
    store = r"Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore"
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, rf"{store}\microphone") as switch:
        for value in ("Deny", "Allow"):
            winreg.SetValueEx(switch, "Value", 0, winreg.REG_SZ, value)
            try:
                check_microphone_permission()
            except DictationError:
                assert value == "Deny"
            else:
                assert value == "Allow"


notepad = subprocess.Popen("notepad")
try:
    try_typing()
    try_hotkeys()
finally:
    notepad.kill()
try_microphone_switch()
print("The desktop works.")
