"""The text around the place where dictation will land."""

from dataclasses import dataclass

MOST_CHARACTERS = 1000
"""The most that is read of each side and of the selection, when an utterance begins."""
MOST_IN_A_FIELD = 100_000
"""The most that is read when the whole field is asked for."""


@dataclass(frozen=True)
class Caret:
    """Each side holds only the text nearest to the caret, or to the selection if there is one."""

    before: str = ""
    after: str = ""
    selected: str = ""
    is_password: bool = False
    """If so, nothing was read."""
    is_selection_cut: bool = False
    """More is selected than `selected` holds: further text, or a picture."""
