"""Finds the speech for which a reading has no words, and hears it again."""

import math
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

from dictation.audio.utterance import Utterance
from dictation.decoding import guards
from dictation.decoding.search import NOTHING, Decoded
from dictation.decoding.tokens import TokenTable
from dictation.transcript import SAMPLE_RATE

Span = tuple[float, float]
"""In seconds from the start of an utterance."""

# A stretch that is heard by itself gets this much sound on each side.
AROUND_GAP_S = 0.3
WITH_CONTEXT_S = 1.2
LONGEST_TOKEN_S = 0.6
# The sound around its own time that a token accounts for.
_BEFORE_S, _AFTER_S = 0.2, 0.4
# A word's first token can come this long before its sound.
_ONSET_S = 0.15


def sounded_times(decoded: Decoded, table: TokenTable) -> list[float]:
    """Punctuation has no sound."""
    timed = zip(decoded.tokens, decoded.times_s, strict=True)
    return [time_s for token, time_s in timed if table.letters([token])]


def wordless(
    utterance: Utterance, times_s: Sequence[float], least_s: float, since_s: float = -math.inf
) -> list[Span]:
    """The stretches with `least_s` of speech far from every token, after the one at `since_s`."""
    frame_s = utterance.frame_samples / SAMPLE_RATE
    speech = utterance.speech_frames() * frame_s
    gaps = []
    for before, after in pairwise([since_s, *times_s, math.inf]):
        if after - before >= _AFTER_S + least_s + _BEFORE_S:
            inside = speech[(speech >= before + _AFTER_S) & (speech < after - _BEFORE_S)]
            if len(inside) * frame_s >= least_s:
                gaps.append((float(inside[0]), float(inside[-1]) + frame_s))
    return gaps


@dataclass(frozen=True)
class GapFiller:
    """For a reading of what follows `prefix`, whose tokens have times."""

    utterance: Utterance
    prefix: Decoded
    table: TokenTable
    hear: Callable[[Utterance], Decoded]
    """Reads a part by itself, with times."""
    least_speech_s: float

    def filled(self, decoded: Decoded) -> Decoded:
        tried: set[Span] = set()
        # What is heard alone can have gaps of its own, which are shorter each time.
        while gaps := set(self.gaps(decoded)) - tried:
            tried.add(min(gaps))
            decoded = self._with_gap_filled(decoded, min(gaps))
        return decoded

    def gaps(self, decoded: Decoded) -> list[Span]:
        earlier, times_s = (sounded_times(each, self.table) for each in (self.prefix, decoded))
        # With no word at all, even a short one is missing.
        frame_s = self.utterance.frame_samples / SAMPLE_RATE
        least_s = self.least_speech_s if earlier or times_s else frame_s
        return wordless(self.utterance, times_s, least_s, max(earlier, default=-math.inf))

    def heard_alone(self, span: Span, margin_s: float) -> Decoded:
        part = self.utterance.between(span[0] - margin_s, span[1] + margin_s)
        found, offset_s = self.hear(part), (part.start - self.utterance.start) / SAMPLE_RATE
        return replace(found, times_s=tuple(offset_s + time_s for time_s in found.times_s))

    def within(self, decoded: Decoded, span: Span) -> Decoded:
        """The whole words that start in `span`."""
        edges = (bisect(decoded.times_s, edge_s - _ONSET_S) for edge_s in span)
        first, end = (self.table.next_word(decoded.tokens, edge) for edge in edges)
        return decoded.until(end).since(first)

    def is_credible(self, found: Decoded) -> bool:
        """Pressed for words, a model makes some up for music too, but is less sure of those."""
        text = self.table.text(found.tokens)
        return not guards.is_filler(text) and fmean(found.log_probs) >= guards.SURE

    def _with_gap_filled(self, decoded: Decoded, gap: Span) -> Decoded:
        place = self.table.next_word(decoded.tokens, bisect(decoded.times_s, gap[0]))
        head, tail = decoded.until(place), decoded.since(place)
        # Short words just before the next token may be missing too, though its time covers them.
        gap = (gap[0], min(tail.times_s[0], gap[1] + WITH_CONTEXT_S)) if tail.tokens else gap
        best = NOTHING
        for margin_s in (AROUND_GAP_S, WITH_CONTEXT_S):
            heard = self.heard_alone(gap, margin_s)
            found = self.within(heard, (gap[0] - AROUND_GAP_S, gap[1] + AROUND_GAP_S))
            found = self._new_words(found, self.prefix.followed_by(head), tail)
            if len(found.tokens) > len(best.tokens) and self.is_credible(found):
                best = found
            # Without context, a model leaves out the start of a sentence that is cut off.
            if best.tokens and gap[1] - best.times_s[-1] < LONGEST_TOKEN_S:
                break
        return head.followed_by(best).followed_by(tail)

    def _new_words(self, found: Decoded, before: Decoded, after: Decoded) -> Decoded:
        """The words on each side of a gap may be heard again with it, and are there already."""
        tokens, letters = found.tokens, self.table.letters
        edges = sorted({0, *(self.table.next_word(tokens, at) for at in range(len(tokens) + 1))})
        earlier, later = letters(before.tokens), letters(after.tokens)
        # Two words at most: more would be a phrase that was really said twice.
        first = max(at for at in edges[:3] if earlier.endswith(letters(tokens[:at])))
        end = min(at for at in edges[-3:] if later.startswith(letters(tokens[at:])))
        return found.until(end).since(first)
