"""The model that is used when the user has named none."""

from collections.abc import Callable, Collection, Iterable
from functools import cache, partial
from typing import NamedTuple

from dictation.errors import DictationError
from dictation.models.catalogue import Entry, find_entry
from dictation.models.choice import best_model, more_accurate_than
from dictation.pipeline.fallback import Fallback
from dictation.pipeline.language import AUTO, language_code, system_language
from dictation.pipeline.options import Options
from dictation.storage.settings import Settings


class ModelChoice(NamedTuple):
    model: str
    fallback: str | None = None
    """For a recording that turns out to be in a language that `model` does not know."""
    better: Entry | None = None
    """A more accurate model, which would be chosen if it were installed."""
    is_fallback_installed: bool = False

    def fallback_by(
        self, load: Callable[[str], Options], on_problem: Callable[[DictationError], object]
    ) -> Fallback | None:
        """`load` is called at most once, and only if the fallback is needed."""
        if self.fallback is None:
            return None
        return Fallback(cache(partial(load, self.fallback)), self.is_fallback_installed, on_problem)


def choose_model(
    installed: Collection[str], language: str | None, *, translate: bool, is_live: bool
) -> ModelChoice:
    """`language` is as the user gave it."""
    needed = _codes([language or ""])
    is_detected = not is_live and (not needed or AUTO in needed.split(","))
    needed = "" if is_detected else needed or _system_code()
    model = best_model(installed, needed, translates=translate, is_live=is_live)
    may_not_know = is_detected and not find_entry(model).knows(AUTO)
    fallback = best_model(installed, AUTO, is_live=False) if may_not_know else None
    better = more_accurate_than(model, needed, translates=translate)
    return ModelChoice(model, fallback, better, fallback in installed)


def model_for(settings: Settings, installed: Collection[str]) -> str:
    needed = needed_languages(settings)
    return settings.model or best_model(installed, needed, translates=settings.translate)


def needed_languages(settings: Settings) -> str:
    """Every language that the settings and profiles may ask for, as codes with commas."""
    asked = [settings.language or _system_code(), *(each.language for each in settings.profiles)]
    if AUTO in asked or not asked[0]:
        asked += settings.shortlist
    return _codes(code for code in asked if code != AUTO or not settings.shortlist)


def _codes(languages: Iterable[str]) -> str:
    return ",".join(dict.fromkeys(filter(None, map(language_code, ",".join(languages).split(",")))))


def _system_code() -> str:
    return "" if (code := system_language()) == AUTO else code
