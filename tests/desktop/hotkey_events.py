from dictation.desktop.protocols import KeyAction, KeyEvent

DOWN, SHORTCUT, UP = (KeyEvent("dictate", action) for action in KeyAction)
