"""Reads a whole utterance as a command that edits text or presses keys."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dictation.chord import Chord
from dictation.text.commands import Action, Commands, Sounds, key
from dictation.text.language import Language
from dictation.text.patterns import MOST_NAMED_WORDS, Match, load_patterns, plain_words
from dictation.text.tokens import Piece, Token, as_text, tokens_of

_MOST_WORDS = 2 * MOST_NAMED_WORDS + 4
_MOST_WORDS_OF_A_NAME = 4
_MOST_MISHEARD_WORDS = 8
# An everyday word is taken for a command's only if they sound the same: "choose to".
_SAME_SOUND = 0.3
_RARE_WORD_PER_SOUND = 0.2
# Words that are further off count only if the speech model finds them nearly as likely.
_SCORED_PER_SOUND, _MOST_NATS_BEHIND = 0.5, 6.0
# A model underrates a long word that it hardly knows, such as "hotwords".
_NATS_FOR_A_RARE_WORD, _LONG_WORD = 12.0, 8
# A command that names words is obeyed only if the field has them, which is evidence too.
_NATS_FOR_NAMED_WORDS = 4.0
# So are the second and third word of a long command that were heard right.
_NATS_FOR_A_RIGHT_WORD = 2.0
_FEWEST_SOUNDS = 3
_NEAR_WORDS, _MOST_MENDINGS, _MOST_SCORED = 40, 300, 3
# These erase or send, so they get half as many nats: "Got that" must not cut.
_COSTLY = (Action.CUT, Action.PASTE, Action.SCRATCH, Action.DELETE_THAT, Action.ENTER)
_DIRECTIONS = ("side", "edge", "direction", "arrow", "verb")


@dataclass(frozen=True)
class Phrase:
    """Words and marks, to be fitted to the text around the caret."""

    pieces: tuple[Piece, ...] = ()
    unpolished: tuple[Piece, ...] = ()
    """The same before polishing, if it may be polished again with what is said next."""

    @classmethod
    def of(cls, text: str) -> "Phrase":
        return cls(tuple(tokens_of(text)))


@dataclass(frozen=True)
class Verbatim:
    """Text to write exactly so."""

    text: str
    is_spelt: bool = False
    """If so, it takes the capital of a word that it replaces."""


@dataclass(frozen=True)
class Named:
    """One way to read the words that a command names."""

    words: tuple[Token, ...]
    last: tuple[Token, ...] = ()
    """The end of a range."""
    new: Phrase | Verbatim = Phrase()
    """What a replacement puts there."""


@dataclass(frozen=True)
class Command:
    action: Action
    as_text: Phrase = Phrase()
    """What to write if it turns out to be a sentence: "Wake up!" to an app that is awake."""
    targets: tuple[Named, ...] = ()
    """The first that is in the field is meant."""
    is_sentence: bool = False
    """Whether it is written if it has nothing to work on."""
    unit: str = ""
    direction: str = ""
    count: int = 1
    keys: tuple[Chord, ...] = ()
    language: str = ""


class _Change(NamedTuple):
    cost: float
    start: int
    end: int
    word: str
    is_sure: bool


def patterned(tokens: Sequence[Token], commands: Commands, language: Language) -> Command | None:
    """A command of editing.toml, also if a word or two of it were misheard."""
    said = [
        (at, token) for at, token in enumerate(tokens) if token.key not in language.fillers.always
    ]
    words = [(word, at) for at, token in said for word in plain_words(token.text)]
    if not 0 < len(words) <= _MOST_WORDS:
        return None
    exact = _command(words, tokens, commands, language)
    if (exact and not exact.targets) or len(words) > _MOST_MISHEARD_WORDS or not commands.sounds:
        return exact
    asked = 0
    for mending in _mendings(words, tokens, commands.sounds, commands, language.code):
        mended = list(words)
        for change in reversed(mending):
            mended[change.start : change.end] = [
                (w, words[change.start][1]) for w in plain_words(change.word)
            ]
        near = _listed(mended, tokens, commands) or _command(mended, tokens, commands, language)
        if not near or (exact and near.targets):
            continue
        is_sure = all(change.is_sure for change in mending)
        most = _MOST_NATS_BEHIND / (2 if near.action in _COSTLY else 1)
        most += (
            _NATS_FOR_A_RARE_WORD
            * (not near.targets)
            * any(len(e.word) >= _LONG_WORD and commands.sounds.is_rare(e.word) for e in mending)
        )
        most += _NATS_FOR_NAMED_WORDS * bool(near.targets and not near.is_sentence)
        right_words = len(words) - sum(change.end - change.start for change in mending)
        most += _NATS_FOR_A_RIGHT_WORD * (not near.targets) * min(max(right_words - 1, 0), 2)
        if is_sure or _nats_behind(mending, words, tokens, commands) <= most:
            return replace(near, is_sentence=near.is_sentence or bool(near.targets))
        if (asked := asked + 1) == _MOST_SCORED:
            break
    return exact


def reads_as_sentence(words: Sequence[Token], language: Language) -> bool:
    """Whether a command that names these words may as well be a sentence: "Delete the file"."""
    small = load_patterns(language.code).small_words.split()
    parts = [part for word in words for part in (word.key, word.key.partition("'")[0])]
    has_small = any(part in small or language.grammar.is_function_word(part) for part in parts)
    has_stop = any(word.ends_sentence for word in words[:-1])
    return has_small or has_stop or len(words) > _MOST_WORDS_OF_A_NAME


def _command(
    words: Sequence[tuple[str, int]],
    tokens: Sequence[Token],
    commands: Commands,
    language: Language,
) -> Command | None:
    """Each of `words` comes with the index of its token."""

    def named(match: Match, name: str) -> tuple[Token, ...]:
        own = dict.fromkeys(words[at][1] for at in match.places.get(name, ()))
        return tuple(tokens[at] for at in own)

    def is_spoken(match: Match) -> bool:
        """A hotword is no command."""
        free = {at for place in match.places.values() for at in place}
        return any(not tokens[own].is_fixed for at, (_, own) in enumerate(words) if at not in free)

    found = load_patterns(language.code).matches([word for word, _ in words], commands.letters)
    if not (matches := list(filter(is_spoken, found))):
        return None
    action, meanings, places, chord = first = matches[0]
    count = int(meanings.get("count") or meanings.get("times") or 1)
    rivals = [each for each in matches if places and each.action is action]
    # In "select Monday to Friday", "to" is part of the command and no sign of a sentence.
    parts = [named(each, name) for each in rivals[-1:] for name in each.places]
    return Command(
        action,
        Phrase(tuple(tokens)),
        targets=tuple(Named(named(each, "words"), named(each, "last")) for each in rivals),
        is_sentence=action is Action.CHOOSE
        or "selection" in meanings
        or any(reads_as_sentence(p, language) for p in parts),
        unit=meanings.get("unit", ""),
        direction=next((meanings[name] for name in _DIRECTIONS if name in meanings), ""),
        count=count,
        keys=(chord,) * count if chord else (),
        language=first.meanings.get("language", ""),
    )


def _listed(
    words: Sequence[tuple[str, int]], tokens: Sequence[Token], commands: Commands
) -> Command | None:
    """A phrase of commands.toml that is a whole command."""
    said = "".join(word for word, _ in words)
    name = _plain_names(commands.phrases).get(said, "")
    action = commands.actions.get(name)
    if keys := commands.keys.get(name):
        return Command(Action.PRESS, keys=keys)
    return Command(action, Phrase(tuple(tokens))) if action and action.is_complete else None


def _mendings(
    words: Sequence[tuple[str, int]],
    tokens: Sequence[Token],
    sounds: Sounds,
    commands: Commands,
    language: str,
) -> list[Sequence[_Change]]:
    """Each puts words of the commands in one or two places. The likeliest come first."""
    known, changes = _spoken_vocabulary(sounds, language, commands.phrases), []
    written = _as_written(words, tokens)
    for start in range(len(words)):
        for end in range(start + 1, min(start + 2, len(words)) + 1):
            if any(tokens[at].is_fixed for _, at in words[start:end]):
                continue
            for way in sounds.ways_to_say(" ".join(written[start:end]))[:1]:
                is_rare = any(map(sounds.is_rare, written[start:end]))
                sure = max(_SAME_SOUND, is_rare * _RARE_WORD_PER_SOUND * len(way))
                limit = max(
                    sure, bool(commands.score) * _SCORED_PER_SOUND * max(len(way), _FEWEST_SOUNDS)
                )
                near = process.extract(
                    way, known, scorer=Levenshtein.distance, limit=_NEAR_WORDS, score_cutoff=4
                )
                changes += [
                    _Change(cost, start, end, word, is_sure=cost <= sure)
                    for other, _, word in near
                    if (cost := sounds.distance(way, other)) <= limit
                    and [word] != written[start:end]
                ]
    changes.sort()
    pairs = (sorted(two, key=lambda each: each.start) for two in combinations(changes, 2))
    # Of two changes, one must be sure.
    both = (p for p in pairs if p[0].end <= p[1].start and (p[0].is_sure or p[1].is_sure))
    every: list[Sequence[_Change]] = [*([one] for one in changes), *both]
    return sorted(every, key=lambda each: sum(change.cost for change in each))[:_MOST_MENDINGS]


def _nats_behind(
    mending: Sequence[_Change],
    words: Sequence[tuple[str, int]],
    tokens: Sequence[Token],
    commands: Commands,
) -> float:
    """How much less likely than its own the speech model finds the command's words."""
    first, last = words[mending[0].start][1], words[mending[-1].end - 1][1]
    old = as_text([*tokens[first:last], replace(tokens[last], closing="")])
    new = _as_written(words, tokens)
    for change in reversed(mending):
        new[change.start : change.end] = [change.word, *[""] * (change.end - change.start - 1)]
    said = " ".join(w for w, (_, at) in zip(new, words, strict=True) if w and first <= at <= last)
    if not commands.score or (command := commands.score(old, said)) is None:
        return math.inf
    heard = commands.score(old, old)
    return math.inf if heard is None else heard - command


def _as_written(words: Sequence[tuple[str, int]], tokens: Sequence[Token]) -> list[str]:
    """With their accents, which tell how they sound."""
    return [
        tokens[at].text.lower() if len(plain_words(tokens[at].text)) == 1 else word
        for word, at in words
    ]


@lru_cache(maxsize=8)
def _plain_names(phrases: tuple[str, ...]) -> dict[str, str]:
    return {"".join(plain_words(phrase)): key(phrase) for phrase in phrases}


@lru_cache(maxsize=8)
def _spoken_vocabulary(sounds: Sounds, language: str, phrases: tuple[str, ...]) -> dict[str, str]:
    words = sorted({*load_patterns(language).vocabulary, *" ".join(phrases).lower().split()})
    return {word: way for word in words for way in sounds.ways_to_say(word)[:1]}
