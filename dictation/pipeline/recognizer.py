"""Turns utterances into text. Synchronous: files, tests and the live session all use it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from dictation.audio.utterance import Utterance
from dictation.audio.voicing import measure_voicing
from dictation.decoding.guards import Voicing
from dictation.decoding.search import Decoded, Stepper
from dictation.engines.protocols import (
    Encoder,
    Encoding,
    Engine,
    LanguageBlindEngine,
    TimedEncoding,
)
from dictation.errors import DictationError
from dictation.hotwords.sounds.dictionaries import load_dictionaries
from dictation.hotwords.term import DEFAULT_BOOST, Hotword, check_boost
from dictation.hotwords.vocabulary import ENGLISH, Vocabulary
from dictation.hotwords.weighing import Weigher
from dictation.pipeline.aligned_reading import AlignedReading
from dictation.pipeline.holding import LanguageHold
from dictation.pipeline.language import (
    AUTO,
    LanguageTracker,
    SpokenLanguages,
    among,
    resolve_languages,
)
from dictation.pipeline.reading import Reader
from dictation.pipeline.segment_writer import SegmentWriter
from dictation.pipeline.stabilizer import Stabilizer
from dictation.pipeline.told_language import ToldLanguage
from dictation.text.everyday import is_everyday
from dictation.text.written_language import log_likelihoods
from dictation.transcript import SAMPLE_RATE, Segment

LANGUAGE_IS_SURE_S = 3.0

EARLIEST_LIVE_CUT = 0.75
"""As a share of the longest utterance. Whoever calls `partial` must cut no earlier."""


@dataclass(frozen=True, kw_only=True)
class Options:
    language: str | None = None
    """A code, "auto", codes with commas to detect among, or None for the system's."""
    translate: bool = False
    aligned: bool = False
    """Time the words of finals, to find speech that got none too. It runs the decoder again."""
    beam_width: int = 4
    tokens_per_s: float | None = None

    def __post_init__(self) -> None:
        if self.tokens_per_s is not None and not 1 <= self.tokens_per_s <= 100:
            raise DictationError(
                f"The limit is {self.tokens_per_s:g} tokens a second.", "Use 1 to 100."
            )


@dataclass(frozen=True)
class _Task:
    languages: tuple[str, ...]
    """Those that may be spoken."""
    translate: bool

    def written_in(self, spoken: str) -> str:
        return ENGLISH if self.translate else spoken


@dataclass(frozen=True)
class _Reading:
    end: int
    """Of the sound that was read."""
    decoded: Decoded | None = None
    language_log_probs: Mapping[str, float] = field(default_factory=dict)
    encoding: Encoding | None = None
    thorough: bool = False
    """It has been checked for skipped speech."""
    source: Encoding | None = None
    """What its words were read from, even if that tells no language and no times afterwards."""


@dataclass
class _Progress:
    """What is known of one utterance. Its hotwords stay the same, since they respell its words."""

    start: int
    vocabulary: Vocabulary
    task: _Task
    chooser: ToldLanguage | LanguageHold
    stabilizer: Stabilizer
    weigher: Weigher
    language: str = AUTO
    voicing: Voicing | None = None
    reading: _Reading | None = None

    @property
    def is_clear(self) -> bool:
        return self.voicing is not None and self.voicing.clear


