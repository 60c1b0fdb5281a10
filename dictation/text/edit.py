"""What the text steps ask of an output, and what the recogniser tells them about a pause."""

from dataclasses import dataclass
from enum import Enum, auto


class Press(Enum):
    ENTER = auto()
    TAB = auto()


@dataclass(frozen=True)
class Edit:
    """Erase this text, which stands before the caret, then write, then press the key."""

    erase: str = ""
    write: str = ""
    press: Press | None = None


@dataclass(frozen=True)
class Join:
    """How two utterances meet when they are read as one."""

    mark: str
    """The punctuation between them, if any."""
    is_capital: bool | None
    """Whether the second begins with a capital; None if its first word was read otherwise."""
