"""Times a finished text by the model's attention, and mends what the times show it left out."""

from dataclasses import dataclass, replace

from dictation.audio.utterance import Utterance
from dictation.decoding.search import NOTHING, Decoded
from dictation.engines.protocols import Encoding
from dictation.pipeline.gaps import GapFiller
from dictation.pipeline.reading import Reader

# Times from attention are rough, so a shorter stretch without words means little.
_SKIPPED_S = 1.0


@dataclass(frozen=True)
class AlignedReading:
    reader: Reader
    utterance: Utterance
    encoding: Encoding

    def timed(
        self, decoded: Decoded, settled: Decoded, *, is_clear: bool
    ) -> tuple[Decoded, list[float] | None]:
        """The text, and the times around its tokens unless it has its own or the model has none.

        Where the voice `is_clear`, speech after the `settled` words that got none is heard again.
        """
        boundaries = self._boundaries(self.encoding, decoded)
        if not (boundaries and is_clear):
            return decoded, boundaries
        timed, known = replace(decoded, times_s=tuple(boundaries[:-1])), len(settled.tokens)
        prefix, table = timed.until(known), self.reader.engine.tokens
        filler = GapFiller(self.utterance, prefix, table, self._hear, _SKIPPED_S)
        fuller = prefix.followed_by(filler.filled(timed.since(known)))
        return (decoded, boundaries) if fuller.tokens == decoded.tokens else (fuller, None)

    def _hear(self, part: Utterance) -> Decoded:
        encoding = self.reader.new_encoder().encode(part.audio)
        found = self.reader.decode(part, encoding)
        boundaries = self._boundaries(encoding, found)
        return replace(found, times_s=tuple(boundaries[:-1])) if boundaries else NOTHING

    def _boundaries(self, encoding: Encoding, decoded: Decoded) -> list[float] | None:
        return encoding.align(self.reader.language, self.reader.translate, decoded.tokens)
