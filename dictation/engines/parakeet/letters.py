"""Puts back the letters for which Parakeet has no token.

For most it writes its unknown token. Greek's final ς it leaves out, and Greek's question mark it
writes as a comma. Each gets a spare control token here, which the model itself never sees.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dictation.decoding.search import Hypothesis
from dictation.decoding.tokens import TokenTable
from dictation.text.everyday import word_ranks
from dictation.text.sentences import ends_sentence
from dictation.transcript import SAMPLE_RATE, Floats

LACKING = {
    "bg": "ѝЍ",
    "el": "ϋΐΰΊΎΏΪΫ",
    "es": "Ñ",
    "fr": "ÿÙÛËÏŸ",
    "hr": "Đ",
    "it": "ÙÒ",
    "mt": "ÙÒ",
    "nl": "ËÏ",
    "ru": "ёЁ",
    "sk": "ĹŔ",
}
"""By language. For a word that no list has, the first is the likeliest."""

_UNKNOWN = 0
_ADDED = dict.fromkeys("ς;" + "".join(LACKING.values()))
_TOKEN_OF = {letter: token for token, letter in enumerate(_ADDED, start=100)}
_WRITTEN_AS = dict.fromkeys(_TOKEN_OF.values(), _UNKNOWN)
# The model has no opinion on a final ς. More would be taken from the other tokens' chances.
_SIGMA_CHANCE = 0.1

# From scripts/final_sigma.py, for the features of `sigma_features`.
SIGMA_WEIGHTS = (0.96, 0.7, -1.52, -1.42, -2.23)
_VOWELS = tuple("αεηιουωάέήίόύώϊϋΐΰ")
_SIBILANTS = set("σξψζ")
_UNLISTED_RANK = 100_000
_LONGEST_ENDING_S = 0.5
_HOP, _WINDOW = 160, 400
_HISS_BINS, _VOWEL_BINS = slice(90, 195), slice(3, 40)  # 3.6 to 7.8 kHz, and up to 1.6
# A word this common is no name, so its capital shows that the comma before it ended a question.
_NO_NAME_RANK = 300


def with_added_letters(pieces: Sequence[bytes]) -> list[bytes]:
    letter_of = {token: letter.encode() for letter, token in _TOKEN_OF.items()}
    return [piece or letter_of.get(token, b"") for token, piece in enumerate(pieces)]


def as_the_model_wrote(tokens: Sequence[int], table: TokenTable) -> list[int]:
    own = _WRITTEN_AS
    if _TOKEN_OF[";"] in tokens:
        own = own | {_TOKEN_OF[";"]: table.pieces.index(b",")}
    return [own.get(token, token) for token in tokens if token != _TOKEN_OF["ς"]]


def add_chances(chances: Floats, table: TokenTable, language: str) -> None:
    """To score a text with added letters, each is as likely as what the model writes for it."""
    for letter in LACKING.get(language, "") + ";" * (language == "el"):
        token = _TOKEN_OF[letter]
        chances[:, token] = chances[:, as_the_model_wrote([token], table)[0]]
    if language == "el":
        chances[:, _TOKEN_OF["ς"]] = _SIGMA_CHANCE


def restored(rest: Hypothesis, table: TokenTable, language: str, audio: Floats) -> Hypothesis:
    """`rest` has whole words, timed in `audio`."""
    if language not in LACKING:
        return rest
    tokens = list(rest.tokens)
    for start, end in _words(tokens, table):
        for at in (at for at in range(start, end) if tokens[at] == _UNKNOWN):
            before, after = table.text(tokens[start:at]).strip(), table.text(tokens[at + 1 : end])
            is_first = not before and ends_sentence(table.text(tokens[:start]) or ".")
            tokens[at] = _TOKEN_OF.get(_letter(before, after, language, is_first), _UNKNOWN)
    rest = replace(rest, tokens=tuple(tokens))
    if language != "el":
        return rest
    for place, features in reversed(sigma_features(rest, table, audio).items()):
        if np.dot(SIGMA_WEIGHTS, features) > 0:
            vowel = rest.until(place).since(place - 1)
            sigma = replace(vowel, tokens=(_TOKEN_OF["ς"],), log_probs=(0.0,))
            rest = rest.until(place).followed_by(sigma).followed_by(rest.since(place))
    return _with_question_marks(rest, table)


def sigma_features(found: Hypothesis, table: TokenTable, audio: Floats) -> dict[int, list[float]]:
    """For each place after a word's last vowel: the evidence that a ς was said there."""
    hiss, tokens, features = _Hiss.of(audio), found.tokens, {}
    for start, end in _words(tokens, table):
        word = table.letters(tokens[start:end])
        if word.endswith(_VOWELS) and "'" not in table.text(tokens[start:end]):
            last = max(at for at in range(start, end) if table.letters([tokens[at]]))
            start_s = found.times_s[last]
            end_s = min([*found.times_s[end : end + 1], start_s + _LONGEST_ENDING_S])
            features[last + 1] = [
                _sigma_log_odds(word),
                hiss.frames_between(start_s, end_s),
                float(table.letters(tokens[end : end + 2])[:1] in _SIBILANTS),
                float(not _SIBILANTS.isdisjoint(table.letters([tokens[last]]))),
                1.0,
            ]
    return features


