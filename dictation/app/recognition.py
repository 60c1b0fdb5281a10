"""Turns the user's settings and hotword lists into the recogniser's options."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from dictation.app.hotword_book import active_hotwords
from dictation.app.outputs.target import Target
from dictation.app.services import Services
from dictation.engines.protocols import Capabilities
from dictation.errors import DictationError
from dictation.hotwords.names import names_near
from dictation.hotwords.term import Hotword
from dictation.pipeline.language import AUTO, LanguageTracker, system_language
from dictation.pipeline.options import Options
from dictation.pipeline.scheduler import Priority, Scheduler
from dictation.storage.hotwords import HotwordList
from dictation.text.commands import Commands
from dictation.text.style import Part

# Enough to be heard, but "come a" must not become "comma".
_COMMAND_STRENGTH = 0.6

OnProblem = Callable[[DictationError], None]


@dataclass(frozen=True, kw_only=True)
class OptionInputs:
    """All that the options depend on, to tell when they must be made again."""

    model: Scheduler
    language: str
    shortlist: tuple[str, ...]
    translate: bool
    boost: float
    lists: tuple[HotwordList, ...]
    chosen_lists: tuple[str, ...]
    commands: Mapping[str, Commands]

    @classmethod
    def of(cls, model: Scheduler, target: Target, lists: tuple[HotwordList, ...]) -> "OptionInputs":
        settings, profile = target.settings, target.profile
        return cls(
            model=model,
            language=profile.language or settings.language,
            shortlist=settings.shortlist,
            translate=settings.translate,
            boost=settings.boost,
            lists=lists,
            chosen_lists=profile.lists,
            commands=target.commands,
        )

    def options(self, on_problem: OnProblem, earlier: Options | None = None) -> Options:
        """What the model cannot do is told, and it does the nearest thing. Long lists are slow."""
        asked = self._languages_among(self.model.capabilities, on_problem)
        try:
            options = Options.of(self.model, asked)
        except DictationError as error:
            on_problem(error)
            options = Options.of(self.model, asked := AUTO)
        try:
            options = options.with_language(asked, translate=self.translate)
        except DictationError as error:
            on_problem(error)
        spoken = (each for code, each in self.commands.items() if options.language in (code, AUTO))
        phrases = [Hotword(p, _COMMAND_STRENGTH) for each in spoken for p in each.to_listen_for()]
        terms = active_hotwords(self.lists, self.chosen_lists)
        return options.with_hotwords(
            terms, self.boost, phrases, earlier.vocabulary if earlier else None
        )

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


def options_for(model: Scheduler, target: Target, services: Services) -> Options:
    """With today's hotwords. A long list is slow to prepare."""
    inputs = OptionInputs.of(model, target, services.preferences.hotwords.lists)
    return inputs.options(services.report)


class OptionsCache:
    """Keeps the options from one utterance to the next, since a long list is slow to prepare."""

    def __init__(self, services: Services, priority: Priority) -> None:
        self._services = services
        self._priority = priority
        self.languages = LanguageTracker()
        """What has been heard so far, also in earlier sessions."""
        self._kept: tuple[OptionInputs, Options] | None = None

    def get(self, target: Target) -> Options:
        """For one utterance, on the model in use."""
        services, kept = self._services, self._kept
        model, lists = services.loader.model_in_use(), services.preferences.hotwords.lists
        inputs = OptionInputs.of(model, target, lists)
        if kept is None or kept[0] != inputs:
            kept = self._kept = (
                inputs,
                inputs.options(services.report, kept[1] if kept else None),
            )
        options = kept[1]
        language = system_language() if options.language == AUTO else options.language
        caret = target.caret if target.reads_caret else None
        return replace(
            options,
            vocabulary=options.vocabulary.with_passing(
                names_near(caret, language) if caret else ()
            ),
            priority=self._priority,
            reads_across_pauses=Part.PAUSES in target.parts and not options.translate,
        )

    def prepare(self, target: Target) -> None:
        """Load the model again if need be, and get ready for `target`."""
        with suppress(Exception):  # it is told if it still fails when there is speech
            self._services.loader.model_in_use().run(lambda engine: None, self._priority)
            self.get(target)

    def clear(self) -> None:
        """Let go of the model. Any thread may call this."""
        self._kept, self.languages = None, LanguageTracker()
