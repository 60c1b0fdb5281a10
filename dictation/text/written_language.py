"""Tells which European language a text is in, by how common its words are in each."""

import math
import re
from collections.abc import Collection, Iterable, Mapping

from dictation.letters import script_of, scripts_in
from dictation.text.everyday import everyday_ranks, word_ranks

# As the lists have them: "don't" is one word, and "l'homme" two.
_WORD = re.compile(r"[^\W\d_]{3,}'[^\W\d_]+|[^\W\d_]+(?:'(?:s|t|m|d|re|ve|ll)\b)?")
_UNLISTED_RANK = 30_000
# By Zipf's law a word's share of all text is about 1 / (rank + this).
_RANK_OFFSET = 10
_OTHER_SCRIPT = -5.0
_CLOSE = 6.0
_MOST_LONG_LISTS = 3


def log_likelihoods(
    text: str, languages: Iterable[str], expected: Collection[str] = ()
) -> dict[str, float]:
    """In nats, up to a constant.

    Rarer words count too for a few `expected` languages, or else for a few that come close.
    """
    words = _WORD.findall(text.casefold())
    scripts = list(map(scripts_in, words))

    def score(language: str, ranks: Mapping[str, int]) -> float:
        listed = (min(ranks[word], _UNLISTED_RANK) for word in words if word in ranks)
        own = {script_of(language)}
        return _OTHER_SCRIPT * sum(each != own for each in scripts) + sum(
            math.log((_UNLISTED_RANK + _RANK_OFFSET) / (rank + _RANK_OFFSET)) for rank in listed
        )

    scores = {language: score(language, everyday_ranks(language)) for language in languages}
    if len(expected) > _MOST_LONG_LISTS:
        close = [code for code, each in scores.items() if each > max(scores.values()) - _CLOSE]
        expected = close if 1 < len(close) <= _MOST_LONG_LISTS else ()
    return scores | {language: score(language, word_ranks(language)) for language in expected}
