"""Turns utterances into text: read, decide hotwords, settle, write.

It is synchronous. Files, tests and the live session all use it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from dictation.audio.utterance import Utterance
from dictation.decoding.forcing import log_prob_in_place_of
from dictation.decoding.search import NOTHING, Hypothesis
from dictation.engines.protocols import Engine, Reading, ReadOptions, among
from dictation.hotwords.decision import TermDecider
from dictation.pipeline.cuts import Overlap, cut_text, overlap_at
from dictation.pipeline.encoding_ahead import Encoded
from dictation.pipeline.joins import Joins, join_at_cut
from dictation.pipeline.language import AUTO, LanguageTracker, sure_language
from dictation.pipeline.options import Options
from dictation.pipeline.segments import segment_of
from dictation.pipeline.stabilizer import Stabilizer
from dictation.text.edit import Join
from dictation.text.written_language import log_likelihoods
from dictation.transcript import SAMPLE_RATE, Segment

# So much speech shows its language.
_LANGUAGE_IS_SURE_S = 3.0


class Token(NamedTuple):
    id: int
    piece: bytes
    log_prob: float


@dataclass(frozen=True)
class Final:
    segment: Segment
    join: Join | None = None
    """How it goes on from the one before, if that is known."""
    score: Callable[[str, str], float | None] = field(
        default=lambda old, new: None, compare=False, repr=False
    )
    """The model's log-probability of the words `new`, had they stood where it wrote `old`.

    None if it did not write `old`. Any thread may ask.
    """
    tokens: tuple[Token, ...] = ()
    """As the model wrote them, before any hotword."""
    no_speech: float = 0.0
    """The voice detector's probability that nobody spoke."""


@dataclass
class _Progress:
    """What is known of the utterance that is being spoken."""

    start: int
    overlap: Overlap | None
    stabilizer: Stabilizer
    decider: TermDecider
    reading: Reading | None = None

    @classmethod
    def begin(cls, start: int, overlap: Overlap | None, options: Options) -> "_Progress":
        table = options.model.tokens
        stabilizer = Stabilizer(table, overlap.words if overlap else NOTHING)
        return cls(start, overlap, stabilizer, TermDecider(options.vocabulary, table))

    @property
    def context_tokens(self) -> int:
        """How many tokens at the start of each reading were written with the utterance before."""
        return self.overlap.written if self.overlap else 0

    @property
    def settled_tokens(self) -> int:
        """The first word after a cut is given, but a hotword may still take its place."""
        count = len(self.stabilizer.settled.tokens)
        is_given = self.overlap and count == len(self.overlap.words.tokens)
        return self.context_tokens if is_given else count

    def sound_of(self, utterance: Utterance) -> Utterance:
        return self.overlap.before(utterance) if self.overlap else utterance


