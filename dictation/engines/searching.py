"""The steps of a reading that are the same for every model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Protocol, runtime_checkable

from dictation.audio.utterance import Utterance
from dictation.audio.voicing import measure_voicing
from dictation.decoding import guards
from dictation.decoding.search import Bias, Hypothesis, Stepper, search
from dictation.engines.protocols import Engine, Reading, ReadOptions


@runtime_checkable
class TimedStepper(Protocol):
    def times_s(self, tokens: Sequence[int]) -> list[float]:
        """When each token was heard, for a text that the search went along."""


def voicing_of(utterance: Utterance, earlier: Reading | None) -> guards.Voicing:
    """A voice that was clear stays so as the utterance grows."""
    if earlier and earlier.voicing.clear:
        return earlier.voicing
    return measure_voicing(utterance.audio)


def search_without_loops(
    start: Callable[[], Stepper],
    engine: Engine,
    utterance: Utterance,
    options: ReadOptions,
    language: str,
    **how: Any,
) -> Hypothesis:
    """What follows the prefix, with times if the stepper has them. `how` is for `search`."""
    prefix = options.prefix.tokens
    budget = engine.capabilities.token_budget(utterance.duration_s, language, options.tokens_per_s)
    how |= {"budget": budget - len(prefix), "width": options.beam_width, "prefix": prefix}
    table, duration_s = engine.tokens, utterance.duration_s

    def run(**more: Any) -> Hypothesis:
        found = search(stepper := start(), table, **how, **more)
        times_s = stepper.times_s(found.tokens) if isinstance(stepper, TimedStepper) else ()
        return replace(found, times_s=tuple(times_s))

    def is_overfull(found: Hypothesis) -> bool:
        starts = [at for at, token in enumerate(found.tokens) if table.pieces[token][:1] == b" "]
        times_s = [found.times_s[at] if found.times_s else float(at) for at in starts]
        return guards.is_overfull(times_s, duration_s)

    found = run()
    if guards.has_looped(found) or is_overfull(found):
        # Cutting the loop off would lose whatever was said after it.
        found = run(banned=guards.repeating_tokens)
    return found


def unless_invented(
    decode: Callable[[Bias | None, Sequence[int]], Hypothesis],
    engine: Engine,
    options: ReadOptions,
    voicing: guards.Voicing,
    no_speech: Callable[[], float] = float,
) -> Hypothesis | None:
    """What follows the prefix, or None if nothing was said. `decode` takes a bias and a draft."""
    bias = options.bias
    if options.prefix.tokens:
        return decode(bias, options.draft)
    # A doubtful sound is judged without hotwords, so that they never turn noise into text.
    found = decode(bias if voicing.clear else None, options.draft)
    text, least = engine.tokens.text(found.tokens), engine.capabilities.least_opening_log_prob
    if guards.is_invented(text, found, no_speech(), voicing, least):
        return None
    return decode(bias, found.tokens) if bias and not voicing.clear else found
