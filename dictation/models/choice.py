"""Which model suits a job. A `language` here is as `Entry.knows` takes it."""

from collections.abc import Collection

from dictation.models.catalogue import DEFAULT_MODEL, Entry, find_entry, recommendable

_LIVE_COST = 5
"""A model that costs more cannot keep up with speech on a CPU."""
# The most accurate first. Those with a restricted licence are used only by name.
_BY_ACCURACY = (
    *("parakeet-v3", "whisper-large-v3-turbo", "whisper-medium", "whisper-small.en"),
    *("whisper-small", "whisper-base.en", "whisper-base", "moonshine-base", "moonshine-tiny"),
    *("whisper-tiny.en", "whisper-tiny"),
)


def best_model(
    installed: Collection[str], language: str, *, translates: bool = False, is_live: bool = True
) -> str:
    """The most accurate installed model that can do the job, or else the default."""
    able = (e for e in map(find_entry, _BY_ACCURACY) if e.can_do(language, translates))
    usable = (e.name for e in able if e.name in installed and not (is_live and e.cost > _LIVE_COST))
    return next(usable, DEFAULT_MODEL)


def more_accurate_than(model: str, language: str, *, translates: bool = False) -> Entry | None:
    """The best that runs well on a CPU, if that is better than `model`."""
    best = three_choices(language, translates=translates)[0]
    return best if _BY_ACCURACY.index(best.name) < _BY_ACCURACY.index(model) else None


def three_choices(language: str, *, translates: bool = False) -> tuple[Entry, Entry, Entry]:
    """The most accurate that can keep up on a CPU, the default, and the quickest."""
    entries = [e for e in recommendable(language, translates=translates) if e.cost <= _LIVE_COST]
    return entries[0], find_entry(DEFAULT_MODEL), min(entries, key=lambda entry: entry.cost)
