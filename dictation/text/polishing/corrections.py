"""Drops what the speaker took back: "on Tuesday, no wait, Wednesday".

A correction has a cue and a repair. The cue earns points for being unmistakable, and the words
before it for resembling the repair. With too few points together, nothing is dropped.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dictation.text.language import Language
from dictation.text.polishing.fillers import in_place_of, is_filler
from dictation.text.polishing.numbers import is_number_word, value_of
from dictation.text.tokens import Token

_ENOUGH_POINTS = 3
_CUE_POINTS = {"sure": 3, "plain": 1, "weak": 0}
_MOST_CUE_WORDS = 8
_MOST_RETRACTED_WORDS = 10
_MOST_SENTENCE_WORDS = 30
_NAME, _NUMBER = "name", "number"


@dataclass(frozen=True)
class _Cue:
    end: int
    points: int
    is_half_set_off: bool = False
    """It has a pause before it and none after: "Pepsi, no Coke"."""


def without_retracted(words: Sequence[Token], language: Language) -> list[Token]:
    kept: list[Token] = []
    index = 0
    while index < len(words):
        cue = _cue_at(words, index, kept[-1], language) if kept else None
        start = _Correction(kept, words, cue, language).start() if cue else None
        if cue is None or start is None:
            kept.append(words[index])
            index += 1
            continue
        first = _first_of_repair(kept, start, words[cue.end], words[cue.end - 1], language)
        kept[start:] = [first]
        index = cue.end + 1
    return kept


def retracted_before(
    kept: Sequence[Token], words: Sequence[Token], repair: int, language: Language
) -> int | None:
    """Where in `kept` the words begin that those from `repair` on plainly stand in for."""
    if repair == len(words) or words[repair - 1].ends_sentence:
        return None
    return _Correction(kept, words, _Cue(repair, points=2), language).start()


def _first_of_repair(
    kept: Sequence[Token], start: int, word: Token, cue_end: Token, language: Language
) -> Token:
    if not start or kept[start - 1].ends_sentence:
        return in_place_of(kept[start], word)
    if word.key == kept[start].key:
        return replace(word, text=kept[start].text, opening=kept[start].opening)
    is_recased = cue_end.ends_sentence and language.is_usually_small(word.text)
    return replace(word.lowered() if is_recased else word, opening=kept[start].opening)


def _cue_at(words: Sequence[Token], start: int, before: Token, language: Language) -> _Cue | None:
    """A cue may be several in a row, with fillers and padding: "or no, uh, make that"."""
    kinds, end = [], start
    while end < min(len(words), start + _MOST_CUE_WORDS):
        after, kind = next(language.corrections.cues.at(words, end), (end + 1, ""))
        if kind == "none" and any(word.closing for word in words[end : after - 1]):
            after, kind = next(f for f in language.corrections.cues.at(words, end) if f[0] < after)
        if not kind and is_filler(words, end, language):
            kind = "filler"
        if kind in ("", "none"):
            break
        kinds.append(kind)
        end = after
    cues = [kind for kind in kinds if kind in _CUE_POINTS]
    if end == len(words) or not (cues or "filler" in kinds):
        return None
    paused_before, paused_after = bool(before.closing), bool(words[end - 1].closing)
    if not cues:
        return None if before.ends_sentence else _Cue(end, 0)
    points = max(_CUE_POINTS[kind] for kind in cues) + len(kinds) - 1
    if len(kinds) == 1 and not paused_before and before.key in language.corrections.literal_after:
        points = min(points, 0)
    points = min(points + (paused_before and paused_after), _CUE_POINTS["sure"])
    if before.ends_sentence and "sure" not in kinds:  # "Is it Tuesday? No, Wednesday."
        points -= 1 if before.closing == "." else 3
    return _Cue(end, points, paused_before and not paused_after and len(kinds) == 1)


class _Correction:
    """Compares the sentence before a cue with the words after it."""

    def __init__(
        self, kept: Sequence[Token], words: Sequence[Token], cue: _Cue, language: Language
    ) -> None:
        self._cue, self._language, self._grammar = cue, language, language.grammar
        self._offset = len(kept) - 1
        while self._offset > max(len(kept) - _MOST_SENTENCE_WORDS, 0):
            if kept[self._offset - 1].ends_sentence:
                break
            self._offset -= 1
        self._said = kept[self._offset :]
        self._is_whole = not self._offset or kept[self._offset - 1].ends_sentence
        self._repair: list[Token] = []
        for index in range(cue.end, min(len(words), cue.end + _MOST_SENTENCE_WORDS)):
            if index == cue.end or not is_filler(words, index, language):
                self._repair.append(words[index])
            if words[index].closing and self._repair[-1] is words[index]:
                break
        self._is_question = self._asks(self._said)

    def start(self) -> int | None:
        """Of the retracted words. Of two that match as well, the nearer is taken."""
        points, start = max(self._matches(), default=(-_ENOUGH_POINTS, 0))
        return self._offset + start if points + self._cue.points >= _ENOUGH_POINTS else None

    def _matches(self) -> Iterator[tuple[int, int]]:
        if self._is_whole and (points := self._restart_points()) is not None:
            yield points, 0
        for start in range(max(len(self._said) - _MOST_RETRACTED_WORDS, 0), len(self._said)):
            if (points := self._resemblance(start)) is not None:
                yield points - self._doubt(start), start

    def _asks(self, words: Sequence[Token]) -> bool:
        """Whether they begin as a question does: "what", "in what"."""
        keys = [word.key for word in words[:2]]
        first = keys[-1] if keys[0] in self._grammar.prepositions else keys[0]
        return first in self._grammar.question_words

    def _restart_points(self) -> int | None:
        """For a repair that begins the whole sentence again."""
        grammar, said, repair = self._grammar, self._said, self._repair
        last = said[-1].key
        is_broken_off = last in grammar.articles | grammar.auxiliaries | grammar.question_words
        if not self._asks(repair) or said[-1].closing == ".":
            # Nothing is lost with a few words that say nothing yet: "When does, sorry, the end is".
            says_nothing = all(grammar.is_function_word(word.key) for word in said)
            starts_anew = repair[0].key in grammar.articles | grammar.pronouns
            is_lead_in = last in grammar.articles | grammar.prepositions
            return 0 if says_nothing and starts_anew and len(said) < 4 and not is_lead_in else None
        following = [word.key for word in repair[1:2]]
        if not following or following[0] in grammar.pronouns | grammar.articles:
            return None  # "when it rains" asks nothing
        if not self._is_question:
            return 0 if len(said) <= 3 and not said[-1].ends_sentence and is_broken_off else None
        if len(repair) < len(said) - 3 and not any(w.key in grammar.auxiliaries for w in repair):
            return None
        if len(said) <= 3 and (is_broken_off or self._cue.points):
            return 3
        return 2 if not said[-1].closing or self._cue.points > 2 else 0

    def _kind(self, word: Token, *, is_first: bool = False) -> str:
        for kind, members in self._language.corrections.kinds.items():
            if word.key in members and (
                kind != "month" or word.key not in self._grammar.auxiliaries or word.text.istitle()
            ):
                return kind
        if is_number_word(word, self._language, or_ordinal=True):
            return _NUMBER
        is_plain = self._grammar.is_function_word(word.key) or (
            is_first and self._language.is_usually_small(word.text)
        )
        return _NAME if word.is_fixed or (word.text[0].isupper() and not is_plain) else ""

    def _run(self, words: Sequence[Token], start: int, kind: str) -> int:
        """The end of the words of one kind that begin here, such as a name of two words."""
        end = start + 1
        links = self._language.numbers.joiners | self._language.numbers.point
        while end < len(words) and not words[end - 1].closing:
            is_link = kind == _NUMBER and words[end].key in links and end + 1 < len(words)
            if self._kind(words[end + is_link]) != kind:
                break
            end += 1 + is_link
        return end

    def _resemblance(self, start: int) -> int | None:
        """How well the words from `start` up to the cue match the repair; None if not at all."""
        span, repair = self._said[start:], self._repair
        kind = self._kind(span[0], is_first=not start)
        if kind and kind == self._kind(repair[0]):
            return self._kind_resemblance(start, kind)
        if _same(span[0], repair[0]):
            return self._start_resemblance(span)
        are_prepositions = {span[0].key, repair[0].key} <= self._grammar.prepositions
        is_plain = [not self._grammar.is_function_word(w.key) for w in (span[0], repair[0])]
        if len(span) > 1 and (all(is_plain) or are_prepositions) and _begins(repair[1:], span[1:]):
            return 1  # "public schools, I mean, private schools"
        if len(span) > 1:
            return None
        if {span[0].key, repair[0].key} <= self._grammar.auxiliaries:
            return 1 if self._is_question else 0
        endings = self._language.corrections.endings
        is_alike = any(span[0].key.endswith(e) and repair[0].key.endswith(e) for e in endings)
        return int(self._is_question) if is_alike and all(is_plain) else None

    def _kind_resemblance(self, start: int, kind: str) -> int | None:
        said, repair = self._said, self._repair
        end, repair_end = self._run(said, start, kind), self._run(repair, 0, kind)
        if kind == _NAME and self._grammar.nouns_are_capitalised:
            if end - start > repair_end:
                return None
        elif any(
            self._kind(said[at], is_first=not at) == kind and self._run(said, at, kind) > start
            for at in range(max(start - 2, 0), start)
        ):
            return None  # the middle of a name or a number
        if kind == _NUMBER and self._may_be_partial(said[start:end], repair[:repair_end]):
            return None
        rest, repair_rest = said[end:], repair[repair_end:]
        are_units = 0 < len(rest) <= 2 and self._is_unit(rest) and self._is_unit(repair_rest)
        is_date = (
            len(rest) == 1
            and repair_rest
            and self._kind(rest[0])
            and (self._kind(rest[0]) == self._kind(repair_rest[0]))
        )
        if not (_begins(repair_rest, rest) or (kind == _NUMBER and are_units) or is_date):
            return None
        return 1 if kind == _NAME and self._cue.is_half_set_off else 2

    def _is_unit(self, words: Sequence[Token]) -> bool:
        tables = self._language.words
        names = ("unit", "currency", "meridiem", "counted")
        return any(any(tables[name].at(words, 0)) for name in names if name in tables)

    def _may_be_partial(self, old: Sequence[Token], new: Sequence[Token]) -> bool:
        """ "Three hundred twenty, no, thirty" may mean 30 or 330."""
        head = old[: len(old) - len(new)] if len(old) > len(new) else ()
        has_point = [any(w.key in self._language.numbers.point for w in ws) for ws in (head, new)]
        joined = [word.key for word in (*head, *new)]
        return bool(head) and (
            value_of(joined, self._language) is not None or has_point == [True, False]
        )

    def _start_resemblance(self, span: Sequence[Token]) -> int | None:
        """For a repair that repeats the first word."""
        grammar, repair = self._grammar, self._repair
        if len(span) == 1 or len(repair) == 1:
            return 2 if len(span) == 1 else None
        last = span[-1].key
        if last in grammar.articles or (len(span) == 2 and last in grammar.auxiliaries):
            return 2  # it was broken off
        kind = self._kind(span[1])
        is_same_kind = kind and kind == self._kind(repair[1])
        second = len(self._said) - len(span) + 1
        if is_same_kind and kind != _NAME and self._kind_resemblance(second, kind) is None:
            return None
        later = {word.key for word in repair[1:]}
        # "To Anna by Friday, sorry, to Maria" does not take back "by Friday".
        loses_phrase = any(word.key in grammar.prepositions - later for word in span[1:-1])
        if len(span) > len(repair) + (not is_same_kind) or (loses_phrase and not self._is_question):
            return None
        if span[0].key in grammar.pronouns:  # "I can't come, sorry, I have a meeting"
            shared = sum(word.key in later for word in span[1:])
            return int(shared >= max(len(span) - 2, 2) and self._cue.points > 1) if shared else None
        if is_same_kind or _same(span[1], repair[1]) or (len(span) > 2 and last in later):
            return 2
        if self._is_question:
            return 2 if span[0].key in grammar.articles and len(span) <= 5 else 1
        # "The bus, sorry, the kids overslept" has more than a new noun.
        phrase_end = next(
            (at for at in range(2, len(repair)) if grammar.is_function_word(repair[at].key)),
            len(repair),
        )
        return 1 if phrase_end <= len(span) <= 4 else 0

    def _doubt(self, start: int) -> int:
        """The repair may be a new clause: "I can't on Tuesday, sorry, Wednesday is fine"."""
        starts_clause = self._grammar.auxiliaries | self._grammar.pronouns
        span = self._said[start:]
        has_verb = any(word.key in starts_clause for word in span)
        repair_has_verb = any(word.key in starts_clause for word in self._repair[: len(span) + 2])
        is_new_clause = repair_has_verb and not has_verb and start > 0 and not self._is_question
        crosses_pause = any(word.closing for word in span[:-1])
        return 2 * is_new_clause + crosses_pause


def _same(one: Token, other: Token) -> bool:
    return one.text.lower() == other.text.lower()


def _begins(words: Sequence[Token], start: Sequence[Token]) -> bool:
    return len(words) >= len(start) and all(map(_same, words, start))
