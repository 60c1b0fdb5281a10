"""Keeps a cut for length from showing in the text.

The sound on both sides of the cut is read twice. The first utterance is read with the sound that
follows it, and its text ends between two words that the model was sure of. The next is read with
the last words before that place and their sound, and must go on from them. So no word is lost or
doubled, and each stop and capital was chosen with both sides in view.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dictation.audio.utterance import Utterance
from dictation.decoding.search import NOTHING, Hypothesis
from dictation.decoding.tokens import TokenTable
from dictation.transcript import SAMPLE_RATE

# Word times are about this wrong.
_TOLERANCE_S = 0.3
_LEAST_RIGHT_CONTEXT_S = 1.5
_NEXT_WORD_S = 0.8
_LEFT_CONTEXT_S = (2.0, 4.0)
# In nats. Where the model is about as sure, a text is better cut at a mark, and early.
_MARK_BONUS, _COST_PER_S = 0.1, 0.02


@dataclass(frozen=True)
class Overlap:
    """What an utterance that was cut hands to the next."""

    end: int
    """Of the cut utterance's own sound, where the next one's begins."""
    text_end: int
    """The sample up to which words have been written."""
    sound: Utterance
    """From the start of `words`, to past `text_end`."""
    words: Hypothesis
    """The last that were written, and the one after them. Times count from the start of `sound`."""
    written: int
    """How many of those tokens were written."""
    language: str

    def before(self, utterance: Utterance) -> Utterance:
        """The utterance, beginning where `sound` does."""
        return self.sound.until(self.end).followed_by(utterance).since(self.sound.start)

    def without_words(self) -> "Overlap":
        return Overlap(self.end, self.text_end, self.sound.since(self.text_end), NOTHING, 0, "")


def cut_text(
    found: Hypothesis,
    times_s: Sequence[float],
    table: TokenTable,
    sound: Utterance,
    own_end: int,
    least: int,
    may_end: Callable[[int], bool],
) -> int:
    """How many tokens belong to the utterance that ends at `own_end`: at least `least`.

    `times_s` are the starts of the tokens in `sound`, which goes on past that end.
    """
    starts = [*table.word_starts(found.tokens), len(found.tokens)]
    own_s, last_s = (own_end - sound.start) / SAMPLE_RATE, sound.duration_s - _LEAST_RIGHT_CONTEXT_S
    later = [at for at in starts[:-1] if at >= least and times_s[at] >= own_s - _TOLERANCE_S]
    places = [at for at in later if times_s[at] <= last_s and may_end(at)]

    def merit(place: int) -> float:
        word = starts.index(place)
        near = found.log_probs[starts[max(0, word - 2)] : starts[min(word + 2, len(starts) - 1)]]
        has_mark = not table.letters(found.tokens[place - 1 : place])
        return sum(near) + _MARK_BONUS * has_mark - _COST_PER_S * times_s[place]

    return max(places, key=merit, default=min(later, default=len(found.tokens)))


def overlap_at(
    place: int,
    found: Hypothesis,
    times_s: Sequence[float],
    table: TokenTable,
    sound: Utterance,
    own_end: int,
    language: str,
) -> Overlap:
    """For a text that was cut before the token at `place`."""
    own_s = (own_end - sound.start) / SAMPLE_RATE
    end_s = times_s[place] if place < len(found.tokens) else max(own_s, times_s[place])
    text_end = sound.start + round(end_s * SAMPLE_RATE)
    least_s, most_s = _LEFT_CONTEXT_S
    starts = [at for at in table.word_starts(found.tokens[:place]) if times_s[at] >= end_s - most_s]
    if not starts:
        return Overlap(own_end, text_end, sound, NOTHING, 0, "").without_words()
    # The context starts in the quietest gap, where no half word is heard.
    power, per_s = sound.frame_power(), SAMPLE_RATE / sound.frame_samples

    def gap_before(at: int) -> tuple[float, int, int]:
        first, last = (max(0, round((times_s[at] + by_s) * per_s)) for by_s in (-0.15, 0.05))
        frames = range(min(first, len(power) - 1), min(last + 1, len(power)))
        return min((float(power[frame]), frame, at) for frame in frames)

    early = [at for at in starts if times_s[at] <= end_s - least_s] or starts[:1]
    _, frame, first = min(map(gap_before, early))
    # Given only a finished sentence, Whisper is apt to end there.
    last = table.next_word(found.tokens, place + 1)
    is_heard = last < len(found.tokens) and times_s[last] <= sound.duration_s - _NEXT_WORD_S
    is_heard &= table.letters(found.tokens[place:last]).isalpha()  # a number may not be over
    words = found.until(last if is_heard else place).since(first).shifted(-frame / per_s)
    context = sound.since(sound.start + frame * sound.frame_samples)
    return Overlap(own_end, text_end, context, words, place - first, language)
