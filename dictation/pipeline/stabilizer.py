"""Decides which words of an utterance in progress stop changing."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from dictation.decoding.search import Hypothesis
from dictation.decoding.tokens import TokenTable

# The newest words were cut off by the end of the audio, and may be the start of a hotword.
_WORDS_HELD_BACK = 2
# How much more sound a token must outlast: little if the model is sure of it, more if not.
_SURE_LOG_PROB = -0.3
_SURE_WAIT_S = 1.0
_UNSURE_WAIT_S = 2.0
# A model can waver for good between a comma and a full stop. Then the letters alone decide.
_WAVERING_WAIT_S = 3.5


class _Ages:
    """Of a sequence that is read again and again: since when each of its starts has stood."""

    def __init__(self) -> None:
        self._items: Sequence[object] = ()
        self._since_s: list[float] = []

    def update(self, items: Sequence[object], now_s: float) -> list[float]:
        """The age of each item."""
        pairs = enumerate(zip(items, self._items, strict=False))
        same = next((index for index, (a, b) in pairs if a != b), min(len(items), len(self._items)))
        self._items, self._since_s = items, self._since_s[:same] + [now_s] * (len(items) - same)
        return [now_s - since_s for since_s in self._since_s]

    def drop(self, count: int) -> None:
        self._items, self._since_s = self._items[count:], self._since_s[count:]


class Stabilizer:
    """Words settle once they have stood for a while. Every later reading starts after them."""

    def __init__(self, table: TokenTable, settled: Hypothesis) -> None:
        self._table = table
        self.settled = settled
        self.unsettled: tuple[int, ...] = ()
        self._tokens, self._letters = _Ages(), _Ages()

    def update(self, found: Hypothesis, heard_s: float, may_settle: Callable[[int], bool]) -> None:
        """`found` starts with the settled words. `may_settle` is asked of a count of its tokens."""
        continuation = found.since(known := len(self.settled.tokens))
        tokens = continuation.tokens
        letters = [self._table.letters([token]) for token in tokens]
        letters_before = [0, *accumulate(map(len, letters))]
        letter_ages = [*self._letters.update("".join(letters), heard_s), 0.0]
        ages = self._tokens.update(tokens, heard_s)
        is_ripe = (
            age >= (_SURE_WAIT_S if log_prob > _SURE_LOG_PROB else _UNSURE_WAIT_S)
            or letter_ages[next_letter] >= _WAVERING_WAIT_S
            for age, log_prob, next_letter in zip(
                ages, continuation.log_probs, letters_before[1:], strict=False
            )
        )
        ripe = next((index for index, each in enumerate(is_ripe) if not each), len(tokens))
        starts = self._table.word_starts(tokens)
        ends = (end for end in reversed(starts[: 1 - _WORDS_HELD_BACK]) if 0 < end <= ripe)
        count = next((end for end in ends if may_settle(known + end)), 0)
        self.settled = self.settled.followed_by(continuation.until(count))
        self.unsettled = tokens[count:]
        self._tokens.drop(count)
        self._letters.drop(letters_before[count])
