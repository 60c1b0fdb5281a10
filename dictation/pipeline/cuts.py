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
_CONTEXT_BEFORE_CUT_S = (3.0, 1.5)
# A word can be timed this long before its sound.
_ONSET_S = 0.1
# In nats. Where the model is about as sure, a text is better cut early.
_COST_PER_S = 0.02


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


def context_of(cut: Utterance) -> Utterance:
    """The end of an utterance that was cut, from a gap between words. The next is read after it.

    It goes by the sound alone, so that the next can be encoded before this one has been read.
    """
    earliest, latest = (max(0, 1 - s / cut.duration_s) for s in _CONTEXT_BEFORE_CUT_S)
    frame = cut.quietest_frame(earliest, max(latest, earliest + 0.05))
    return cut.since(cut.start + frame * cut.frame_samples)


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
        either_side = found.log_probs[starts[max(0, word - 1)] : starts[word + 1]]
        return sum(either_side) - _COST_PER_S * times_s[place]

    return max(places, key=merit, default=min(later, default=len(found.tokens)))


def overlap_at(
    place: int,
    found: Hypothesis,
    times_s: Sequence[float],
    table: TokenTable,
    sound: Utterance,
    cut: Utterance,
    language: str,
) -> Overlap:
    """For a text that was cut before the token at `place`. `sound` is all that was read."""
    own_s = (cut.end - sound.start) / SAMPLE_RATE
    end_s = times_s[place] if place < len(found.tokens) else max(own_s, times_s[place])
    text_end = sound.start + round(end_s * SAMPLE_RATE)
    context = sound.since(context_of(cut).start)
    start_s = (context.start - sound.start) / SAMPLE_RATE
    starts = table.word_starts(found.tokens[:place])
    first = next((at for at in starts if times_s[at] >= start_s - _ONSET_S), None)
    if first is None:
        return Overlap(cut.end, text_end, sound, NOTHING, 0, "").without_words()
    # Given only a finished sentence, Whisper is apt to end there.
    last = table.next_word(found.tokens, place + 1)
    is_heard = last < len(found.tokens) and times_s[last] <= sound.duration_s - _NEXT_WORD_S
    is_heard &= table.letters(found.tokens[place:last]).isalpha()  # a number may not be over
    words = found.until(last if is_heard else place).since(first).shifted(-start_s)
    return Overlap(cut.end, text_end, context, words, place - first, language)
