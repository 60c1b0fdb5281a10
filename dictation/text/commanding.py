"""Reads a whole utterance as a command that edits text or presses keys."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dictation.chord import Chord
from dictation.text.commands import Action, Commands, Sounds
from dictation.text.language import Language
from dictation.text.patterns import MOST_NAMED_WORDS, Match, load_patterns, plain_words
from dictation.text.tokens import Piece, Token, tokens_of

_MOST_WORDS = 2 * MOST_NAMED_WORDS + 4
_MOST_WORDS_OF_A_NAME = 4
_MOST_MISHEARD_WORDS = 8
# An everyday word is taken for a command's only if they sound the same: "choose to".
_SAME_SOUND = 0.3
_RARE_WORD_PER_SOUND = 0.2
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
    """Whether it is written if none of them is."""
    unit: str = ""
    direction: str = ""
    count: int = 1
    keys: tuple[Chord, ...] = ()
    language: str = ""


def patterned(tokens: Sequence[Token], commands: Commands, language: Language) -> Command | None:
    """A command of editing.toml, also if a word or two of it were misheard."""
    words = [(word, at) for at, token in enumerate(tokens) for word in plain_words(token.text)]
    if not 0 < len(words) <= _MOST_WORDS:
        return None
    exact = _command(words, tokens, commands, language)
    if (exact and not exact.targets) or len(words) > _MOST_MISHEARD_WORDS or not commands.sounds:
        return exact
    for mended in _as_command_words(words, tokens, commands.sounds, language.code):
        near = _command(mended, tokens, commands, language)
        if near and not (exact and near.targets):
            return replace(near, is_sentence=bool(near.targets))
    return exact


def reads_as_sentence(words: Sequence[Token], language: Language) -> bool:
    """Whether a command that names these words may as well be a sentence: "Delete the file"."""
    small = load_patterns(language.code).small_words.split()
    keys = [key for word in words for key in (word.key, *word.key.replace("'", " ").split()[:1])]
    has_small = any(key in small or language.grammar.is_function_word(key) for key in keys)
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
    action, meanings, places, key = first = matches[0]
    count = int(meanings.get("count") or meanings.get("times") or 1)
    rivals = [each for each in matches if places and each.action is action]
    # In "select Monday to Friday", "to" is part of the command and no sign of a sentence.
    parts = [named(each, name) for each in rivals[-1:] for name in each.places]
    return Command(
        action,
        Phrase(tuple(tokens)),
        targets=tuple(Named(named(each, "words"), named(each, "last")) for each in rivals),
        is_sentence=action is Action.CHOOSE or any(reads_as_sentence(p, language) for p in parts),
        unit=meanings.get("unit", ""),
        direction=next((meanings[name] for name in _DIRECTIONS if name in meanings), ""),
        count=count,
        keys=(key,) * count if key else (),
        language=first.meanings.get("language", ""),
    )


def _as_command_words(
    words: Sequence[tuple[str, int]], tokens: Sequence[Token], sounds: Sounds, language: str
) -> Iterator[list[tuple[str, int]]]:
    """The words, with one or two put as commands have them. The likeliest come first."""
    known, changes = _spoken_vocabulary(sounds, language), []
    is_whole = [len(plain_words(token.text)) == 1 for token in tokens]
    written = [tokens[at].text.lower() if is_whole[at] else word for word, at in words]
    for start in range(len(words)):
        for end in range(start + 1, min(start + 2, len(words)) + 1):
            if any(tokens[at].is_fixed for _, at in words[start:end]):
                continue
            for way in sounds.ways_to_say(" ".join(written[start:end]))[:1]:
                is_rare = any(map(sounds.is_rare, written[start:end]))
                limit = max(_SAME_SOUND, is_rare * _RARE_WORD_PER_SOUND * len(way))
                near = process.extract(way, known, scorer=Levenshtein.distance, score_cutoff=3)
                changes += [
                    (cost, start, end, "".join(plain_words(word)))
                    for other, _, word in near
                    if (cost := sounds.distance(way, other)) <= limit and word != written[start]
                ]
    changes.sort()
    pairs = (sorted(two, key=lambda each: -each[1]) for two in combinations(changes[:8], 2))
    for chosen in [*([one] for one in changes), *(p for p in pairs if p[1][2] <= p[0][1])]:
        mended = list(words)
        for _, start, end, word in chosen:
            mended[start:end] = [(word, words[start][1])]
        yield mended


@cache
def _spoken_vocabulary(sounds: Sounds, language: str) -> dict[str, str]:
    words = sorted(load_patterns(language).vocabulary)
    return {word: way for word in words for way in sounds.ways_to_say(word)[:1]}
