"""Reads with a model that gives times, and mends what it left out or wrote twice."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

from dictation.audio.utterance import Utterance
from dictation.decoding import guards
from dictation.decoding.search import NOTHING, Decoded
from dictation.decoding.tokens import TokenTable
from dictation.engines.protocols import Encoder, TimedEncoding
from dictation.pipeline.gaps import AROUND_GAP_S, LONGEST_TOKEN_S, WITH_CONTEXT_S, GapFiller
from dictation.transcript import SAMPLE_RATE

_LEAST_SPEECH_S = 0.4
_AROUND_WORDS_S = 0.1


@dataclass(frozen=True)
class TimedReading:
    """Of what follows `prefix` in one utterance."""

    utterance: Utterance
    prefix: Decoded
    table: TokenTable
    decode: Callable[[Utterance, TimedEncoding, Decoded], Decoded]
    new_encoder: Callable[[], Encoder]

    def read(self, encoding: TimedEncoding) -> Decoded:
        decoded = self._insisting(encoding)
        if not self.prefix.tokens and guards.is_filler(self.table.text(decoded.tokens)):
            decoded = self._without_silence() or decoded
        return self._without_echo(self._filler.filled(decoded), encoding.last_seam_s)

    @property
    def _filler(self) -> GapFiller:
        """Not kept: it refers back to this, and such a cycle would hold an unloaded model."""
        return GapFiller(self.utterance, self.prefix, self.table, self._hear, _LEAST_SPEECH_S)

    def _hear(self, part: Utterance) -> Decoded:
        encoding = self.new_encoder().encode(part.audio)
        assert isinstance(encoding, TimedEncoding)
        return replace(self, utterance=part, prefix=NOTHING)._insisting(encoding)

    def _insisting(self, encoding: TimedEncoding) -> Decoded:
        """Speech that got no words is searched again, with a model that is readier to write."""
        decoded = self._decode(encoding)
        if gaps := self._filler.gaps(decoded):
            widened = [(max(0, start_s - AROUND_GAP_S), end_s) for start_s, end_s in gaps]
            fuller = self._decode(encoding.insisting_on(widened))
            found = reduce(Decoded.followed_by, (self._filler.within(fuller, gap) for gap in gaps))
            # Where there was no text at all, the guards will judge the whole.
            if self._filler.is_credible(found) or not (self.prefix.tokens or decoded.tokens):
                return fuller
        return decoded

    def _decode(self, encoding: TimedEncoding) -> Decoded:
        """The end of a word can be written after speech that was passed over, and would hide it."""
        decoded = self.decode(self.utterance, encoding, self.prefix)
        times_s = list(decoded.times_s)
        for index, token in enumerate(decoded.tokens):
            is_late = index and times_s[index] - times_s[index - 1] > LONGEST_TOKEN_S
            if is_late and not self.table.starts_word(token):
                times_s[index] = times_s[index - 1]
        return replace(decoded, times_s=tuple(times_s))

    def _without_silence(self) -> Decoded | None:
        """A few words with much silence around them often come out as "Yeah.", or not at all."""
        frame_s = self.utterance.frame_samples / SAMPLE_RATE
        if not len(speech := self.utterance.speech_frames() * frame_s):
            return None
        found = self._filler.heard_alone((speech[0], speech[-1] + frame_s), _AROUND_WORDS_S)
        return found if self._filler.is_credible(found) else None

    def _without_echo(self, decoded: Decoded, last_seam_s: float) -> Decoded:
        """Where frames from two runs of the encoder meet, a word can be in both."""
        whole, known = self.prefix.followed_by(decoded), len(self.prefix.tokens)
        for word, start, end in self._repeats(whole):
            if start >= known and (at_s := whole.times_s[start]) <= last_seam_s + AROUND_GAP_S:
                again = self._filler.heard_alone((at_s, at_s), WITH_CONTEXT_S)
                repeated = (each for each, _, _ in self._repeats(again))
                if word in self.table.text(again.tokens).lower() and word not in repeated:
                    return whole.until(start).followed_by(whole.since(end)).since(known)
        return decoded

    def _repeats(self, decoded: Decoded) -> list[tuple[str, int, int]]:
        """Each word that is the same as the one before, with the range of its own letters."""
        tokens = decoded.tokens
        starts = [index for index, token in enumerate(tokens) if self.table.starts_word(token)]
        words = []
        for start, end in pairwise([*starts, len(tokens)]):
            while end > start and not self.table.letters([tokens[end - 1]]):
                end -= 1
            words.append((self.table.text(tokens[start:end]).lower(), start, end))
        pairs = pairwise(words)
        return [word for before, word in pairs if word[0] == before[0] and before[2] == word[1]]