class Recognizer:
    """For one input. Every call for an utterance must have the same model, language and terms."""

    def __init__(self, languages: LanguageTracker | None = None) -> None:
        self.languages = languages or LanguageTracker()
        self._progress: _Progress | None = None
        self._overlap: tuple[Overlap, Options] | None = None
        self._joins = Joins()
        self.encoded: Encoded | None = None
        """It saves the encoder's work, if the next reading is of that same sound."""

    def partial(
        self, utterance: Utterance, options: Options, *, resting: bool = False
    ) -> tuple[Segment | None, int]:
        """A reading of an unfinished utterance, and how many of its words are settled.

        If it is `resting` and then ends as it stands, `final` has nothing left to do.
        """
        work = partial(self._partial, utterance, options, resting)
        return options.model.run(work, options.priority, is_urgent=resting)

    def read_ahead(self, utterance: Utterance, options: Options) -> None:
        """Read across the pause before an unfinished utterance now, so its final need not."""
        if options.reads_across_pauses and not self._overlap:
            self._joins.read_ahead(utterance, partial(_text_of, options, is_urgent=False))

    def final(self, utterance: Utterance, options: Options) -> Final | None:
        """None if nothing was said. It starts with the words that were settled."""
        final = options.model.run(partial(self._final, utterance, options), options.priority)
        if final and options.reads_across_pauses:
            read = None if final.join else partial(_text_of, options, is_urgent=True)
            join = self._joins.read(utterance, final.segment, read)
            return replace(final, join=final.join or join)
        return final

    def by_language(self, utterance: Utterance, options: Options) -> tuple[Utterance, ...]:
        """Its halves, if each is surely in a language of its own, and else the whole.

        Whisper writes only one language in an utterance. `final` reuses the reading.
        """
        if options.language != AUTO or utterance.duration_s < 2 * _LANGUAGE_IS_SURE_S:
            return (utterance,)

        def language_of(part: Utterance) -> str | None:
            progress = self._progress_of(part, options)
            read = partial(self._read, part, options, progress, is_complete=False)
            heard = options.model.run(read, options.priority).language_log_probs
            return sure_language(among(options.languages, heard)) if heard else None

        if not options.model.capabilities.hears_language or language_of(utterance):
            return (utterance,)
        whole, self._progress = self._progress, None
        first, second = map(language_of, halves := utterance.halves())
        is_changed = first and second and first != second
        self._progress = None if is_changed else whole
        return halves if is_changed else (utterance,)

    def _partial(
        self, utterance: Utterance, options: Options, resting: bool, engine: Engine
    ) -> tuple[Segment | None, int]:
        reading = self._read(
            utterance, options, self._progress_of(utterance, options), engine, is_complete=resting
        )
        progress = self._progress_of(utterance, options)
        if (found := reading.hypothesis) is None:
            return None, 0
        self._decide_hotwords(reading, progress, options)
        is_language_sure = options.language != AUTO or utterance.duration_s >= _LANGUAGE_IS_SURE_S
        may_settle = found.ended and reading.voicing.clear and is_language_sure
        stabilizer = progress.stabilizer
        stabilizer.update(
            found,
            utterance.duration_s,
            lambda count: may_settle and _may_end_at(found, count, progress, options),
        )
        whole, settled = (
            _segment(reading, count, utterance, progress, options)
            for count in (len(found.tokens), progress.settled_tokens)
        )
        return whole if whole.text else None, len(settled.words)

    def _final(self, utterance: Utterance, options: Options, engine: Engine) -> Final | None:
        # A translation's words cannot be matched with the sound, so it is not read across a cut.
        following = None if options.translate else utterance.following
        heard = utterance.followed_by(following) if following else utterance
        progress = self._progress_of(heard, options)
        wants_times = options.wants_times or following is not None
        reading = self._read(heard, options, progress, engine, wants_times=wants_times)
        progress = self._progress_of(heard, options)
        if found := reading.hypothesis:
            self._decide_hotwords(reading, progress, options)
        # Only now: another try must start with the same words.
        self._progress = self._overlap = None
        if not found:
            return None
        self.languages.remember(options.languages, reading.language_log_probs, utterance)
        count = len(found.tokens)
        if following and reading.boundaries_s:
            place = (found, reading.boundaries_s, engine.tokens, progress.sound_of(heard))
            may_end = partial(_may_end_at, found, progress=progress, options=options)
            count = cut_text(*place, utterance.end, progress.settled_tokens, may_end)
            self._overlap = overlap_at(count, *place, utterance, reading.language), options
        segment = _segment(reading, count, heard, progress, options)
        if not any(map(str.isalnum, segment.text)):
            return None
        context = engine.tokens.text(found.tokens[: progress.context_tokens])
        join = join_at_cut(context, segment.text) if context else None
        ids, pieces = found.tokens, engine.tokens.pieces
        own = range(progress.context_tokens, count)
        tokens = tuple(Token(ids[at], pieces[ids[at]], found.log_probs[at]) for at in own)
        score = partial(_score, reading, options)
        return Final(segment, join, score, tokens, 1 - reading.voicing.peak)

    def _progress_of(self, utterance: Utterance, options: Options) -> _Progress:
        if self._progress is None or self._progress.start != utterance.start:
            overlap, earlier = self._overlap or (None, options)
            if overlap and overlap.end != utterance.start:
                overlap = self._overlap = None
            elif overlap and (earlier.model is not options.model or options.translate):
                overlap = overlap.without_words()
            self._progress = _Progress.begin(utterance.start, overlap, options)
        return self._progress

    def _read(
        self,
        utterance: Utterance,
        options: Options,
        progress: _Progress,
        engine: Engine,
        *,
        is_complete: bool = True,
        wants_times: bool = False,
    ) -> Reading:
        stabilizer, earlier, overlap = progress.stabilizer, progress.reading, progress.overlap
        has_settled = progress.settled_tokens > progress.context_tokens
        how = ReadOptions(
            languages=options.languages,
            choose_language=self.languages.guess,
            translate=options.translate,
            prefix=stabilizer.settled,
            prefix_language=earlier.language if earlier and has_settled else None,
            draft=stabilizer.unsettled,
            bias=options.vocabulary.bias,
            without_terms=options.vocabulary.lexicon.without_terms,
            beam_width=options.beam_width,
            tokens_per_s=options.tokens_per_s,
            is_complete=is_complete,
            wants_times=wants_times,
        )
        sound = progress.sound_of(utterance)
        earlier = earlier or (self.encoded and self.encoded.reading_of(sound))
        reading = progress.reading = engine.read(sound, how, earlier)
        is_other = overlap and overlap.language not in ("", reading.language)
        if overlap and is_other and not has_settled:  # the language changed at the cut
            progress = _Progress.begin(utterance.start, overlap.without_words(), options)
            self._progress = progress
            return self._read(
                utterance,
                options,
                progress,
                engine,
                is_complete=is_complete,
                wants_times=wants_times,
            )
        return reading

    def _decide_hotwords(self, reading: Reading, progress: _Progress, options: Options) -> None:
        found, language = reading.hypothesis, options.written_in(reading.language)
        if found and reading.decoder_at and options.vocabulary.boost and options.vocabulary.lexicon:
            progress.decider.decide(found, progress.settled_tokens, language, reading.decoder_at)


