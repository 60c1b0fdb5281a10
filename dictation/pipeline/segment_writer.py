"""Writes a reading's tokens as a segment: with the user's terms, and a time for each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from dictation.audio.utterance import Utterance
from dictation.decoding.search import Decoded
from dictation.decoding.tokens import TokenTable
from dictation.hotwords import applying
from dictation.hotwords.lexicon import Lexicon
from dictation.hotwords.weighing import Verdict
from dictation.pipeline.timing import Timing, boundaries_of
from dictation.text import words
from dictation.text.everyday import is_everyday
from dictation.transcript import SAMPLE_RATE, Segment


@dataclass(frozen=True, kw_only=True)
class SegmentWriter:
    table: TokenTable
    lexicon: Lexicon
    language: str
    written_in: str
    """English, if it was translated."""

    def segment(
        self,
        decoded: Decoded,
        verdicts: Sequence[Verdict],
        utterance: Utterance,
        boundaries: Sequence[float] | None,
    ) -> Segment:
        """`verdicts` may go on past the end of `decoded`."""
        pieces = [self.table.pieces[token] for token in decoded.tokens]
        if decoded.times_s:
            boundaries = boundaries_of(pieces, decoded.times_s, utterance.duration_s)
        verdicts = [each for each in verdicts if each.stretch.end <= len(pieces)]
        letters = applying.with_winners(words.letters_of(pieces, decoded.log_probs), verdicts)
        if self.lexicon:
            is_common = partial(is_everyday, language=self.written_in)
            letters = applying.with_hotwords(letters, self.lexicon, is_common)
        timed = words.words_of(
            letters, Timing(utterance, boundaries).place, estimated=boundaries is None
        )
        return Segment(
            text=words.text_of(letters),
            start=round(utterance.voice_start / SAMPLE_RATE, 3),
            end=round(utterance.voice_end / SAMPLE_RATE, 3),
            language=self.language,
            words=applying.with_alternatives(timed, letters, verdicts) if verdicts else timed,
        )
