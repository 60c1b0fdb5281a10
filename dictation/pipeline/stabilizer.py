"""Decides which words of an utterance in progress stop changing."""

from collections.abc import Sequence

from dictation.decoding.search import Decoded
from dictation.decoding.spelling import is_unspaced
from dictation.decoding.tokens import TokenTable

# The newest words were cut off by the end of the audio, and may be the start of a hotword.
_WORDS_HELD_BACK = 2


class Stabilizer:
    """Words settle when two partials in a row agree on them. Later partials start after them."""

    def __init__(self, table: TokenTable) -> None:
        self._table = table
        self.settled = Decoded((), (), ended=False)
        self._unsettled: tuple[int, ...] = ()

    def update(self, continuation: Decoded) -> Decoded:
        """Take what was decoded after the settled words, and give the whole text."""
        before = self.settled
        tokens, log_probs = continuation.tokens, continuation.log_probs
        while before.tokens and tokens and self._extends_word(tokens[0]):
            tokens, log_probs = tokens[1:], log_probs[1:]
        agreed = _common_length(tokens, self._unsettled)
        starts = [index for index, token in enumerate(tokens) if self._starts_word(token)]
        candidates = starts[: len(starts) - _WORDS_HELD_BACK + 1]
        count = max((start for start in candidates if start <= agreed), default=0)
        self.settled = Decoded(
            before.tokens + tokens[:count],
            before.log_probs + log_probs[:count],
            ended=False,
        )
        self._unsettled = tokens[count:]
        return Decoded(before.tokens + tokens, before.log_probs + log_probs, continuation.ended)

    def _extends_word(self, token: int) -> bool:
        whole_characters = self._table.pieces[token].decode(errors="ignore")
        return bool(whole_characters) and not self._starts_word(token)

    def _starts_word(self, token: int) -> bool:
        first = self._table.pieces[token].decode(errors="replace")[:1]
        return first == " " or (first.isalpha() and is_unspaced(first))


def _common_length(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))