class Recognizer:
    """Serves one input at a time. Another thread may set the language and the hotwords."""

    def __init__(self, engine: Engine, options: Options) -> None:
        self.engine = engine
        self.set_language(options.language, translate=options.translate)
        self.aligned = options.aligned
        self.hurried = False
        """Whether to search with one beam only."""
        self._options = options
        self.set_hotwords(())
        self.reset()

    @property
    def language(self) -> str:
        """The one that is set, or AUTO."""
        languages = self._task.languages
        return languages[0] if len(languages) == 1 else AUTO

    def set_language(self, asked: str | None, *, translate: bool = False) -> None:
        if translate and not self.engine.capabilities.translates:
            raise DictationError(
                "This model cannot translate.", "Use one that can, such as whisper-base."
            )
        self._task = _Task(resolve_languages(asked, self.engine.capabilities), translate)

    def set_hotwords(
        self,
        hotwords: Iterable[Hotword],
        boost: float = DEFAULT_BOOST,
        commands: Sequence[Hotword] = (),
    ) -> None:
        listed = Vocabulary(hotwords, self.engine.tokens, check_boost(boost), commands)
        for language in self._task.languages:
            listed.prepare(self._task.written_in(language))
        self._listed = self._vocabulary = listed

    def set_passing_terms(self, terms: Iterable[str]) -> None:
        """They count beside the hotwords until this or `set_hotwords` is called again."""
        self._vocabulary = self._listed.with_passing(terms)

    def reset(self, *, keep_language: bool = False) -> None:
        """Begin a new input. With `keep_language`, what was detected so far still counts."""
        if not keep_language:
            self._languages = LanguageTracker()
        self._spoken = SpokenLanguages()
        self._progress: _Progress | None = None

    def other_language(self) -> str | None:
        """The one that the finals since `reset` were clearly in, if it is not a chosen one."""
        spoken = self._spoken.clear_majority()
        return None if spoken in self._task.languages else spoken

    def warm_up(self) -> None:
        """Pay for the first run now, not when the first word is waiting."""
        silence = np.zeros(SAMPLE_RATE // 4, np.float32)
        measure_voicing(silence)
        if isinstance(self.engine, LanguageBlindEngine):  # its word lists take a moment to read
            log_likelihoods("", self.engine.capabilities.languages, self._task.languages)
        is_everyday("", self._task.languages[0])
        if ENGLISH in self._task.languages:
            load_dictionaries()
        stepper = self.engine.encode(silence).start(self.engine.capabilities.languages[0], False)
        stepper.logits[0, self.engine.tokens.extending] = 0

    def partial(self, utterance: Utterance, *, resting: bool = False) -> tuple[Segment | None, int]:
        """A reading of an unfinished utterance, and how many of its words are settled.

        If it is `resting` and then ends as it stands, `final` has nothing left to do.
        """
        progress = self._progress_of(utterance)
        decoded = self._read(utterance, progress, thorough=resting).decoded
        if decoded is None:
            return None, 0
        self._weigh(decoded, progress)
        stabilizer = progress.stabilizer
        known = len(stabilizer.settled.tokens)
        stabilizer.update(
            decoded.since(known),
            utterance.duration_s,
            lambda tokens: decoded.ended and self._may_settle(tokens, utterance, progress),
        )
        segment = self._segment(decoded, utterance, progress)
        return segment, len(self._segment(stabilizer.settled, utterance, progress).words)

    def final(self, utterance: Utterance) -> Segment | None:
        """None if nothing was said. It starts with the words that were settled."""
        progress = self._progress_of(utterance)
        reading = self._read(utterance, progress, thorough=True)
        self._progress = None  # only now: another try must start with the same words
        if reading.decoded is None:
            return None
        self._languages.remember(
            among(progress.task.languages, reading.language_log_probs), utterance.duration_s
        )
        self._spoken.add(reading.language_log_probs, utterance.voiced_s)
        decoded, boundaries = reading.decoded, None
        if self.aligned and reading.encoding:
            reader = self._reader(progress, progress.language, self.engine.growing_encoder)
            decoded, boundaries = AlignedReading(reader, utterance, reading.encoding).timed(
                decoded, progress.stabilizer.settled, is_clear=progress.is_clear
            )
        self._weigh(decoded, progress)
        return self._segment(decoded, utterance, progress, boundaries)

    def languages_heard(self, utterance: Utterance) -> Mapping[str, float]:
        """The allowed ones' log probabilities, if the model hears any. `final` reuses the work."""
        progress = self._progress_of(utterance)
        reading = self._read(utterance, progress, thorough=False)
        return (
            among(progress.task.languages, reading.language_log_probs) if reading.encoding else {}
        )

    def drop_utterance(self) -> None:
        """Forget the one in progress, which will get no final."""
        self._progress = None

    def _progress_of(self, utterance: Utterance) -> _Progress:
        progress, choices = self._progress, (self._vocabulary, self._task)
        if (
            progress is None
            or progress.start != utterance.start
            or not (
                (progress.vocabulary, progress.task) == choices
                or progress.stabilizer.settled.tokens
            )
        ):
            table = self.engine.tokens
            progress = self._progress = _Progress(
                utterance.start,
                *choices,
                self._chooser(*choices),
                Stabilizer(table),
                Weigher(choices[0], table),
            )
        return progress

    def _chooser(self, vocabulary: Vocabulary, task: _Task) -> ToldLanguage | LanguageHold:
        if isinstance(self.engine, LanguageBlindEngine):
            return LanguageHold(self.engine, task.languages, self._languages, vocabulary.lexicon)
        return ToldLanguage(self.engine, task.languages, self._languages)

    def _read(self, utterance: Utterance, progress: _Progress, *, thorough: bool) -> _Reading:
        reading = progress.reading
        if reading is None or not utterance.is_heard_by(reading.end):
            reading = progress.reading = self._decode(utterance, progress)
        if thorough and progress.is_clear and reading.decoded and not reading.thorough:
            reader = self._reader(progress, progress.language, self.engine.growing_encoder)
            decoded = reader.recover_skipped(
                utterance, reading.decoded, progress.stabilizer.settled
            )
            reading = progress.reading = replace(reading, decoded=decoded, thorough=True)
        return reading

    def _decode(self, utterance: Utterance, progress: _Progress) -> _Reading:
        if progress.voicing is None or not progress.voicing.clear:
            progress.voicing = measure_voicing(utterance.audio)
        if (voicing := progress.voicing).absent:
            return _Reading(utterance.end)
        settled, draft = progress.stabilizer.settled, progress.stabilizer.unsettled
        sources: dict[Decoded | None, Encoding] = {}

        def read(encoding: Encoding, language: str, new: Callable[[], Encoder]) -> Decoded | None:
            reader = self._reader(progress, language, new)
            decoded = reader.read(utterance, encoding, voicing, settled, draft)
            sources[decoded] = encoding
            return decoded

        rest = progress.chooser.read(utterance, settled, read)
        progress.language = rest.language
        decoded = rest.decoded and settled.followed_by(rest.decoded)
        return _Reading(
            utterance.end, decoded, rest.log_probs, rest.encoding, source=sources[rest.decoded]
        )

    def _weigh(self, decoded: Decoded, progress: _Progress) -> None:
        source, task = progress.reading and progress.reading.source, progress.task

        def start_at(place: int) -> Stepper:
            encoding = source
            assert encoding
            if isinstance(encoding, TimedEncoding):
                encoding = encoding.resuming_at(max(decoded.times_s[:place], default=0.0))
            return encoding.start(progress.language, task.translate, decoded.tokens[:place])

        is_weighed = progress.vocabulary.is_weighed(task.written_in(progress.language))
        settled = progress.stabilizer.settled
        progress.weigher.weigh(decoded if is_weighed else settled, len(settled.tokens), start_at)

    def _may_settle(self, tokens: Sequence[int], utterance: Utterance, progress: _Progress) -> bool:
        return (
            progress.is_clear
            and (len(progress.task.languages) == 1 or utterance.duration_s >= LANGUAGE_IS_SURE_S)
            # Words after the earliest cut may turn out to belong to the next utterance.
            and utterance.duration_s <= EARLIEST_LIVE_CUT * self.engine.capabilities.longest_s
            and not progress.vocabulary.lexicon.may_span_end(self.engine.tokens.text(tokens))
            and not progress.weigher.has_winner_across(len(tokens))
        )

    def _reader(self, progress: _Progress, language: str, new: Callable[[], Encoder]) -> Reader:
        return Reader(
            engine=self.engine,
            language=language,
            translate=progress.task.translate,
            tokens_per_s=self._options.tokens_per_s,
            bias=progress.vocabulary.bias(progress.task.written_in(language)),
            width=1 if self.hurried else self._options.beam_width,
            new_encoder=new,
        )

    def _segment(
        self,
        decoded: Decoded,
        utterance: Utterance,
        progress: _Progress,
        boundaries: Sequence[float] | None = None,
    ) -> Segment:
        writer = SegmentWriter(
            table=self.engine.tokens,
            lexicon=progress.vocabulary.lexicon,
            language=progress.language,
            written_in=progress.task.written_in(progress.language),
        )
        return writer.segment(decoded, progress.weigher.verdicts, utterance, boundaries)
