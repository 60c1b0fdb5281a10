"""Mends a reading whose tokens have times: speech that got no words, and words written twice."""

import math
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from statistics import fmean

from dictation.audio.utterance import Utterance
from dictation.decoding import guards
from dictation.decoding.search import NOTHING, Decoded
from dictation.decoding.tokens import TokenTable
from dictation.engines.protocols import Encoder, TimedEncoding
from dictation.pipeline.gaps import Span, wordless_speech
from dictation.transcript import SAMPLE_RATE

# A stretch that is heard by itself gets this much sound on each side.
_AROUND_WORDS_S = 0.1
_AROUND_GAP_S = 0.3
_WITH_CONTEXT_S = 1.2
# A word's first token can come this long before its sound.
_ONSET_S = 0.15
_LONGEST_TOKEN_S = 0.6
# Pressed for words, the model makes some up for music too, but is far less sure of those.
_LEAST_MEAN_LOG_PROB = -0.7


@dataclass(frozen=True)
class TimedReading:
    """Of what follows `prefix` in one utterance."""

    utterance: Utterance
    prefix: Decoded
    table: TokenTable
    decode: Callable[[Utterance, TimedEncoding, Decoded], Decoded]
    new_encoder: Callable[[], Encoder]

    def read(self, encoding: TimedEncoding) -> Decoded:
        decoded = self._insisting(self.utterance, encoding, self.prefix)
        if not self.prefix.tokens and self._says_nothing(decoded):
            decoded = self._without_silence() or decoded
        tried: set[Span] = set()
        # What is heard alone can have gaps of its own, which are shorter each time.
        while gaps := set(self._gaps(self.utterance, self.prefix, decoded)) - tried:
            tried.add(min(gaps))
            decoded = self._with_gap_filled(decoded, min(gaps))
        return self._without_echo(decoded, encoding.last_seam_s)

    def _gaps(self, sound: Utterance, prefix: Decoded, decoded: Decoded) -> list[Span]:
        """Punctuation accounts for no sound."""
        before, own = (
            [at for token, at in zip(d.tokens, d.times_s, strict=True) if self._letters([token])]
            for d in (prefix, decoded)
        )
        return wordless_speech(sound, own, max(before, default=-math.inf))

    def _letters(self, tokens: Sequence[int]) -> str:
        return "".join(filter(str.isalnum, self.table.text(tokens).lower()))

    def _says_nothing(self, decoded: Decoded) -> bool:
        return guards.is_filler(self.table.text(decoded.tokens))

    def _is_credible(self, found: Decoded) -> bool:
        return not self._says_nothing(found) and fmean(found.log_probs) >= _LEAST_MEAN_LOG_PROB

    def _without_silence(self) -> Decoded | None:
        """A few words with much silence around them often come out as "Yeah.", or not at all."""
        frame_s = self.utterance.frame_samples / SAMPLE_RATE
        if not len(speech := self.utterance.speech_frames() * frame_s):
            return None
        found = self._heard_alone((speech[0], speech[-1] + frame_s), _AROUND_WORDS_S)
        return found if self._is_credible(found) else None

    def _decode(self, sound: Utterance, encoding: TimedEncoding, prefix: Decoded) -> Decoded:
        """The end of a word can be written after speech that was passed over, and would hide it."""
        decoded = self.decode(sound, encoding, prefix)
        times_s = list(decoded.times_s)
        for index, token in enumerate(decoded.tokens):
            is_late = index and times_s[index] - times_s[index - 1] > _LONGEST_TOKEN_S
            if is_late and not self.table.starts_word(token):
                times_s[index] = times_s[index - 1]
        return replace(decoded, times_s=tuple(times_s))

    def _insisting(self, sound: Utterance, encoding: TimedEncoding, prefix: Decoded) -> Decoded:
        """Speech that got no words is searched again, with a model that is readier to write."""
        decoded = self._decode(sound, encoding, prefix)
        if gaps := self._gaps(sound, prefix, decoded):
            widened = [(max(0, start_s - _AROUND_GAP_S), end_s) for start_s, end_s in gaps]
            fuller = self._decode(sound, encoding.insisting_on(widened), prefix)
            found = reduce(Decoded.followed_by, (self._within(fuller, gap) for gap in gaps))
            # Where there was no text at all, the guards will judge the whole.
            if self._is_credible(found) or not (prefix.tokens or decoded.tokens):
                return fuller
        return decoded

    def _with_gap_filled(self, decoded: Decoded, gap: Span) -> Decoded:
        place = self.table.next_word(decoded.tokens, bisect(decoded.times_s, gap[0]))
        head, tail = decoded.until(place), decoded.since(place)
        # Short words just before the next token may be missing too, though its time covers them.
        gap = (gap[0], min(tail.times_s[0], gap[1] + _WITH_CONTEXT_S)) if tail.tokens else gap
        best = NOTHING
        for margin_s in (_AROUND_GAP_S, _WITH_CONTEXT_S):
            heard = self._heard_alone(gap, margin_s)
            found = self._within(heard, (gap[0] - _AROUND_GAP_S, gap[1] + _AROUND_GAP_S))
            found = self._new_words(found, self.prefix.followed_by(head), tail)
            if len(found.tokens) > len(best.tokens) and self._is_credible(found):
                best = found
            # Without context, the model leaves out the start of a sentence that is cut off.
            if best.tokens and gap[1] - best.times_s[-1] < _LONGEST_TOKEN_S:
                break
        return head.followed_by(best).followed_by(tail)

    def _new_words(self, found: Decoded, before: Decoded, after: Decoded) -> Decoded:
        """The words on each side of a gap may be heard again with it, and are there already."""
        tokens = found.tokens
        edges = sorted({0, *(self.table.next_word(tokens, at) for at in range(len(tokens) + 1))})
        earlier, later = self._letters(before.tokens), self._letters(after.tokens)
        # Two words at most: more would be a phrase that was really said twice.
        first = max(at for at in edges[:3] if earlier.endswith(self._letters(tokens[:at])))
        end = min(at for at in edges[-3:] if later.startswith(self._letters(tokens[at:])))
        return found.until(end).since(first)

    def _without_echo(self, decoded: Decoded, last_seam_s: float) -> Decoded:
        """Where frames from two runs of the encoder meet, a word can be in both."""
        whole, known = self.prefix.followed_by(decoded), len(self.prefix.tokens)
        for word, start, end in self._repeats(whole):
            if start >= known and (at_s := whole.times_s[start]) <= last_seam_s + _AROUND_GAP_S:
                again = self._heard_alone((at_s, at_s), _WITH_CONTEXT_S)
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
            while end > start and not self._letters([tokens[end - 1]]):
                end -= 1
            words.append((self.table.text(tokens[start:end]).lower(), start, end))
        pairs = pairwise(words)
        return [word for before, word in pairs if word[0] == before[0] and before[2] == word[1]]

    def _heard_alone(self, span: Span, margin_s: float) -> Decoded:
        part = self.utterance.between(span[0] - margin_s, span[1] + margin_s)
        encoding = self.new_encoder().encode(part.audio)
        assert isinstance(encoding, TimedEncoding)
        found = self._insisting(part, encoding, NOTHING)
        offset_s = (part.start - self.utterance.start) / SAMPLE_RATE
        return replace(found, times_s=tuple(offset_s + time_s for time_s in found.times_s))

    def _within(self, decoded: Decoded, span: Span) -> Decoded:
        """The whole words that start in `span`."""
        edges = (bisect(decoded.times_s, edge_s - _ONSET_S) for edge_s in span)
        first, end = (self.table.next_word(decoded.tokens, edge) for edge in edges)
        return decoded.until(end).since(first)
