"""The other words that the search weighed where it was unsure."""

from collections.abc import Iterator

import numpy as np

from dictation.decoding.search import Hypothesis
from dictation.decoding.tokens import TokenTable
from dictation.hotwords.sounds.dictionaries import commonness
from dictation.hotwords.sounds.distance import distance
from dictation.hotwords.sounds.pronouncing import as_spoken
from dictation.hotwords.stretches import Stretch

_FAR_BEHIND = 3.0
_MOST = 3
# A token that is no whole word, or sounds quite different, would have begun something longer.
_WHOLE_WORD = 3.0
_FURTHEST = 0.4


def runners_up(
    word: Stretch, decoded: Hypothesis, table: TokenTable
) -> Iterator[tuple[str, float]]:
    """Whole words that could stand in its place, each with how many nats it was behind."""
    if word.start >= len(decoded.choices):
        return
    tokens, log_probs = decoded.choices[word.start]
    near = np.flatnonzero(log_probs > word.log_prob - _FAR_BEHIND)
    for index in near[np.argsort(-log_probs[near])][: _MOST + 1]:
        token = int(tokens[index])
        text = table.text([token]).strip()
        is_other = table.starts_word(token) and text.lower() != word.text.lower()
        if is_other and text.isalpha() and commonness(text.lower()) >= _WHOLE_WORD:
            heard = as_spoken(word.text)
            if distance(as_spoken(text), heard) <= _FURTHEST * len(heard):
                yield text, max(0.0, word.log_prob - float(log_probs[index]))
