"""How Whisper and Moonshine read an utterance: their decoders attend to all of its sound."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple, Protocol

import numpy as np
from rapidfuzz.distance.Levenshtein import distance

from dictation.audio.utterance import Utterance
from dictation.decoding import guards
from dictation.decoding.search import NOTHING, Bias, Hypothesis, Stepper, search
from dictation.decoding.tokens import TokenTable
from dictation.engines.gaps import gaps_after
from dictation.engines.protocols import Capabilities, LogProbs, Reading, ReadOptions, among
from dictation.engines.searching import search_without_loops, unless_invented, voicing_of
from dictation.transcript import Floats

# Two halves differ a little from the whole even when it skipped nothing.
_FULLER_SHARE = 1.12
# Times from attention are rough, so a shorter stretch without words means little.
_SKIPPED_S = 0.8
_SHORTEST_PART_S = 1.0
# The words on each side are timed into a gap, so the pause at its true edge can be this far off.
_AROUND_GAP_S = 1.8
# Speech takes 3 to 4 tokens a second. Two readings of the same words differ by less than this.
_FOUND_TOKENS_PER_S = 2.0
# Song and laughter never get words, however often they are cut.
_MOST_CUTS = 2
_SEAM_TOKENS = 16


class AttendedSound(ABC):
    """One utterance as the encoder heard it."""

    def language_log_probs(self) -> LogProbs:
        """Empty if the model knows only one language."""
        return {}

    def no_speech(self) -> float:
        """The model's probability that nobody speaks; 0 if it has no opinion."""
        return 0.0

    @abstractmethod
    def start(
        self, language: str, translate: bool, prefix: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> Stepper:
        """A decoder that has read `prefix`. It is quicker if `draft` is close to what follows."""

    @abstractmethod
    def align(self, language: str, translate: bool, tokens: Sequence[int]) -> list[float]:
        """The seconds at which each token starts, then the end."""


class Encoder(Protocol):
    def encode(self, audio: Floats) -> AttendedSound: ...


class _Cache(NamedTuple):
    encoder: Encoder
    sound: AttendedSound
    is_checked: bool = False
    """For skipped speech."""


class EncoderDecoder(ABC):
    capabilities: Capabilities
    tokens: TokenTable

    @property
    @abstractmethod
    def accelerator(self) -> str: ...

    @abstractmethod
    def growing_encoder(self) -> Encoder:
        """An encoder for one utterance as it grows. It may reuse its work on the start."""

    def encode(self, audio: Floats) -> AttendedSound:
        return self.growing_encoder().encode(audio)

    def encode_ahead(self, utterance: Utterance) -> Reading | None:
        return None  # the decoder keeps every core busy by itself

    def read(
        self, utterance: Utterance, options: ReadOptions, earlier: Reading | None = None
    ) -> Reading:
        is_current = earlier and utterance.is_heard_by(earlier.end)
        reading = earlier if earlier and is_current else self._decode(utterance, options, earlier)
        found, cache = reading.hypothesis, reading.cache
        lacks_times = options.wants_times and not reading.boundaries_s
        if not (found and (lacks_times or (options.is_complete and not cache.is_checked))):
            return reading
        decoder = _Decoder(self, utterance, cache.sound, options, reading.language)
        found, boundaries_s = decoder.repaired(found, is_clear=reading.voicing.clear)
        return replace(
            reading,
            hypothesis=found,
            boundaries_s=boundaries_s,
            decoder_at=decoder.starter(found),
            cache=cache._replace(is_checked=True),
        )

    def _decode(
        self, utterance: Utterance, options: ReadOptions, earlier: Reading | None
    ) -> Reading:
        if (voicing := voicing_of(utterance, earlier)).absent:
            return Reading(end=utterance.end, voicing=voicing)
        encoder = earlier.cache.encoder if earlier and earlier.cache else self.growing_encoder()
        sound = encoder.encode(utterance.audio)
        if options.prefix_language and earlier:
            language, log_probs = options.prefix_language, earlier.language_log_probs
        else:
            log_probs = sound.language_log_probs() or {self.capabilities.languages[0]: 0.0}
            allowed = among(options.languages, log_probs)
            language = options.choose_language(allowed, utterance.duration_s)
        decoder = _Decoder(self, utterance, sound, options, language)
        rest = unless_invented(decoder.decode, self, options, voicing, sound.no_speech)
        found = rest and options.prefix.followed_by(rest)
        return Reading(
            end=utterance.end,
            voicing=voicing,
            hypothesis=found,
            language=language,
            language_log_probs=log_probs,
            decoder_at=decoder.starter(found) if found else None,
            cache=_Cache(encoder, sound),
        )


@dataclass(frozen=True)
class _Decoder:
    engine: EncoderDecoder
    utterance: Utterance
    sound: AttendedSound
    options: ReadOptions
    language: str

    def decode(self, bias: Bias | None, draft: Sequence[int] = ()) -> Hypothesis:
        """What follows the prefix."""
        options, prefix = self.options, self.options.prefix.tokens

        def start() -> Stepper:
            stepper = self.sound.start(self.language, options.translate, prefix, draft)
            if prefix:  # it ends with a whole word, which must stay as it is
                stepper.logits[0, self.engine.tokens.extending] = -np.inf
            return stepper

        return search_without_loops(
            start, self.engine, self.utterance, options, self.language, bias=bias
        )

    def starter(self, found: Hypothesis) -> Callable[[int], Stepper]:
        sound, task = self.sound, (self.language, self.options.translate)
        return lambda place: sound.start(*task, found.tokens[:place])

    def repaired(
        self, found: Hypothesis, *, is_clear: bool = True, cuts_left: int = _MOST_CUTS
    ) -> tuple[Hypothesis, list[float] | None]:
        """With any speech that the model skipped, and with its times if they are wanted.

        Too little text for so much voice is a sign of that, and so is a gap in the times. The
        utterance is then cut there, and both parts are read again.
        """
        text = self.engine.tokens.text(found.tokens)
        if is_clear and guards.may_have_skipped(text, self.utterance.voiced_s):
            parts = self._read_parts(self.utterance.halves(), cuts_left=0)
            found = self._fuller(found, parts, _FULLER_SHARE * len(found.tokens))
        if not self.options.wants_times:
            return found, None
        boundaries_s = self._align(found)
        timed, whole_s = replace(found, times_s=tuple(boundaries_s[:-1])), self.utterance.duration_s
        known, table = len(self.options.prefix.tokens), self.engine.tokens
        gaps = gaps_after(known, timed, table, self.utterance, _SKIPPED_S)
        if not (gaps and is_clear and cuts_left) or whole_s < 3 * _SHORTEST_PART_S:
            return found, boundaries_s
        start_s, end_s = max(gaps, key=lambda gap: gap[1] - gap[0])
        earliest_s = max(start_s - _AROUND_GAP_S, _SHORTEST_PART_S)
        latest_s = min(end_s + _AROUND_GAP_S, whole_s - _SHORTEST_PART_S)
        halves = self.utterance.halves(earliest_s / whole_s, latest_s / whole_s)
        parts = self._read_parts(halves, cuts_left - 1)
        least = len(found.tokens) + _FOUND_TOKENS_PER_S * (end_s - start_s)
        fuller = self._fuller(found, parts, least) if all(map(self._is_credible, parts)) else found
        return fuller, boundaries_s if fuller is found else self._align(fuller)

    def _align(self, found: Hypothesis) -> list[float]:
        return self.sound.align(self.language, self.options.translate, found.tokens)

    def _read_parts(self, parts: Sequence[Utterance], cuts_left: int) -> list[Hypothesis]:
        options = replace(self.options, prefix=NOTHING, wants_times=cuts_left > 0)
        decoders = (
            replace(self, utterance=part, sound=self.engine.encode(part.audio), options=options)
            for part in parts
        )
        bias = options.bias
        return [each.repaired(each.decode(bias), cuts_left=cuts_left)[0] for each in decoders]

    def _fuller(self, found: Hypothesis, parts: list[Hypothesis], least: float) -> Hypothesis:
        """The parts joined, after the prefix, if they have at least so many tokens."""
        count, prefix = sum(len(part.tokens) for part in parts), self.options.prefix
        fits = least <= count <= self.engine.capabilities.most_tokens - _SEAM_TOKENS
        if not (fits and all(part.ended for part in parts)):
            return found
        joined = self._joined(*parts)
        if prefix.tokens:
            after = _end_of_likest_start(prefix.tokens, joined.tokens)
            joined = prefix.followed_by(
                joined.since(self.engine.tokens.next_word(joined.tokens, after))
            )
        return joined if len(joined.tokens) > len(found.tokens) else found

    def _joined(self, first: Hypothesis, second: Hypothesis) -> Hypothesis:
        """Each part was read as a whole text, so the words where they meet are decoded again."""
        table = self.engine.tokens
        head = first.until(max(table.word_starts(first.tokens)[:-1], default=0))
        stepper = self.sound.start(self.language, self.options.translate, head.tokens)
        seam = search(stepper, table, budget=_SEAM_TOKENS, width=1)
        # They go on alike from the second word of the second part, or soon after.
        for start in table.word_starts(second.tokens)[1:4]:
            wanted = second.tokens[start : start + 2]
            for end in table.word_starts(seam.tokens)[2:]:
                if seam.tokens[end : end + 2] == wanted:
                    return head.followed_by(seam.until(end)).followed_by(second.since(start))
        return first.followed_by(second)

    def _is_credible(self, part: Hypothesis) -> bool:
        """Given only laughter or music, a model makes words up, but is less sure of those."""
        text = self.engine.tokens.text(part.tokens)
        return not guards.is_filler(text) and fmean(part.log_probs) >= guards.SURE


def _end_of_likest_start(start: Sequence[int], text: Sequence[int]) -> int:
    """The length of the start of `text` that is the fewest edits away from `start`."""
    return min(reversed(range(len(text) + 1)), key=lambda end: distance(start, text[:end]))