def warm_up(engine: Engine, languages: tuple[str, ...]) -> None:
    """Pay for the first run now, not when the first word is waiting."""
    known = engine.capabilities.languages
    silence = np.zeros(SAMPLE_RATE // 4, np.float32)
    engine.read(Utterance(0, silence, silence[:1], len(silence)), ReadOptions(languages=known))
    if len(known) > 1 and not engine.capabilities.hears_language:
        log_likelihoods("", known, languages)
    engine.encode(silence).start(known[0], False).logits[0, engine.tokens.extending] = 0


def _may_end_at(found: Hypothesis, count: int, progress: _Progress, options: Options) -> bool:
    """Whether later readings can go on after the first `count` tokens.

    No hotword may reach across there. Nor may it follow a number, whose sound can last long after
    its tokens and would be written again.
    """
    text = options.model.tokens.text(found.tokens[:count])
    return not (
        any(map(str.isdigit, text.rpartition(" ")[2][-12:]))
        or options.vocabulary.lexicon.may_span_end(text)
        or progress.decider.has_winner_across(count)
    )


def _segment(
    reading: Reading, count: int, utterance: Utterance, progress: _Progress, options: Options
) -> Segment:
    own = range(progress.context_tokens, count)
    sound = progress.sound_of(utterance)
    earliest_s = round(progress.overlap.text_end / SAMPLE_RATE, 3) if progress.overlap else 0.0
    return segment_of(reading, own, progress.decider.candidates, sound, options, earliest_s)


def _text_of(options: Options, utterance: Utterance, language: str, *, is_urgent: bool) -> str:
    """A quick reading that leaves the utterance in progress as it is."""
    quick = replace(options, languages=(language,), beam_width=1, wants_times=False)
    work = partial(Recognizer()._final, utterance, quick)
    final = options.model.run(work, options.priority, is_urgent=is_urgent)
    return final.segment.text if final else ""


def _score(reading: Reading, options: Options, old: str, new: str) -> float | None:
    found, decoder_at = reading.hypothesis, reading.decoder_at
    if not (found and decoder_at):
        return None
    return options.model.run(
        lambda engine: log_prob_in_place_of(old, new, found, decoder_at, engine.tokens),
        options.priority,
    )