def _words(tokens: Sequence[int], table: TokenTable) -> list[tuple[int, int]]:
    return list(pairwise([*table.word_starts(tokens), len(tokens)]))


def _letter(before: str, after: str, language: str, is_first: bool) -> str:
    """Empty if the unknown token stood for a mark, such as a quote."""
    ranks, lacking = word_ranks(language), LACKING[language]
    head, tail = ("".join(filter(str.isalpha, side)) for side in (before, after))
    if after[:1].isupper() and not before.isupper():
        return ""
    # A capital that is lacking can only be the first letter.
    possible = [each for each in lacking if each.islower() or not head]
    words = {letter: (head + letter + tail).casefold() for letter in (*possible, "")}
    known = sorted((each for each in words if words[each] in ranks), key=lambda c: ranks[words[c]])
    is_only = len(lacking) <= 2 and bool(tail)
    letter = next(iter(known), possible[0] if possible and is_only else "")
    return letter.upper() if is_first and letter.upper() in lacking else letter


def _sigma_log_odds(word: str) -> float:
    """By Zipf's law if the list has either form, and else by the words that end alike."""
    ranks, endings = word_ranks("el"), _greek_endings()
    counts = [endings[word[-3:], has_sigma] + 1 for has_sigma in (True, False)]
    with_it, without = (
        1 / (1 + ranks.get(form, math.inf)) + count / sum(counts) / _UNLISTED_RANK
        for form, count in zip((word + "σ", word), counts, strict=True)  # the list is case-folded
    )
    return math.log(with_it / without)


@cache
def _greek_endings() -> Counter[tuple[str, bool]]:
    return Counter((word.removesuffix("σ")[-3:], word[-1] == "σ") for word in word_ranks("el"))


@dataclass(frozen=True)
class _Hiss:
    """Whether each 10 ms of an utterance sounds like an s."""

    frames: np.ndarray

    @classmethod
    def of(cls, audio: Floats) -> "_Hiss":
        windows = sliding_window_view(np.pad(audio, (0, _WINDOW)), _WINDOW)[::_HOP]
        power = np.abs(np.fft.rfft(windows * np.hanning(_WINDOW))) ** 2
        hiss, vowel = power[:, _HISS_BINS].sum(axis=1), power[:, _VOWEL_BINS].sum(axis=1)
        return cls((30 * hiss > np.percentile(hiss, 95)) & (2 * hiss > vowel))

    def frames_between(self, start_s: float, end_s: float) -> float:
        """A long s says no more than one of 80 ms."""
        first, last = (int(each * SAMPLE_RATE / _HOP) for each in (start_s, end_s))
        return float(min(self.frames[first : last + 1].sum(), 8))


def _with_question_marks(found: Hypothesis, table: TokenTable) -> Hypothesis:
    tokens, ranks = list(found.tokens), word_ranks("el")
    for (_, end), (_, after) in pairwise([*_words(tokens, table), (0, len(tokens))]):
        word = table.text(tokens[end:after]).strip(" .,!")
        opens = word.istitle() and ranks.get(word.casefold(), _UNLISTED_RANK) < _NO_NAME_RANK
        if table.pieces[tokens[end - 1]] == b"," and (opens or (found.ended and not word)):
            tokens[end - 1] = _TOKEN_OF[";"]
    return replace(found, tokens=tuple(tokens))
