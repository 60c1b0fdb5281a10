"""What polishing knows of a language. It all comes from that language's folder of data files."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

if TYPE_CHECKING:
    from dictation.text.tokens import Token

FOLDER = Path(__file__).parent.parent / "assets" / "languages"


class Words(frozenset[str]):
    """In a file, they stand in one text with spaces between."""

    @classmethod
    def of(cls, text: str) -> "Words":
        return cls(text.split())


class Phrases:
    """Phrases of one or more words, each with what it stands for."""

    def __init__(self, meanings: Mapping[str, str]) -> None:
        self._by_first_word: dict[str, list[tuple[list[str], str]]] = {}
        for phrase in sorted(meanings, key=len, reverse=True):
            words = phrase.lower().split()
            self._by_first_word.setdefault(words[0], []).append((words, meanings[phrase]))

    def at(self, tokens: Sequence["Token"], start: int) -> Iterator[tuple[int, str]]:
        """The end and the meaning of each phrase that begins here, the longest first."""
        if start < len(tokens):
            for words, meaning in self._by_first_word.get(tokens[start].key, ()):
                if [token.key for token in tokens[start : start + len(words)]] == words:
                    yield start + len(words), meaning


class Grammar(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    articles: Words = Words()
    prepositions: Words = Words()
    pronouns: Words = Words()
    auxiliaries: Words = Words()
    conjunctions: Words = Words()
    subordinators: Words = Words()
    question_words: Words = Words()
    negations: Words = Words()
    before_negations: Words = Words()
    relatives: Words = Words()
    greetings: Words = Words()
    sign_offs: Words = Words()
    yes: Words = Words()
    no: Words = Words()
    saying: Words = Words()
    nouns_are_capitalised: bool = False
    verbs_come_last: bool = False
    nouns: Words = Words()
    of: Words = Words()
    adjective_endings: Words = Words()

    def is_function_word(self, word: str) -> bool:
        kinds = (self.articles, self.prepositions, self.pronouns, self.auxiliaries)
        links = (self.conjunctions, self.subordinators, self.question_words)
        return any(word in words for words in kinds + links)


class Fillers(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    always: Words = Words()
    between_commas: Words = Words()
    inside_phrases: Phrases = Phrases({})
    not_before: Words = Words()
    comma_after: Words = Words()
    comma_before: Words = Words()
    before_clause: Words = Words()
    never_twice: Words = Words()


class Corrections(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    cues: Phrases = Phrases({})
    reaches_anywhere_in_questions: bool = False
    endings: Words = Words()
    apologies: Words = Words()
    stressing: Words = Words()
    kinds: dict[str, Words] = {}


class Numbers(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    joiners: Words = Words()
    ranges: Words = Words()
    spellings: dict[str, str] = {}
    not_a_number: re.Pattern[str] = re.compile(r"\d")
    round_words: Words = Words()
    article: str = ""
    scales: dict[str, int] = {}
    zeros: Words = Words()
    repeats: dict[str, int] = {}
    point: Words = Words()
    half: Phrases = Phrases({})
    minus: Words = Words()
    minus_after: Words = Words()
    decimal_mark: str = "."
    group_mark: str = ","
    ordinal_endings: dict[str, str] = {}
    ordinals_end_in_stop: bool = False
    phone_layouts: list[str] = []
    not_phones: Words = Words()


class Addresses(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    spoken: Phrases = Phrases({})
    doubtful_endings: Words = Words()
    mail_words: Words = Words()
    mailboxes: Words = Words()


class Symbols(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    spoken: Phrases = Phrases({})
    hidden_files: Words = Words()
    identifier_end: Words = Words()
    mention: Words = Words()
    calls: Words = Words()
    verbs: Words = Words()
    requests: Words = Words()
    groups: Phrases = Phrases({})


class Letters(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    greetings: Phrases = Phrases({})
    sign_offs: Phrases = Phrases({})
    addressees: Words = Words()
    after_greeting: str = ","
    after_sign_off: str = ","
    small_after_greeting: bool = False


class Language(msgspec.Struct, frozen=True, eq=False, forbid_unknown_fields=True):
    """The English file says what each key means."""

    code: str = ""
    space_before: str = ""
    grammar: Grammar = Grammar()
    fillers: Fillers = Fillers()
    corrections: Corrections = Corrections()
    numbers: Numbers = Numbers()
    addresses: Addresses = Addresses()
    symbols: Symbols = Symbols()
    letters: Letters = Letters()
    words: dict[str, Phrases] = {}
    forms: dict[str, str] = {}
    doubtful_forms: dict[str, dict[str, str]] = {}
    judge: dict[str, dict[str, float]] = {}
    """From judge.toml: for each kind of proposal, the weight of each feature."""

    def is_usually_small(self, word: str) -> bool:
        """Whether a word has its capital only because it began a sentence."""
        stem = re.split(r"\W", word)[0]
        return stem.istitle() and stem.lower() in _small_words(self.code)


def language_codes() -> list[str]:
    return sorted(path.parent.name for path in FOLDER.glob("*/polishing.toml"))


@cache
def load_language(code: str) -> Language:
    """For a language without files, one of which nothing is known."""
    if code not in language_codes():
        return Language()
    document = _read(FOLDER / code / "polishing.toml")
    document |= {"code": code, "judge": _read(FOLDER / code / "judge.toml")}
    return msgspec.convert(document, Language, dec_hook=decode)


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


@cache
def _small_words(code: str) -> frozenset[str]:
    path = FOLDER / code / "small-words.txt"
    return frozenset(path.read_text(encoding="utf-8").split() if path.exists() else ())


def decode(kind: type, value: Any) -> object:
    """For msgspec, which does not know these types."""
    if kind is Words:
        return Words.of(value)
    if kind is Phrases:
        return Phrases(dict(_meanings(value)))
    return re.compile(value)


def _meanings(table: Mapping[str, str]) -> Iterable[tuple[str, str]]:
    """A file has each meaning once, with its phrases between commas."""
    for meaning, phrases in table.items():
        yield from ((phrase, meaning) for phrase in phrases.split(",") if phrase.strip())
