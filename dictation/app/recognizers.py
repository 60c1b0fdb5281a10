"""Gives recognisers the model, the language and the hotwords that the user has chosen."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from dictation.app.hotword_book import active_hotwords
from dictation.app.outputs.target import Target
from dictation.app.services import Services
from dictation.engines.protocols import Capabilities, Engine
from dictation.errors import DictationError
from dictation.hotwords.names import names_near
from dictation.hotwords.term import Hotword
from dictation.pipeline.language import AUTO, system_language
from dictation.pipeline.recognizer import Recognizer
from dictation.storage.hotwords import HotwordList
from dictation.text.commands import Commands

# Enough to be heard, but "come a" must not become "comma".
_COMMAND_STRENGTH = 0.6

OnProblem = Callable[[DictationError], None]


@dataclass(frozen=True, kw_only=True)
class RecognizerSettings:
    language: str
    shortlist: tuple[str, ...]
    translate: bool
    boost: float
    lists: tuple[HotwordList, ...]
    chosen_lists: tuple[str, ...]
    commands: Mapping[str, Commands]

    @classmethod
    def of(cls, target: Target, lists: tuple[HotwordList, ...]) -> "RecognizerSettings":
        settings, profile = target.settings, target.profile
        return cls(
            language=profile.language or settings.language,
            shortlist=settings.shortlist,
            translate=settings.translate,
            boost=settings.boost,
            lists=lists,
            chosen_lists=profile.lists,
            commands=target.commands,
        )

    def apply(self, recognizer: Recognizer, on_problem: OnProblem) -> None:
        """What the model cannot do is told, and it does the nearest thing. Long lists are slow."""
        asked = self._languages_among(recognizer.engine.capabilities, on_problem)
        try:
            recognizer.set_language(asked)
        except DictationError as error:
            on_problem(error)
            recognizer.set_language(asked := AUTO)
        try:
            recognizer.set_language(asked, translate=self.translate)
        except DictationError as error:
            on_problem(error)
        spoken = (
            each for code, each in self.commands.items() if recognizer.language in (code, AUTO)
        )
        phrases = [Hotword(p, _COMMAND_STRENGTH) for each in spoken for p in each.to_listen_for()]
        recognizer.set_hotwords(active_hotwords(self.lists, self.chosen_lists), self.boost, phrases)

    def _languages_among(self, capabilities: Capabilities, on_problem: OnProblem) -> str:
        known = capabilities.languages
        if self.language == AUTO:
            wanted = self.shortlist
        elif self.language or len(known) == 1:
            return self.language
        else:
            wanted = tuple({system_language()} - {AUTO})
        if lacking := [code for code in wanted if code not in known]:
            on_problem(
                DictationError(
                    f"This model does not know the language “{'” or “'.join(lacking)}”, "
                    "and takes it for another.",
                    "Use a model that knows it, such as whisper-base.",
                )
            )
        return ",".join(code for code in wanted if code in known) or AUTO


class RecognizerCache:
    """Keeps a recogniser from one utterance to the next, with its hotwords and the language heard.

    It serves one session at a time, on that session's own thread.
    """

    def __init__(self, services: Services, make: Callable[[Engine], Recognizer]) -> None:
        self._services = services
        self._make = make
        self._kept: tuple[Recognizer, RecognizerSettings] | None = None

    def get(self, target: Target) -> Recognizer:
        """For one utterance, on the model in use, which is loaded again if need be."""
        recognizer = self._set_up(target)
        caret = target.caret if target.reads_caret else None
        language = system_language() if recognizer.language == AUTO else recognizer.language
        recognizer.set_passing_terms(names_near(caret, language) if caret else ())
        return recognizer

    def _set_up(self, target: Target) -> Recognizer:
        engine, kept = self._services.loader.model_in_use().load(), self._kept
        settings = RecognizerSettings.of(target, self._services.preferences.hotwords.lists)
        if kept is None or kept[0].engine is not engine:
            recognizer = self._make(engine)
        elif kept[1] != settings:
            recognizer = kept[0]
        else:
            return kept[0]
        settings.apply(recognizer, self._services.report)
        self._kept = (recognizer, settings)
        return recognizer

    def prepare(self, target: Target | None) -> None:
        """Load the model, and get ready for `target` if there is one."""
        with suppress(Exception):  # it is told if it still fails when there is speech
            self._services.loader.model_in_use().load()
            if target:
                self.get(target)

    def clear(self) -> None:
        """Let go of the model. Any thread may call this."""
        self._kept = None
