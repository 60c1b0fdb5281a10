"""Decides which words of an utterance in progress stop changing."""

from collections.abc import Callable, Sequence

from dictation.decoding.search import NOTHING, Decoded
from dictation.decoding.tokens import TokenTable

# The newest words were cut off by the end of the audio, and may be the start of a hotword.
_WORDS_HELD_BACK = 2
# How much more sound a token must outlast: little if the model is sure of it, more if not.
_SURE_LOG_PROB = -0.3
_SURE_WAIT_S = 1.0
_UNSURE_WAIT_S = 2.0


class Stabilizer:
    """Words settle once they have stood for a while. Every later reading starts after them."""

    def __init__(self, table: TokenTable) -> None:
        self._table = table
        self.settled = NOTHING
        self.unsettled: tuple[int, ...] = ()
        self._since_s: list[float] = []

    def update(
        self, continuation: Decoded, heard_s: float, may_settle: Callable[[Sequence[int]], bool]
    ) -> None:
        """Take what was decoded after the settled words. `may_settle` is asked of a whole text."""
        tokens, log_probs = continuation.tokens, continuation.log_probs
        agreed = _common_length(tokens, self.unsettled)
        since_s = self._since_s[:agreed] + [heard_s] * (len(tokens) - agreed)
        waits = (_SURE_WAIT_S if p > _SURE_LOG_PROB else _UNSURE_WAIT_S for p in log_probs)
        young = (heard_s - since < wait for since, wait in zip(since_s, waits, strict=False))
        ripe = next((index for index, is_young in enumerate(young) if is_young), len(tokens))
        starts = [index for index, token in enumerate(tokens) if self._table.starts_word(token)]
        ends = (end for end in reversed(starts[: 1 - _WORDS_HELD_BACK]) if 0 < end <= ripe)
        count = next((end for end in ends if may_settle(self.settled.tokens + tokens[:end])), 0)
        self.settled = self.settled.followed_by(continuation.until(count))
        self.unsettled, self._since_s = tokens[count:], since_s[count:]


def _common_length(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))
