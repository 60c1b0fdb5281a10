"""What the text steps ask of an output, and what the recogniser tells them about a pause."""

from dataclasses import dataclass

from dictation.chord import Chord

Span = tuple[int, int]
"""A start and an end, in characters from the caret, or from the start of a selection."""


@dataclass(frozen=True)
class Edit:
    """A change to a text field. Its parts are carried out in the order in which they stand."""

    select: Span | None = None
    """An empty span moves the caret."""
    erase: str = ""
    """The selected text, or without a selection the text before the caret. Nothing else goes."""
    write: str = ""
    """It replaces a selection."""
    then_select: Span | None = None
    keys: tuple[Chord, ...] = ()

    @property
    def is_keys_only(self) -> bool:
        """Such an edit needs no text field, so it can go to a menu or a dialog."""
        return bool(self.keys) and self == Edit(keys=self.keys)


@dataclass(frozen=True)
class Join:
    """How two utterances meet when they are read as one."""

    mark: str
    """The punctuation between them, if any."""
    is_capital: bool | None
    """Whether the second begins with a capital; None if its first word was read otherwise."""
