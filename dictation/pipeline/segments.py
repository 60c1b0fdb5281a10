"""Writes a reading's tokens as a segment: with the user's terms, and a time for each word."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from dictation.audio.utterance import Utterance
from dictation.engines.protocols import Reading
from dictation.hotwords import applying
from dictation.hotwords.decision import Candidate
from dictation.pipeline.options import Options
from dictation.pipeline.timing import Timing
from dictation.text import words
from dictation.text.everyday import is_everyday
from dictation.transcript import SAMPLE_RATE, Segment


def segment_of(
    reading: Reading,
    part: range,
    candidates: Sequence[Candidate],
    sound: Utterance,
    options: Options,
    earliest_s: float,
) -> Segment:
    """Of the tokens in `part`. Those around it belong to other segments, or are not settled."""
    found = reading.hypothesis
    assert found
    pieces = [options.model.tokens.pieces[token] for token in found.tokens[: part.stop]]
    candidates = [each for each in candidates if each.stretch.end <= part.stop]
    letters = applying.with_winners(words.letters_of(pieces, found.log_probs), candidates)
    if lexicon := options.vocabulary.lexicon:
        is_common = partial(is_everyday, language=options.written_in(reading.language))
        letters = applying.with_hotwords(letters, lexicon, is_common)
    timing = Timing(sound, reading.boundaries_s)
    timed = words.words_of(letters, timing.place, estimated=not reading.boundaries_s)
    timed = applying.with_alternatives(timed, letters, candidates) if candidates else timed
    own = [each for each in letters if each.last_token >= part.start]
    text = words.text_of(own).strip()
    timed = tuple(
        replace(word, start=max(word.start, earliest_s), end=max(word.end, earliest_s))
        for word in timed[len(timed) - len(list(words.word_spans(text))) :]
    )
    start, end = (round(edge / SAMPLE_RATE, 3) for edge in (sound.voice_start, sound.voice_end))
    return Segment(
        text=text,
        start=timed[0].start if timed and earliest_s else start,
        end=timed[-1].end if timed and part.stop < len(found.tokens) else end,
        language=reading.language,
        words=timed,
    )
