"""How speech is to be written in one place."""

from dataclasses import dataclass, field
from enum import StrEnum

from dictation.text.commands import Commands
from dictation.text.proposals import Decider, Judge


class Part(StrEnum):
    """What polishing does. Each part can be turned off."""

    FILLERS = "fillers"
    CORRECTIONS = "corrections"
    WRITTEN_FORMS = "written_forms"
    PAUSES = "pauses"
    CARET = "caret"
    EDITING = "editing"


@dataclass(frozen=True, kw_only=True)
class Style:
    language: str = "en"
    commands: Commands = field(default_factory=Commands)
    parts: frozenset[Part] = frozenset(Part)
    prose: bool = True
    """False leaves out the capital and the full stop that models put around every utterance."""
    line_breaks: bool = False
    """Whether text that was not spoken, such as a snippet, may have them. A terminal runs them."""
    judge: Judge | None = None
    """Without one, words that are in doubt stay as they were said."""

    def decider(self, before: str = "") -> Decider:
        """For an utterance that will follow the text `before`."""
        return Decider(self.judge, self.language, before)
