"""IBus's objects as D-Bus variants. Each begins with its class's name and its attachments."""

from typing import Any

Variant = tuple[str, tuple[Any, ...]]

ENGINE_NAME = "dictation"
RELEASED = 1 << 30
"""In a key event's state."""

_UNDERLINE, _SINGLE = 1, 1


def component() -> Variant:
    """What is registered: one engine, which leaves the keyboard's layout as it is."""
    # Name, long name, description, language, licence, author, icon, layout, rank, hotkeys,
    # symbol and setup.
    fields = (ENGINE_NAME, "Dictation", "", "", "", "", "", "default", 0, "", "", "")
    engine = _object("IBusEngineDesc", "ssssssssusss", *fields)
    return _object("IBusComponent", "ssssssssavav", ENGINE_NAME, *[""] * 7, [], [engine])


def text(words: str, *, underlined: bool = False) -> Variant:
    underline = _object("IBusAttribute", "uuuu", _UNDERLINE, _SINGLE, 0, len(words))
    attributes = _object("IBusAttrList", "av", [underline] if underlined else [])
    return _object("IBusText", "sv", words, attributes)


def words_of(text: Variant) -> str:
    _signature, (_kind, _attachments, words, _attributes) = text
    return str(words)


def _object(kind: str, signature: str, *fields: object) -> Variant:
    return f"(sa{{sv}}{signature})", (kind, {}, *fields)
