"""What a term may be taught to sound like, without spoiling other words."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import combinations, pairwise

from dictation.hotwords.names import FUNCTION_WORDS, ranks_for
from dictation.hotwords.sounds.dictionaries import commonness
from dictation.hotwords.spellings import spellings
from dictation.hotwords.term import Hotword
from dictation.letters import fold
from dictation.text.everyday import EVERYDAY_WORDS
from dictation.text.readings import bare_words

SAYINGS = 3
TAUGHT_STRENGTH = 2.0
# Shorter ones of the rarest words are mostly names and noise, as a model makes them up.
_LONG_WORD = 9
_LEAST_LIKENESS = 0.5
_MOST_SPLIT_WORDS = 18


@dataclass(frozen=True)
class Lesson:
    before: Hotword | None
    """None if the term is new."""
    after: Hotword
    refused: tuple[str, ...] = ()
    """Heard for it, but words in their own right."""

    @property
    def new_forms(self) -> tuple[str, ...]:
        return self.after.sounds_like[len(self.before.sounds_like) if self.before else 0 :]

    @property
    def question(self) -> str:
        term = f"“{self.after.term}”"
        if self.new_forms:
            return f"Write {term} whenever it sounds like {_quoted(self.new_forms)}?"
        return f"Favour {term} more?" if self.before else f"Add {term} to your hotwords?"

    @property
    def text(self) -> str:
        """What has come of it, for the user."""
        term, forms = f"“{self.after.term}”", _quoted(self.new_forms)
        if self.before is None:
            told = [f"Added {term}, which sounds like {forms}." if forms else f"Added {term}."]
        elif forms:
            told = [f"Taught: {forms} is written {term} from now on."]
        elif self.after != self.before:
            told = [f"Taught: {term} is favoured more, at strength {self.after.strength:g}."]
        else:
            told = [f"{term} is listed{', and favoured' if self.refused else ''} already."]
        if self.refused:
            told.append(f"Where you say {_quoted(self.refused)}, that is still written.")
        return " ".join(told)


def lesson_of(
    term: str,
    heard: Iterable[str],
    listed: Hotword | None,
    other_terms: Collection[str],
    languages: Sequence[str],
) -> Lesson:
    """`other_terms` are folded. If only ordinary words were heard, the term is favoured more."""
    hotword = listed or Hotword(term)
    known = {each for form in (hotword.term, *hotword.sounds_like) for each in spellings(form)}
    forms = {fold(form): form for form in heard if fold(form) not in known}
    unlisted = (form for key, form in forms.items() if key not in other_terms)
    ordinary = [form for form in unlisted if is_said_otherwise(form, languages)]
    refused = tuple(form for key, form in forms.items() if key in other_terms or form in ordinary)
    kept = tuple(form for form in forms.values() if form not in refused)
    strength = hotword.strength
    if kept and strength < 0:
        strength = 1  # or the new form would be suppressed too
    elif listed and ordinary and not kept:
        strength = max(strength, TAUGHT_STRENGTH)
    after = replace(hotword, sounds_like=hotword.sounds_like + kept, strength=strength)
    return Lesson(listed, after, refused)


def is_said_otherwise(form: str, languages: Sequence[str]) -> bool:
    """Whether people say it and mean it: "win", "a sequel" or "see sharp", not "cube control"."""
    words = re.findall(r"[^\W_]+(?:'[^\W_]+)?", fold(form))
    if "en" in languages and len(words) == 1 and len(form) >= _LONG_WORD and commonness(words[0]):
        return True  # such as another drug
    for ranks in map(ranks_for, languages):
        found = [0 if word.isdigit() else ranks.get(word.casefold()) for word in words]
        telling = [rank for rank in found if rank is not None and rank >= FUNCTION_WORDS]
        if None not in found and (len(telling) <= 1 or max(telling) < EVERYDAY_WORDS):
            return True
    return False


def sayings_in(text: str) -> list[str]:
    """A term may be said again without a pause. Such parts of a text are like each other."""
    words = [text[start:end] for start, end in bare_words(text)]
    for count in range(SAYINGS, 1, -1) if len(words) <= _MOST_SPLIT_WORDS else ():
        splits = [
            [" ".join(words[first:end]) for first, end in pairwise((0, *cuts, len(words)))]
            for cuts in combinations(range(1, len(words)), count - 1)
        ]
        if splits and _least_likeness(best := max(splits, key=_least_likeness)) >= _LEAST_LIKENESS:
            return best
    return [" ".join(words)] if words else []


def likeness(one: str, other: str) -> float:
    """Of their letters, from 0 to 1."""
    first, second = ("".join(filter(str.isalnum, fold(text))) for text in (one, other))
    return SequenceMatcher(None, first, second).ratio()


def _least_likeness(parts: Sequence[str]) -> float:
    return min(likeness(*pair) for pair in combinations(parts, 2))


def _quoted(forms: Sequence[str]) -> str:
    return " or ".join(f"“{form}”" for form in forms)
