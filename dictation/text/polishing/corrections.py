"""Drops what the speaker took back: "on Tuesday, no wait, Wednesday".

A correction has a cue and a repair. The cue earns points for being unmistakable, and the words
before it for resembling the repair. With too few points together, nothing is dropped. So a match
of 0 points needs a sure cue, and one of 3 only a hesitation.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from dictation.text.language import Language
from dictation.text.polishing import kinds
from dictation.text.polishing.cues import SURE, Cue, cue_at
from dictation.text.polishing.fillers import in_place_of, is_filler
from dictation.text.tokens import Token

_MOST_RETRACTED_WORDS = 10
_MOST_SENTENCE_WORDS = 30
_FALSE_START_WORDS = 3
_SIGNS = "$£€¥₹%°"


def without_retracted(words: Sequence[Token], language: Language) -> list[Token]:
    kept: list[Token] = []
    index = 0
    while index < len(words):
        cue = cue_at(words, index, kept, language) if kept else None
        start = _Correction(kept, words, cue, language).start() if cue else None
        if cue is None or start is None:
            kept.append(words[index])
            index += 1
        else:
            kept[start:] = [_first_of_repair(kept, start, words, cue, language)]
            index = cue.end + 1
    return kept


def retracted_before(
    kept: Sequence[Token], words: Sequence[Token], repair: int, language: Language
) -> int | None:
    """Where in `kept` the words begin that those from `repair` on plainly stand in for."""
    if repair == len(words) or words[repair - 1].ends_sentence:
        return None
    return _Correction(kept, words, Cue(repair, points=2), language).start()


def _first_of_repair(
    kept: Sequence[Token], start: int, words: Sequence[Token], cue: Cue, language: Language
) -> Token:
    old, new = kept[start], words[cue.end]
    if not start or kept[start - 1].ends_sentence:
        return in_place_of(old, new)
    if _same(old, new) and not new.is_fixed:
        new = replace(new, text=old.text)
    elif words[cue.end - 1].ends_sentence and language.is_usually_small(new.text):
        new = new.lowered()
    return replace(new, opening=old.opening or new.opening)


class _Correction:
    """Compares the sentence before a cue with the clause after it."""

    def __init__(
        self, kept: Sequence[Token], words: Sequence[Token], cue: Cue, language: Language
    ) -> None:
        self._cue, self._language, self._grammar = cue, language, language.grammar
        earliest = max(len(kept) - _MOST_SENTENCE_WORDS, 0)
        ends = (at for at in range(len(kept) - 1, earliest, -1) if kept[at - 1].ends_sentence)
        self._offset = next(ends, earliest)
        self._said = kept[self._offset :]
        self._is_whole = not self._offset or kept[self._offset - 1].ends_sentence
        later = range(cue.end, min(len(words), cue.end + _MOST_SENTENCE_WORDS))
        spoken = [words[at] for at in later if at == cue.end or not is_filler(words, at, language)]
        self._rest = _up_to(spoken, lambda word: word.ends_sentence)
        self._repair = _up_to(spoken, lambda word: bool(word.closing))
        # A question seldom goes on with an apology or a new clause, so less doubt is due there.
        self._is_question = not self._said[-1].ends_sentence and (
            self._question_word(self._said) is not None
            or (self._rest[-1].closing.endswith("?") and not self._said[-1].closing)
        )

    def start(self) -> int | None:
        """Of the retracted words. Of two that match as well, the nearer is taken."""
        points, start = max(self._matches(), default=(-SURE, 0))
        return self._offset + start if points + self._cue.points >= SURE else None

    def _matches(self) -> Iterator[tuple[int, int]]:
        """The points for retracting from each start."""
        yield from self._new_questions()
        if self._is_whole and (points := self._new_sentence()) is not None:
            yield points, 0
        for start in range(max(len(self._said) - _MOST_RETRACTED_WORDS, 0), len(self._said)):
            if (points := self._resemblance(start)) is not None:
                yield points - self._doubt(start), start

    def _is_small(self, word: Token) -> bool:
        return self._grammar.is_function_word(word.key)

    def _question_word(self, words: Sequence[Token]) -> int | None:
        """Its place, if the words begin as a question does: "what", "in what"."""
        at = int(len(words) > 1 and words[0].key in self._grammar.prepositions)
        return at if words[at].key in self._grammar.question_words else None

    def _new_questions(self) -> Iterator[tuple[int, int]]:
        """For a repair that asks anew: "When did, no, who did it?"."""
        grammar, said, repair = self._grammar, self._said, self._rest
        asks_at = self._question_word(repair)
        if asks_at is None or said[-1].closing == ".":
            return
        asked = [at for at, word in enumerate(said) if word.key in grammar.question_words]
        following = [word.key for word in repair[asks_at + 1 :]]
        is_clause = not (grammar.pronouns | grammar.articles).isdisjoint(following[:1])
        if is_clause and self._cue.points < SURE:
            return  # "when it rains" asks nothing
        if asked and asked[-1] == len(said) - 1 and not asks_at:
            yield 3 if len(said) <= 2 else 2, asked[-1]
            return
        is_whole_question = not grammar.auxiliaries.isdisjoint(following) or len(following) > 3
        opens = self._question_word(said) is not None
        if opens and self._is_whole and (is_whole_question or len(said) <= len(repair)):
            yield self._abandonment(following), 0
        elif asked and len(said) - asked[-1] <= len(repair):
            has_preposition = asks_at and said[asked[-1] - 1].key in grammar.prepositions
            yield 2 if self._is_question else 0, max(asked[-1] - has_preposition, 0)
        elif self._is_whole and self._is_question and is_whole_question and not opens:
            yield 1 + (following[0] in grammar.auxiliaries), 0

    def _abandonment(self, after_question_word: Sequence[str]) -> int:
        """How plainly a question was given up for the one that follows."""
        auxiliaries, said = self._grammar.auxiliaries, self._said
        if said[-1].ends_sentence:
            named = {word.key for word in said if not self._is_small(word)}
            return 2 if named.isdisjoint(word.key for word in self._rest) else 3
        if len(said) == 2 and said[-1].key in auxiliaries and not said[-1].closing:
            return 4
        asks = self._rest[-1].closing.endswith("?")
        if len(said) <= _FALSE_START_WORDS and (self._is_small(said[-1]) or asks):
            return 3
        return 2 + (self._cue.has_cue_word and not auxiliaries.isdisjoint(after_question_word[:1]))

    def _asks_again(self) -> bool:
        """For a whole new question with its question word late: "..., no wait, it flows where?"."""
        grammar, rest = self._grammar, self._rest
        if not (self._is_question and self._cue.points >= 2 and rest[-1].closing.endswith("?")):
            return False
        has_asked = any(word.key in grammar.question_words for word in self._said)
        asks = rest[-1].key in grammar.question_words or any(
            word.key in grammar.question_words
            and before.key not in grammar.conjunctions
            and (before.closing or word.key not in grammar.relatives)
            and after.key not in grammar.pronouns | grammar.articles
            for before, word, after in zip(rest, rest[1:], rest[2:], strict=False)
        )
        return has_asked and asks and len(rest) > 4

    def _new_sentence(self) -> int | None:
        """For a repair that begins the whole sentence again."""
        grammar, said, repair = self._grammar, self._said, self._rest
        if self._asks_again():
            return 3
        shared = next(
            (at for at, pair in enumerate(zip(said, repair, strict=False)) if not _same(*pair)),
            min(len(said), len(repair)),
        )
        if shared >= 2 and len(repair) >= len(said) - 1:
            return (shared > 2) + (self._is_question or shared == len(said))
        # Nothing is lost with a few words that say nothing yet: "When does, no wait, the end is".
        says_nothing = len(said) <= _FALSE_START_WORDS and all(map(self._is_small, said))
        has_subject = repair[0].key in grammar.pronouns
        has_verb = any(word.key in grammar.auxiliaries for word in repair[1:])
        if says_nothing and said[-1].key not in grammar.articles and (has_subject or has_verb):
            return int(self._is_question) if len(repair) > len(said) else None
        return None

    def _resemblance(self, start: int) -> int | None:
        """How well the words from `start` up to the cue match the repair; None if not at all."""
        grammar, span, repair = self._grammar, self._said[start:], self._repair
        if (points := self._same_kind(start, 0)) is not None:
            return points
        if _same(span[0], repair[0]):
            points = self._same_start(start)
            # "Yes on Monday, no on Tuesday"; "I need to leave, sorry to interrupt"
            is_doubtful = self._cue.is_half_set_off and not self._is_question
            return points - is_doubtful if points else points
        if repair[0].key in self._language.corrections.stressing:
            return None
        firsts = {span[0].key, repair[0].key}
        are_plain = not (self._is_small(span[0]) or self._is_small(repair[0]))
        classes = (grammar.prepositions, grammar.articles, grammar.auxiliaries, grammar.pronouns)
        are_alike = any(firsts <= words for words in classes)
        if len(span) > 1 and (are_plain or are_alike) and _begins(repair[1:], span[1:]):
            return 1 + self._is_question  # "public schools, I mean, private schools"
        if are_alike and (firsts.isdisjoint(grammar.pronouns) or len(repair) == 1):
            if len(span) == 1:
                return 1 + self._is_question
            is_one_phrase = len(span) <= 4 and not any(map(self._is_small, span[2:]))
            fits = self._is_question or len(repair) == len(span)
            if is_one_phrase and fits and firsts.isdisjoint(grammar.auxiliaries):
                return int(self._is_question)
        if len(span) == 1 and are_plain and not self._is_of_a_kind(start):
            return self._one_for_one(span[0])
        return None

    def _is_of_a_kind(self, start: int) -> bool:
        """Whether this word or the repair is a number, a day or the like."""
        pairs = ((self._said, start), (self._repair, 0))
        return any(kinds.kind_of(*pair, self._language) not in ("", kinds.NAME) for pair in pairs)

    def _one_for_one(self, old: Token) -> int | None:
        """For a plain word in place of another: "apples, no wait, pears"."""
        new = self._repair[0]
        endings = self._language.corrections.endings
        if any(old.key.endswith(ending) and new.key.endswith(ending) for ending in endings):
            return 2 if self._is_question else 0
        if self._is_question:
            return int(not self._cue.is_half_set_off)
        # In "the report, no wait, call Anna" it begins a clause.
        return 0 if len(self._repair) == 1 and len(self._said) > 1 else None

    def _same_kind(self, start: int, repair_start: int) -> int | None:
        language, said, repair = self._language, self._said, self._repair
        kind = kinds.kind_of(said, start, language, opens=True)
        if not kind or kind != kinds.kind_of(repair, repair_start, language):
            return None
        end = kinds.run_end(said, start, kind, language)
        repair_end = kinds.run_end(repair, repair_start, kind, language)
        old, new = said[start:end], repair[repair_start:repair_end]
        if kind == kinds.NAME and self._grammar.nouns_are_capitalised:
            if len(old) > len(new):
                return None
        elif self._is_inside_run(start, kind):
            return None
        is_bare_number = kind == kinds.NUMBER and end == len(said)
        if is_bare_number and kinds.may_mend_only_the_end(old, new, language):
            return None
        has_sign = [not set(_SIGNS).isdisjoint(words[0].text) for words in (old, new)]
        if has_sign == [True, False] and not kinds.begins_with_unit(repair[repair_end:], language):
            return None  # "$20, no wait, 30" would lose its currency
        if not self._is_replaced_too(said[end:], repair[repair_end:]):
            return None
        if kind == kinds.NAME and self._cue.is_half_set_off:
            return int(repair_end == len(repair) or self._is_question)
        return 2

    def _is_inside_run(self, start: int, kind: str) -> bool:
        said, language = self._said, self._language
        return any(
            kinds.kind_of(said, at, language, opens=True) == kind
            and kinds.run_end(said, at, kind, language) > start
            for at in range(max(start - 2, 0), start)
        )

    def _is_replaced_too(self, rest: Sequence[Token], repair_rest: Sequence[Token]) -> bool:
        """Whether the words after a name or number are said again, or others of their kinds."""
        language = self._language
        if 0 < len(rest) <= 2 and kinds.begins_with_unit(rest, language):
            return kinds.begins_with_unit(repair_rest, language)
        return len(repair_rest) >= len(rest) and all(
            _same(rest[at], repair_rest[at])
            or kinds.kind_of(rest, at, language) == (kinds.kind_of(repair_rest, at, language) or 0)
            for at in range(len(rest))
        )

    def _same_start(self, start: int) -> int | None:
        """For a repair that repeats the first word."""
        grammar, span, repair = self._grammar, self._said[start:], self._repair
        if len(span) == 1 or len(repair) == 1:
            return 2 if len(span) == 1 and self._is_small(span[0]) else None
        last = span[-1].key
        if last in grammar.articles or (len(span) == 2 and last in grammar.auxiliaries):
            return 2  # it was broken off
        kind = kinds.kind_of(span, 1, self._language)
        is_same_kind = bool(kind) and kind == kinds.kind_of(repair, 1, self._language)
        if is_same_kind and self._same_kind(start + 1, 1) is not None:
            return 2
        later = {word.key for word in repair[1:]}
        if self._is_question:
            if len(span) > len(repair) + 2:
                return None
            return 2 if len(span) <= 5 or _same(span[1], repair[1]) else 1
        # "To Anna by Friday, sorry, to Maria" does not take back "by Friday".
        loses_phrase = any(word.key in grammar.prepositions - later for word in span[1:-1])
        if is_same_kind or loses_phrase or len(span) > len(repair) + 1:
            return None
        if span[0].key in grammar.pronouns:  # "I can't come, sorry, I have a meeting"
            shared = sum(word.key in later for word in span[1:])
            return 1 if shared >= max(len(span) - 2, 2) else 0 if shared else None
        if _same(span[1], repair[1]) or (len(span) > 2 and last in later):
            return 2
        if any(word.key in grammar.auxiliaries for word in span):
            return 0  # "The shop is closed, sorry, the owner is ill"
        # "The bus, sorry, the kids overslept" has more than a new noun.
        small = (at for at in range(2, len(repair)) if self._is_small(repair[at]))
        return int(next(small, len(repair)) <= len(span) <= 4)

    def _doubt(self, start: int) -> int:
        """The repair may be a new clause: "I can't on Tuesday, sorry, Wednesday is fine"."""
        of_clause = self._grammar.auxiliaries | self._grammar.pronouns
        span = self._said[start:]
        is_new_clause = (
            start > 0
            and not self._is_question
            and not any(word.key in of_clause for word in span)
            and (
                self._repair[0].key in of_clause
                or any(w.key in self._grammar.auxiliaries for w in self._repair[: len(span) + 2])
            )
        )
        is_new_sentence = span[-1].ends_sentence and len(self._repair) > len(span)
        is_addressed = span[-1].ends_sentence and start > 0 and self._said[start - 1].closing == ","
        crosses_pause = any(word.closing for word in span[:-1])
        return 2 * (is_new_clause or is_new_sentence) + is_addressed + crosses_pause


def _up_to(words: list[Token], is_last: Callable[[Token], bool]) -> list[Token]:
    return words[: next((at + 1 for at, word in enumerate(words) if is_last(word)), None)]


def _same(one: Token, other: Token) -> bool:
    return one.text.lower() == other.text.lower()


def _begins(words: Sequence[Token], start: Sequence[Token]) -> bool:
    return len(words) >= len(start) and all(map(_same, words, start))
