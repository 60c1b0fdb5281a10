"""Times a finished text by the model's attention, and mends what the times show it left out."""

import math
from dataclasses import dataclass, replace
from statistics import fmean

from dictation.audio.utterance import Utterance
from dictation.decoding import guards
from dictation.decoding.search import NOTHING, Decoded
from dictation.engines.protocols import Encoding
from dictation.pipeline.gaps import Span, sounded_times, wordless
from dictation.pipeline.reading import Reader

# Times from attention are rough, so a shorter stretch without words means little.
_SKIPPED_S = 0.8
_SHORTEST_PART_S = 1.0
# The words on each side are timed into a gap, so the pause at its true edge can be this far off.
_AROUND_GAP_S = 1.8
# Speech takes 3 to 4 tokens a second. Two readings of the same words differ by less than this.
_FOUND_TOKENS_PER_S = 2.0


@dataclass(frozen=True)
class AlignedReading:
    """Near speech that was passed over, times are too wrong to say where its words belong.

    So the utterance is cut there, and both parts are read again.
    """

    reader: Reader
    utterance: Utterance
    encoding: Encoding
    cuts_left: int = 2
    """Song and laughter never get words, however often they are cut."""

    def timed(
        self, decoded: Decoded, settled: Decoded, *, is_clear: bool
    ) -> tuple[Decoded, list[float] | None]:
        """The text, and the times around its tokens unless the model has none.

        Where the voice `is_clear`, speech after the `settled` words that got none is heard again.
        """
        boundaries = self._boundaries(decoded)
        if boundaries and is_clear and (gap := self._gap(decoded, boundaries, settled)):
            fuller = self.reader.keeping(settled, decoded, self._in_parts(decoded, gap))
            if fuller is not decoded:
                return fuller, self._boundaries(fuller)
        return decoded, boundaries

    def _boundaries(self, decoded: Decoded) -> list[float] | None:
        return self.encoding.align(self.reader.language, self.reader.translate, decoded.tokens)

    def _gap(self, decoded: Decoded, boundaries: list[float], settled: Decoded) -> Span | None:
        """The longest."""
        timed, known = replace(decoded, times_s=tuple(boundaries[:-1])), len(settled.tokens)
        table = self.reader.engine.tokens
        earlier, times_s = (
            sounded_times(each, table) for each in (timed.until(known), timed.since(known))
        )
        gaps = wordless(self.utterance, times_s, _SKIPPED_S, max(earlier, default=-math.inf))
        return max(gaps, key=lambda gap: gap[1] - gap[0], default=None)

    def _in_parts(self, decoded: Decoded, gap: Span) -> Decoded:
        """`decoded` itself, unless the parts have words enough for the gap besides."""
        whole_s = self.utterance.duration_s
        if not self.cuts_left or whole_s < 3 * _SHORTEST_PART_S:
            return decoded
        earliest_s = max(gap[0] - _AROUND_GAP_S, _SHORTEST_PART_S)
        latest_s = min(gap[1] + _AROUND_GAP_S, whole_s - _SHORTEST_PART_S)
        parts = self.utterance.halves(earliest_s / whole_s, latest_s / whole_s)
        first, second = map(self._read, parts)
        joined = first.followed_by(second)
        least = len(decoded.tokens) + _FOUND_TOKENS_PER_S * (gap[1] - gap[0])
        is_fuller = least <= len(joined.tokens) <= self.reader.engine.capabilities.most_tokens
        return joined if is_fuller and all(map(self._is_credible, (first, second))) else decoded

    def _read(self, part: Utterance) -> Decoded:
        encoding = self.reader.new_encoder().encode(part.audio)
        decoded = self.reader.decode(part, encoding)
        reading = AlignedReading(self.reader, part, encoding, self.cuts_left - 1)
        return reading.timed(decoded, NOTHING, is_clear=True)[0]

    def _is_credible(self, part: Decoded) -> bool:
        """Given only laughter or music, a model makes words up, but is less sure of those."""
        text = self.reader.engine.tokens.text(part.tokens)
        return part.ended and not guards.is_filler(text) and fmean(part.log_probs) >= guards.SURE
