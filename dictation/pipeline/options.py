"""How an utterance is to be recognised. Each utterance keeps the options that it began with."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from dictation.errors import DictationError
from dictation.hotwords.term import DEFAULT_BOOST, Hotword, check_boost
from dictation.hotwords.vocabulary import ENGLISH, Vocabulary
from dictation.pipeline.language import AUTO, resolve_languages
from dictation.pipeline.scheduler import Priority, Scheduler


@dataclass(frozen=True, kw_only=True)
class Options:
    model: Scheduler
    languages: tuple[str, ...]
    """Those that may be spoken."""
    vocabulary: Vocabulary
    translate: bool = False
    priority: Priority = Priority.DICTATION
    wants_times: bool = False
    """Whether finals get the model's word times, which also show speech that it skipped."""
    reads_across_pauses: bool = False
    """Whether to find out if the pause before an utterance ended a sentence."""
    beam_width: int = 4
    tokens_per_s: float | None = None

    @classmethod
    def of(
        cls,
        model: Scheduler,
        language: str | None = None,
        *,
        translate: bool = False,
        hotwords: Iterable[Hotword] = (),
        boost: float = DEFAULT_BOOST,
        **others: Any,
    ) -> Self:
        """`language` is a code, "auto", codes with commas, or None for the system's."""
        bare = cls(model=model, languages=(), vocabulary=Vocabulary((), model.tokens, 0), **others)
        return bare.with_language(language, translate=translate).with_hotwords(hotwords, boost)

    @property
    def language(self) -> str:
        """The one that is set, or AUTO."""
        return self.languages[0] if len(self.languages) == 1 else AUTO

    def written_in(self, spoken: str) -> str:
        return ENGLISH if self.translate else spoken

    def with_language(self, asked: str | None, *, translate: bool = False) -> Self:
        if translate and not self.model.capabilities.translates:
            raise DictationError(
                "This model cannot translate.", "Use one that can, such as whisper-base."
            )
        languages = resolve_languages(asked, self.model.capabilities)
        return replace(self, languages=languages, translate=translate)

    def with_hotwords(
        self,
        hotwords: Iterable[Hotword],
        boost: float = DEFAULT_BOOST,
        commands: Sequence[Hotword] = (),
        earlier: Vocabulary | None = None,
    ) -> Self:
        """A long list takes a while, unless it only adds to the present one, or to `earlier`."""
        table, earlier = self.model.tokens, earlier or self.vocabulary
        vocabulary = Vocabulary(hotwords, table, check_boost(boost), commands, earlier)
        vocabulary.prepare(set(map(self.written_in, self.languages)))
        return replace(self, vocabulary=vocabulary)


def check_token_limit(tokens_per_s: float | None) -> None:
    if tokens_per_s is not None and not 1 <= tokens_per_s <= 100:
        raise DictationError(f"The limit is {tokens_per_s:g} tokens a second.", "Use 1 to 100.")
