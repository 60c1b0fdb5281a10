"""Gives a recogniser the language and the hotwords that the user has chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from dictation.app.hotword_book import active_hotwords
from dictation.hotword import Hotword
from dictation.pipeline.language import AUTO
from dictation.pipeline.recognizer import Recognizer
from dictation.storage.hotwords import HotwordList
from dictation.storage.settings import Profile, Settings
from dictation.text.commands import Commands

# Enough to be heard, but "come a" must not become "comma".
_COMMAND_STRENGTH = 0.6


@dataclass(frozen=True)
class Tuning:
    """Applying one is slow with long lists, so compare it with the last one first."""

    lists: tuple[HotwordList, ...]
    boost: float
    language: str
    shortlist: tuple[str, ...]
    translate: bool
    chosen_lists: tuple[str, ...]
    commands: Mapping[str, Commands] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        settings: Settings,
        lists: tuple[HotwordList, ...],
        profile: Profile | None = None,
        commands: Mapping[str, Commands] | None = None,
    ) -> "Tuning":
        profile = profile or Profile()
        language = profile.language or settings.language
        spoken = commands if commands and settings.commands else {}
        return cls(
            lists,
            settings.boost,
            language,
            settings.shortlist,
            settings.translate,
            profile.lists,
            spoken,
        )

    def apply(self, recognizer: Recognizer) -> None:
        """A model that cannot translate is still made ready before that is reported."""
        known = recognizer.engine.capabilities.languages
        if self.language == AUTO:
            asked = ",".join(code for code in self.shortlist if code in known) or AUTO
        else:
            asked = self.language if self.language in known else ""
        recognizer.set_language(asked)
        spoken = (
            each for code, each in self.commands.items() if recognizer.language in (code, AUTO)
        )
        phrases = [Hotword(p, _COMMAND_STRENGTH) for each in spoken for p in each.to_listen_for()]
        recognizer.set_hotwords(
            [*phrases, *active_hotwords(self.lists, self.chosen_lists)], self.boost
        )
        recognizer.set_language(asked, translate=self.translate)
