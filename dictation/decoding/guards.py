"""Guards against loops, skipped speech, and words that nobody said."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from dictation.decoding.search import Hypothesis

CLEAR_PEAK = 0.95
SURE = -0.7
"""The log-probability of a token that is likelier than all others together."""
# What models trained on subtitles write for noise. They pass when a voice is clearly heard.
_STOCK_PHRASE = re.compile(r"\W*(you|so|thank you|thanks)?( for watching)?\W*", re.IGNORECASE)
# What Parakeet writes for noise.
_MURMUR = re.compile(r"\W*(yeah|okay|oh|uh|um|m+|mm-hmm|hmm)\W*", re.IGNORECASE)
_RAMBLING_TOKENS = 12
_LOOP_REPEATS = 2
_LOOP_TOKENS = 6
# Quick speech has 5 words a second. A few words can be timed twice as close as any are said.
_MOST_WORDS_PER_S = 8
_BURST_WORDS = 8


@dataclass(frozen=True)
class Voicing:
    """How like a voice an utterance sounds, whatever the model makes of it."""

    sustained: bool
    """There is more voice than a cough or a sneeze can account for."""
    peak: float
    """The detector's highest probability over the length of a syllable."""
    periodicity: float
    """Near 1 for vowels; lower for coughs, clatter and whispers."""
    has_rumble: bool = False
    """The detector heard it filtered, which can make a bass line seem a voice."""

    @property
    def clear(self) -> bool:
        return self.sustained and self.peak >= CLEAR_PEAK

    @property
    def is_word_like(self) -> bool:
        """It may be brief, but it is a voice with a pitch."""
        return self.peak >= 0.8 and self.periodicity >= 0.65

    @property
    def absent(self) -> bool:
        return self.peak < 0.55


def is_invented(
    text: str, decoded: Hypothesis, no_speech: float, voicing: Voicing, least_opening: float = SURE
) -> bool:
    """The weaker the voice, the surer the model has to be. A clear sentence always passes."""
    if not any(map(str.isalnum, text)):
        return True
    if voicing.clear:
        return False
    if voicing.has_rumble and is_filler(text):
        return True
    mean_log_prob = fmean(decoded.log_probs)
    # A transducer has no opinion on silence, and rambles through music with little confidence.
    if len(decoded.times_s) >= _RAMBLING_TOKENS and mean_log_prob < SURE:
        return True
    # Whisper's own rule, and the capitals in which subtitles describe a sound.
    if no_speech > 0.6 and (mean_log_prob < -1 or (text.isupper() and " " in text.strip())):
        return True
    stock = bool(_STOCK_PHRASE.fullmatch(text))
    if voicing.sustained:
        return stock
    if voicing.is_word_like:
        # A few notes of music can pass for a voice. Any one of these signs is common in speech.
        is_unsure = bool(decoded.times_s) and decoded.log_probs[0] < -1
        return stock + is_unsure + (voicing.peak < CLEAR_PEAK) >= 2
    # Moonshine is fluent once it has started, so its doubt shows in the first token alone.
    least_opening = SURE if _MURMUR.fullmatch(text) else least_opening
    return stock or mean_log_prob < -1 or decoded.log_probs[0] < least_opening


def is_filler(text: str) -> bool:
    """Whether it is empty, or only what models write when they have not made out a word."""
    sentences = re.split(r"[.,?!]", text)
    return all(_MURMUR.fullmatch(each) or _STOCK_PHRASE.fullmatch(each) for each in sentences)


def may_have_skipped(text: str, voiced_s: float) -> bool:
    """Whisper can pass over whole sentences. Ordinary speech has some 16 bytes a second."""
    # The longer the speech, the more it skips, and the less its pace strays from the ordinary.
    return voiced_s >= 5 and len(text.encode()) < (10 if voiced_s < 10 else 13) * voiced_s


def is_overfull(word_times_s: Sequence[float], duration_s: float) -> bool:
    """Whether there are more words than anyone can say, in all or in some part of the sound."""
    spans_s = (b - a for a, b in zip(word_times_s, word_times_s[_BURST_WORDS:], strict=False))
    least_s = min(spans_s, default=math.inf)
    is_crowded = least_s < _BURST_WORDS / (2 * _MOST_WORDS_PER_S)
    return is_crowded or len(word_times_s) > _MOST_WORDS_PER_S * duration_s + 2


def has_looped(decoded: Hypothesis) -> bool:
    """A real "no, no, no" ends by itself; a loop repeats until the budget is spent."""
    tokens = decoded.tokens
    for period in range(1, len(tokens) // _LOOP_REPEATS + 1):
        span = max(period * _LOOP_REPEATS, _LOOP_TOKENS)
        if tokens[-span:-period] == tokens[-span + period :]:
            return not decoded.ended
    return False


def repeating_tokens(tokens: Sequence[int]) -> list[int]:
    """The tokens that would start or carry on saying the end of `tokens` a second time."""
    banned = []
    for period in range(1, len(tokens) + 1):
        # A short phrase is stopped at its first token. A long one must be seen to repeat,
        # or no word could ever be used twice.
        seen = min(period // 2, 3)
        start = len(tokens) - period
        if start >= seen and tokens[start - seen : start] == tokens[len(tokens) - seen :]:
            banned.append(tokens[start])
    return banned
