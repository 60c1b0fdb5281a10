"""How speech is to be written in one place."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

from dictation.text.commands import Commands
from dictation.text.language import Words
from dictation.text.proposals import Decider, Judge

_AMERICAN_REGIONS = Words.of("US PR PH LR")
_BRITISH_REGIONS = Words.of("GB UK IE AU NZ ZA IN PK SG MY HK NG KE GH ZW BW ZM MT JM")


class Part(StrEnum):
    """What polishing does. Each part can be turned off."""

    FILLERS = "fillers"
    CORRECTIONS = "corrections"
    WRITTEN_FORMS = "written_forms"
    PAUSES = "pauses"
    CARET = "caret"
    EDITING = "editing"


class Spelling(StrEnum):
    """Of English."""

    AMERICAN = "american"
    BRITISH = "british"
    HEARD = "heard"

    @classmethod
    def of_region(cls, locale: str) -> "Spelling":
        """For a name such as `en_GB.UTF-8`. Canada mixes the two, and so it has neither."""
        found = re.match(r"[a-z]{2,3}[-_]([A-Z]{2})\b", locale, re.IGNORECASE)
        region = found[1].upper() if found else ""
        if region in _BRITISH_REGIONS:
            return cls.BRITISH
        return cls.AMERICAN if region in _AMERICAN_REGIONS else cls.HEARD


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
    spelling: Spelling = Spelling.HEARD
    programs: frozenset[str] | None = None
    """In a terminal, the names of those that are installed. None anywhere else."""

    def decider(self, before: str = "", after: str = "") -> Decider:
        """For an utterance that will stand between these texts."""
        return Decider(self.judge, self.language, before, after)
