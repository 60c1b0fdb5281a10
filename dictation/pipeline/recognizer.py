"""Turns utterances into text. Synchronous: files, tests and the live session all use it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from dictation.audio.utterance import Utterance
from dictation.audio.voicing import measure_voicing
from dictation.decoding.bias import Bias
from dictation.decoding.lexicon import Lexicon
from dictation.decoding.search import Decoded
from dictation.engines.protocols import Encoding, Engine
from dictation.errors import DictationError
from dictation.hotword import DEFAULT_BOOST, Hotword, check_boost
from dictation.pipeline.language import AUTO, LanguageTracker, resolve_language
from dictation.pipeline.reading import Reader
from dictation.pipeline.stabilizer import Stabilizer
from dictation.text import words
from dictation.transcript import SAMPLE_RATE, Segment

# Tokens are numbered by frequency. These cover "will" and "mark", but not "python".
_EVERYDAY_TOKENS = 12_000


@dataclass(frozen=True, kw_only=True)
class Options:
    language: str | None = None
    """A code, "auto", or None for the system's."""
    translate: bool = False
    beam_width: int = 4
    tokens_per_s: float | None = None

    def __post_init__(self) -> None:
        if self.tokens_per_s is not None and not 1 <= self.tokens_per_s <= 100:
            raise DictationError(
                f"The limit is {self.tokens_per_s:g} tokens a second.", "Use 1 to 100."
            )


@dataclass(frozen=True, eq=False)
class _Vocabulary:
    lexicon: Lexicon
    bias: Bias | None


@dataclass(frozen=True)
class _Result:
    segment: Segment | None
    language_log_probs: Mapping[str, float] = field(default_factory=dict)


class Recognizer:
    """Serves one input at a time. Only `set_hotwords` may be called from another thread."""

    def __init__(self, engine: Engine, options: Options) -> None:
        if options.translate and not engine.capabilities.translates:
            raise DictationError(
                "This model cannot translate.", "Use one that can, such as whisper-base."
            )
        self.engine = engine
        self.language = resolve_language(options.language, engine.capabilities)
        self._options = options
        self._everyday = frozenset(engine.tokens.pieces[:_EVERYDAY_TOKENS])
        self.set_hotwords(())
        self.reset()

    def set_hotwords(self, hotwords: Iterable[Hotword], boost: float = DEFAULT_BOOST) -> None:
        lexicon = Lexicon(hotwords)
        bias = Bias(lexicon, self.engine.tokens, boost) if check_boost(boost) and lexicon else None
        self._vocabulary = _Vocabulary(lexicon, bias)

    def reset(self) -> None:
        """Begin a new input."""
        self._languages = LanguageTracker()
        self._stabilizer = Stabilizer(self.engine.tokens)
        self._partial_language = AUTO
        self._prepared: dict[tuple[int, int, _Vocabulary], _Result] = {}

    def warm_up(self) -> None:
        """Pay for the first run now, not when the first word is waiting."""
        silence = np.zeros(SAMPLE_RATE // 4, np.float32)
        measure_voicing(silence)
        stepper = self.engine.encode(silence).start(self.engine.capabilities.languages[0], False)
        stepper.advance([0], [self.engine.tokens.end])

    def partial(self, utterance: Utterance) -> tuple[Segment | None, int]:
        """A quick reading of an unfinished utterance, and how many of its words are settled."""
        voicing = measure_voicing(utterance.audio)
        if voicing.absent:
            return None, 0
        vocabulary = self._vocabulary
        encoding = self.engine.encode(utterance.audio)
        settled = self._stabilizer.settled.tokens
        if not settled:
            self._partial_language, _ = self._detect(encoding, utterance)
        language = self._partial_language
        reader = self._reader(language, vocabulary, width=1)
        continuation = reader.read(utterance, encoding, voicing, settled)
        if continuation is None:
            return None, 0
        decoded = self._stabilizer.update(continuation)
        segment = self._segment(decoded, utterance, language, vocabulary)
        known = self._segment(self._stabilizer.settled, utterance, language, vocabulary)
        return segment, min(len(known.words), len(segment.words))

    def prepare(self, utterance: Utterance) -> _Result:
        """Do the work of `final` ahead of time, in case the utterance ends as it stands."""
        vocabulary = self._vocabulary
        key = (utterance.start, utterance.end, vocabulary)
        if key not in self._prepared:
            self._prepared = {key: self._recognise(utterance, vocabulary)}
        return self._prepared[key]

    def final(self, utterance: Utterance) -> Segment | None:
        """None if nothing was said."""
        self._stabilizer = Stabilizer(self.engine.tokens)
        result = self.prepare(utterance)
        self._prepared = {}
        if result.language_log_probs:
            self._languages.remember(result.language_log_probs, utterance.duration_s)
        return result.segment

    def _recognise(self, utterance: Utterance, vocabulary: _Vocabulary) -> _Result:
        voicing = measure_voicing(utterance.audio)
        if voicing.absent:
            return _Result(None)
        encoding = self.engine.encode(utterance.audio)
        language, log_probs = self._detect(encoding, utterance)
        reader = self._reader(language, vocabulary, self._options.beam_width)
        decoded = reader.read(utterance, encoding, voicing)
        if decoded is None:
            return _Result(None)
        if voicing.clear:
            decoded = reader.recover_skipped(utterance, decoded)
        return _Result(self._segment(decoded, utterance, language, vocabulary), log_probs)

    def _detect(self, encoding: Encoding, utterance: Utterance) -> tuple[str, Mapping[str, float]]:
        if self.language != AUTO:
            return self.language, {}
        log_probs = encoding.language_log_probs()
        return self._languages.guess(log_probs, utterance.duration_s), log_probs

    def _reader(self, language: str, vocabulary: _Vocabulary, width: int) -> Reader:
        return Reader(
            engine=self.engine,
            language=language,
            translate=self._options.translate,
            tokens_per_s=self._options.tokens_per_s,
            bias=vocabulary.bias,
            width=width,
        )

    def _segment(
        self, decoded: Decoded, utterance: Utterance, language: str, vocabulary: _Vocabulary
    ) -> Segment:
        pieces = [self.engine.tokens.pieces[token] for token in decoded.tokens]
        letters = words.letters_of(pieces, decoded.log_probs)
        if vocabulary.lexicon:
            letters = words.with_hotwords(letters, vocabulary.lexicon, self._is_everyday)
        start = round(utterance.voice_start / SAMPLE_RATE, 3)
        end = round(utterance.voice_end / SAMPLE_RATE, 3)
        return Segment(
            text=words.text_of(letters),
            start=start,
            end=end,
            language=language,
            words=words.words_of(letters, start, end),
        )

    def _is_everyday(self, word: str) -> bool:
        return b" " + word.encode() in self._everyday
