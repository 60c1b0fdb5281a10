"""Decodes with Parakeet, and repairs what its times show that it skipped or wrote twice."""

from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from statistics import fmean

from dictation.audio.utterance import Utterance
from dictation.decoding import guards
from dictation.decoding.search import NOTHING, Bias, Hypothesis
from dictation.decoding.tokens import TokenTable
from dictation.engines.gaps import Span, gaps_after
from dictation.engines.parakeet.transducer import Sound
from dictation.engines.protocols import Engine, ReadOptions
from dictation.engines.searching import search_without_loops
from dictation.transcript import SAMPLE_RATE, Floats

_LEAST_SKIPPED_S = 0.4
_LONGEST_TOKEN_S = 0.6
# A word's first token can come this long before its sound.
_ONSET_S = 0.15
# How much sound a stretch gets on each side when it is read by itself.
_AROUND_WORDS_S, _AROUND_GAP_S, _WITH_CONTEXT_S = 0.1, 0.3, 1.2
_LONG_GAP_S, _LATER_S, _HALVED_FROM_S = 2.0, 0.8, 6.0
_LEAST_UNHEARD_S = 1.0
_OPENING_TOKENS, _BURST_TOKENS, _AT_ONCE_S = 3, 6, 0.2


@dataclass(frozen=True)
class Decoder:
    """For what follows the prefix in one utterance."""

    engine: Engine
    encode: Callable[[Floats], Sound]
    """For a part of the utterance that is read again by itself."""
    utterance: Utterance
    options: ReadOptions
    bias: Bias | None

    def decode(self, sound: Sound) -> Hypothesis:
        """With no repairs."""
        options = self.options
        given = (lambda: sound.after(self._prefix), self.engine, self.utterance, options)
        found = search_without_loops(
            *given, options.languages[0], bias=self.bias, may_stop_early=False
        )
        times_s = list(found.times_s)
        # The end of a word can be written after speech that was skipped, and would hide that.
        for index, token in enumerate(found.tokens):
            is_late = index and times_s[index] - times_s[index - 1] > _LONGEST_TOKEN_S
            if is_late and not self._table.starts_word(token):
                times_s[index] = times_s[index - 1]
        return replace(found, times_s=tuple(times_s))

    def decode_all(
        self, sound: Sound, encode_otherwise: Callable[[], Sound] | None = None
    ) -> tuple[Hypothesis, Sound]:
        """With the encoding that it was heard in. Clear speech that is not heard gets another."""
        found = self._insisting(sound)
        if encode_otherwise and self._is_unheard(found):
            other = encode_otherwise()
            if other is not sound and not self._is_unheard(retried := self._insisting(other)):
                found, sound = retried, other
            elif not self.options.is_complete:  # made-up words would be shown, and settle
                return NOTHING, sound
            elif (filled := self._with_gaps_filled(NOTHING)).tokens:
                return replace(filled, ended=True), sound
        return self._repaired(found, sound), sound

    def _repaired(self, found: Hypothesis, sound: Sound) -> Hypothesis:
        if sound.last_seam_s > 0 and self._repeats_figures(found):
            # A number that reaches across a seam can be written whole, and then its end again.
            found = self._insisting(sound := self.encode(self.utterance.audio))
        if not self._prefix.tokens and guards.is_filler(self._table.text(found.tokens)):
            found = self._without_silence() or found
        return self._without_echo(self._with_gaps_filled(found), sound.last_seam_s)

    @property
    def _prefix(self) -> Hypothesis:
        return self.options.prefix

    @property
    def _table(self) -> TokenTable:
        return self.engine.tokens

    def _gaps(self, found: Hypothesis) -> list[Span]:
        whole = self._prefix.followed_by(found)
        # With no word at all, even a short one is missing.
        frame_s = self.utterance.frame_samples / SAMPLE_RATE
        least_s = _LEAST_SKIPPED_S if self._table.letters(whole.tokens) else frame_s
        return gaps_after(len(self._prefix.tokens), whole, self._table, self.utterance, least_s)

    def _is_unheard(self, found: Hypothesis) -> bool:
        """Whether the encoder took the speech for none, as it can if that stops in mid-sentence."""
        if self._prefix.tokens or self.utterance.voiced_s < _LEAST_UNHEARD_S:
            return False
        opening_s = found.times_s[:_OPENING_TOKENS]
        is_made_up = guards.is_filler(self._table.text(found.tokens)) or (
            opening_s[-1] - opening_s[0] < _AT_ONCE_S and not self._is_credible(found)
        )
        return is_made_up and bool(self._gaps(found))

    def _without_made_up(self, found: Hypothesis) -> Hypothesis:
        """An unsure text that leaves most of the speech without words is made up as a whole."""
        heard_to_s = max(self._prefix.times_s, default=0.0)
        voiced_s = self.utterance.between(heard_to_s, self.utterance.duration_s).voiced_s
        wordless_s = sum(end_s - start_s for start_s, end_s in self._gaps(found))
        is_sparse = wordless_s >= max(voiced_s / 2, _LONG_GAP_S)
        if is_sparse and fmean(found.log_probs) < guards.SURE:
            return replace(NOTHING, log_probs=found.log_probs[-1:], ended=True)
        return self._without_bursts(found)

    def _without_bursts(self, found: Hypothesis) -> Hypothesis:
        """For speech that was not heard, the search writes a likely phrase such as "I'm not sure".

        Its tokens are unsure, and come quicker than anyone speaks. So do a number's, which stay.
        """
        made_up: set[int] = set()
        for first in range(len(found.tokens) - _BURST_TOKENS + 1):
            run = found.until(first + _BURST_TOKENS).since(first)
            is_burst = run.times_s[-1] - run.times_s[0] < _AT_ONCE_S
            is_unsure = is_burst and fmean(run.log_probs) < guards.SURE
            if is_unsure and not any(map(str.isdigit, self._table.text(run.tokens))):
                made_up.update(range(first, first + _BURST_TOKENS))
        edges = sorted({0, *self._table.word_starts(found.tokens), len(found.tokens)})
        for start, end in reversed(list(pairwise(edges))):
            # The last words of the phrase follow from its first, and so are sure.
            follows = start - 1 in made_up and found.times_s[start] == found.times_s[start - 1]
            if start in made_up or follows:
                found = found.until(start).followed_by(found.since(end))
        return found

    def _insisting(self, sound: Sound) -> Hypothesis:
        """Speech that got no words is searched again, with a model that is readier to write."""
        found = self.decode(sound)
        if self._gaps(found):
            found = self._without_made_up(found)
            gaps = self._gaps(found)
            widened = [(max(0, start_s - _AROUND_GAP_S), end_s) for start_s, end_s in gaps]
            fuller = self._without_made_up(self.decode(sound.with_fewer_blanks(widened)))
            added = reduce(Hypothesis.followed_by, (self._within(fuller, gap) for gap in gaps))
            # Where there was no text at all, the guards will judge the whole.
            if self._is_credible(added) or not (self._prefix.tokens or found.tokens):
                return fuller
        return found

    def _without_silence(self) -> Hypothesis | None:
        """A few words with much silence around them often come out as "Yeah.", or not at all."""
        frame_s = self.utterance.frame_samples / SAMPLE_RATE
        if not len(speech := self.utterance.speech_frames() * frame_s):
            return None
        found = self._read_alone((speech[0], speech[-1] + frame_s), _AROUND_WORDS_S)
        return found if self._is_credible(found) else None

    def _with_gaps_filled(self, found: Hypothesis) -> Hypothesis:
        tried: set[Span] = set()
        # What is read by itself can have gaps of its own, which are shorter each time.
        while gaps := set(self._gaps(found)) - tried:
            tried.add(gap := min(gaps))
            attempts = (self._with_gap_filled(found, span) for span in self._spans_to_try(gap))
            found = next((each for each in attempts if each.tokens != found.tokens), found)
        return found

    def _spans_to_try(self, gap: Span) -> Iterator[Span]:
        """Whether the encoder hears speech depends on where its sound starts and ends."""
        yield gap
        if gap[1] - gap[0] >= _LONG_GAP_S:
            yield gap[0] + _LATER_S, gap[1]
        spans = [gap] if self.options.is_complete else []
        for start_s, end_s in spans:  # it grows: the halves, and then theirs
            if end_s - start_s >= _HALVED_FROM_S:
                middle_s = start_s + self.utterance.between(start_s, end_s).halves()[0].duration_s
                spans += (halves := [(start_s, middle_s), (middle_s, end_s)])
                yield from halves

    def _with_gap_filled(self, found: Hypothesis, gap: Span) -> Hypothesis:
        place = self._table.next_word(found.tokens, bisect(found.times_s, gap[0]))
        head, tail = found.until(place), found.since(place)
        # Short words just before the next token may be missing too, though its time covers them.
        gap = (gap[0], min(tail.times_s[0], gap[1] + _WITH_CONTEXT_S)) if tail.tokens else gap
        best = NOTHING
        for margin_s in (_AROUND_GAP_S, _WITH_CONTEXT_S):
            heard = self._read_alone(gap, margin_s)
            added = self._within(heard, (gap[0] - _AROUND_GAP_S, gap[1] + _AROUND_GAP_S))
            added = self._new_words(added, self._prefix.followed_by(head), tail)
            if len(added.tokens) > len(best.tokens) and self._is_credible(added):
                best = added
            # Without context, a model leaves out the start of a sentence that is cut off.
            if best.tokens and gap[1] - best.times_s[-1] < _LONGEST_TOKEN_S:
                break
        return head.followed_by(best).followed_by(tail)

    def _without_echo(self, found: Hypothesis, last_seam_s: float) -> Hypothesis:
        """Where frames from two runs of the encoder meet, a word can be in both."""
        whole, known = self._prefix.followed_by(found), len(self._prefix.tokens)
        for word, start, end in self._repeats(whole):
            if start >= known and (at_s := whole.times_s[start]) <= last_seam_s + _AROUND_GAP_S:
                again = self._read_alone((at_s, at_s), _WITH_CONTEXT_S)
                repeated = (each for each, _, _ in self._repeats(again))
                if word in self._table.text(again.tokens).lower() and word not in repeated:
                    return whole.until(start).followed_by(whole.since(end)).since(known)
        return found

    def _read_alone(self, span: Span, margin_s: float) -> Hypothesis:
        part = self.utterance.between(span[0] - margin_s, span[1] + margin_s)
        decoder = replace(self, utterance=part, options=replace(self.options, prefix=NOTHING))
        found = decoder._insisting(self.encode(part.audio))
        return found.shifted((part.start - self.utterance.start) / SAMPLE_RATE)

    def _within(self, found: Hypothesis, span: Span) -> Hypothesis:
        """The whole words that start in `span`."""
        edges = (bisect(found.times_s, edge_s - _ONSET_S) for edge_s in span)
        first, end = (self._table.next_word(found.tokens, edge) for edge in edges)
        return found.until(end).since(first)

    def _is_credible(self, found: Hypothesis) -> bool:
        """Pressed for words, a model makes some up for music too, but is less sure of those."""
        text = self._table.text(found.tokens)
        return not guards.is_filler(text) and fmean(found.log_probs) >= guards.SURE

    def _new_words(self, added: Hypothesis, before: Hypothesis, after: Hypothesis) -> Hypothesis:
        """The words on each side of a gap may be heard again with it, and are there already."""
        tokens, letters = added.tokens, self._table.letters
        edges = sorted({0, *(self._table.next_word(tokens, at) for at in range(len(tokens) + 1))})
        earlier, later = letters(before.tokens), letters(after.tokens)
        # Two words at most: more would be a phrase that was really said twice.
        first = max(at for at in edges[:3] if earlier.endswith(letters(tokens[:at])))
        end = min(at for at in edges[-3:] if later.startswith(letters(tokens[at:])))
        return added.until(end).since(first)

    def _repeats_figures(self, found: Hypothesis) -> bool:
        words = self._table.text(found.tokens).split()
        figures = ["".join(filter(str.isdigit, word)) for word in words]
        return any(
            later and figure.endswith(later[-2:])
            for at, figure in enumerate(figures)
            for later in figures[at + 1 : at + 4]
        )

    def _repeats(self, found: Hypothesis) -> list[tuple[str, int, int]]:
        """Each word that is the same as the one before, with the range of its own letters."""
        tokens, words = found.tokens, []
        for start, end in pairwise([*self._table.word_starts(tokens), len(tokens)]):
            while end > start and not self._table.letters([tokens[end - 1]]):
                end -= 1
            words.append((self._table.text(tokens[start:end]).lower(), start, end))
        pairs = pairwise(words)
        return [word for before, word in pairs if word[0] == before[0] and before[2] == word[1]]
