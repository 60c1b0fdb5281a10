"""Says why a term did or did not come out in a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from dictation.app.hotword_book import HotwordBook
from dictation.hotwords.names import is_ordinary
from dictation.hotwords.sounds.pronouncing import can_be_said
from dictation.hotwords.teaching import likeness
from dictation.text.readings import bare_words
from dictation.text.spacing import join
from dictation.transcript import Alternative, Segment, Word

_MOST_EXTRA_WORDS = 2


@dataclass(frozen=True)
class Explanation:
    reason: str
    heard: str = ""
    """What stands in the term's place, if teaching it that could help."""


def nearest_loser(words: Sequence[Word]) -> str:
    """The listed term that lost by least, if any was weighed."""
    losers = [other for _, other in _losers(words)]
    return min(losers, key=lambda other: other.behind).hotword or "" if losers else ""


def explain(term: str, said: Segment, book: HotwordBook, boost: float) -> Explanation:
    words = said.words
    if not (found := book.find(term)):
        return Explanation(f"“{term}” is on none of your lists.", _likeliest_place(term, said))
    home, hotword = found
    name, key = f"“{hotword.term}”", hotword.term.casefold()
    if not home.enabled:
        return Explanation(f"{name} is on the list “{home.name}”, which is off. Switch it on.")
    if won := next((word for word in words if (word.hotword or "").casefold() == key), None):
        if rival := next((other for other in won.alternatives if other.is_close), None):
            heard = "" if rival.hotword else rival.text
            return Explanation(f"{name} came out, but only just beat “{rival.text}”.", heard)
        return Explanation(f"{name} came out right.")
    if any(_text_of([word]).casefold() == key for word in words) and hotword.strength >= 0:
        return Explanation(
            f"{name} is an everyday word too, so it keeps the case that it was given."
        )
    if hotword.strength < 0:
        return Explanation(f"{name} is suppressed: its strength is below 0. Raise it with Edit.")
    if not (hotword.strength and boost):
        cause = "the boost" if hotword.strength else "its strength"
        return Explanation(f"{name} is not favoured: {cause} is 0.", _likeliest_place(term, said))
    return _why_it_lost(hotword.term, said)


def _why_it_lost(term: str, said: Segment) -> Explanation:
    key = term.casefold()
    places = [each for each in _losers(said.words) if (each[1].hotword or "").casefold() == key]
    if not places:
        reason = f"To the model, nothing in this sentence sounded like “{term}”."
        if not can_be_said(term, said.language):  # then only the search proposes it
            reason = f"“{term}” was favoured, but other words fitted the sound better."
        return Explanation(reason, _likeliest_place(term, said))
    winner, lost = min(places, key=lambda each: each[1].behind)
    heard = _text_of(winner)
    if any(word.hotword for word in winner):
        return Explanation(f"“{term}” lost to “{heard}”, which is listed too and fitted better.")
    if lost.is_close:
        return Explanation(
            f"“{term}” lost narrowly: the sound fitted “{heard}” a little better.", heard
        )
    return Explanation(
        f"“{term}” was weighed, but the sound fitted “{heard}” clearly better.", heard
    )


def _losers(words: Sequence[Word]) -> Iterator[tuple[Sequence[Word], Alternative]]:
    """Each term that lost, after the words that stand in its place."""
    for index, word in enumerate(words):
        for other in word.alternatives:
            if other.hotword:
                yield words[index : index + other.words], other


def _likeliest_place(term: str, said: Segment) -> str:
    """For a word that it does not know, a model writes like letters, rare words, and unsurely."""

    def fit(stretch: Sequence[Word]) -> float:
        doubt = fmean(1 - word.confidence for word in stretch)
        rarity = fmean(not is_ordinary(_text_of([word]), said.language) for word in stretch)
        return likeness(term, _text_of(stretch)) + (doubt + rarity) / 2

    words = said.words
    lengths = range(1, len(term.split()) + _MOST_EXTRA_WORDS + 1)
    stretches = (words[at : at + length] for at in range(len(words)) for length in lengths)
    free = (each for each in stretches if not any(word.hotword for word in each))
    return _text_of(max(free, key=fit, default=()))


def _text_of(words: Sequence[Word]) -> str:
    text = join(word.text for word in words)
    spans = bare_words(text)
    return text[spans[0][0] : spans[-1][1]] if spans else ""
