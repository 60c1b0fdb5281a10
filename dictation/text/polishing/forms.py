"""Writes numbers, times, sums and addresses as people type them, by a language's patterns.

The English polishing.toml says how a pattern is written.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from dictation.text.language import Language
from dictation.text.polishing.numbers import Match, is_inside_number, is_number_word
from dictation.text.polishing.slots import BETWEEN_VALUES, SLOTS
from dictation.text.proposals import NEAR_WORDS, Decider, Proposal
from dictation.text.tokens import Token, as_text, merged, tokens_of

_PATTERN = re.compile(r"(?:\((\S+)\) )?(.+?)(?: \((\S+)\))?")
_PAUSE = "^"
_WORDS_BEFORE = 6
_WORDS_AFTER = 3
_HAVE_PAUSES = ("{phone}", "{numeric_date}", "{address}", "{paused_time}")  # slots that read across
_BEFORE_RIVAL = " | "


class Form(NamedTuple):
    start: int
    end: int
    written: str
    """Empty for words that must stay as they are."""
    kind: str = ""
    """That of its proposal, if it is in doubt."""
    rivals: tuple[str, ...] = ()
    """Other ways to write it, to which the judge must prefer it. By default, as it was heard."""


@dataclass(frozen=True)
class _Element:
    """One word or slot of a pattern."""

    choices: tuple[str, ...]
    is_optional: bool = False
    is_negated: bool = False
    reaches_far: bool = False

    @property
    def has_value(self) -> bool:
        return not self.is_optional and (len(self.choices) > 1 or self.choices[0][0] in "{~")


@dataclass(frozen=True)
class _Pattern:
    before: _Element | None
    elements: tuple[_Element, ...]
    after: _Element | None
    template: str
    kind: str


def with_written_forms(words: Sequence[Token], decider: Decider) -> list[Token]:
    def is_wanted(form: Form) -> bool:
        return not form.kind or all(map(decider.accepts, _proposals(form, words, decider.language)))

    result: list[Token] = []
    done = 0
    for start, end, written, *_ in find_forms(words, decider.language, is_wanted):
        if written and written != " ".join(word.text for word in words[start:end]):
            result += [*words[done:start], *_rewritten(words[start:end], written)]
            done = end
    return [*result, *words[done:]]


def with_spaced_marks(words: Sequence[Token], decider: Decider) -> list[Token]:
    """French has a space before "?", which models now and then leave out."""
    signs = tuple(decider.language.space_before)
    return [
        replace(word, closing="\xa0" + word.closing) if word.closing.startswith(signs) else word
        for word in words
    ]


def find_forms(
    words: Sequence[Token], language: Language, is_wanted: Callable[[Form], bool] = bool
) -> Iterator[Form]:
    """The longest match wins, then one that changes the words, then the first."""
    matcher = _Matcher(words, language)
    start = 0
    while start < len(words):
        forms = sorted(
            matcher.forms_at(start), key=lambda f: (-f.end, f.written == words[start].text)
        )
        if form := next(filter(is_wanted, forms), None):
            yield form
        start = form.end if form else start + 1


def _proposals(form: Form, words: Sequence[Token], language: Language) -> Iterator[Proposal]:
    before, said = words[max(form.start - NEAR_WORDS, 0) : form.start], words[form.start : form.end]
    near = [word.key for word in before[-_WORDS_BEFORE:]]
    facts = {
        "ends a clause": bool(said[-1].closing) or form.end == len(words),
        "after an article": not language.grammar.articles.isdisjoint(near[-1:]),
        "everyday word": language.is_usually_small(said[0].key.title()),
        "usual mailbox": said[0].key in language.addresses.mailboxes,
        "about mail": not language.addresses.mail_words.isdisjoint(near),
    }
    after = f"{said[-1].closing} {as_text(words[form.end : form.end + NEAR_WORDS])}"
    for rival in form.rivals or [" ".join(word.text for word in said)]:
        # Only what differs is proposed, so that the judge's scores are about that.
        start = Prefix.similarity(rival, form.written)
        end = Postfix.similarity(rival[start:], form.written[start:])
        yield Proposal(
            kind=form.kind,
            before=f"{as_text(before)} {rival[:start]}",
            said=rival[start : len(rival) - end],
            written=form.written[start : len(form.written) - end],
            after=rival[len(rival) - end :] + after,
            facts={**facts, f"in place of {re.sub(r'[^$.]+', '0', rival)}": rival[-1].isdigit()},
        )


def _rewritten(said: Sequence[Token], written: str) -> list[Token]:
    """The new words share the time of the old ones."""
    heard = merged([word.heard for word in said])
    if said[0].text.istitle() and written.lower().startswith(said[0].key + " "):
        written = written[0].upper() + written[1:]
    closing = said[-1].closing
    if written.endswith(".") and not closing.startswith("..."):
        closing = closing.removeprefix(".")
    new = tokens_of(said[0].opening + written + closing)
    share = (heard.end - heard.start) / len(new)
    times = [round(heard.start + share * index, 3) for index in range(len(new))] + [heard.end]
    new[0] = replace(new[0], line_breaks=said[0].line_breaks)
    return [
        replace(word, heard=replace(heard, start=times[index], end=times[index + 1]))
        for index, word in enumerate(new)
    ]


@cache
def _patterns(language: Language) -> dict[str, list[tuple[int, _Pattern]]]:
    """By each word or slot with which they can begin, with their places in the file."""
    by_start: dict[str, list[tuple[int, _Pattern]]] = {}
    tables = {"": language.forms, **language.doubtful_forms}
    lines = ((kind, *line) for kind, table in tables.items() for line in table.items())
    for place, (kind, text, template) in enumerate(lines):
        parts = _PATTERN.fullmatch(text)
        assert parts
        before, after = (_element(part) if part else None for part in (parts[1], parts[3]))
        pattern = _Pattern(before, tuple(map(_element, parts[2].split())), after, template, kind)
        for element in pattern.elements:
            for choice in element.choices:
                by_start.setdefault(choice, []).append((place, pattern))
            if not element.is_optional:
                break
    return by_start


def _element(text: str) -> _Element:
    if text.startswith("~"):
        return _Element((text,))
    choices = text.lstrip("!.").removesuffix("?").split("|")
    return _Element(
        tuple(choices),
        is_optional=text.endswith("?"),
        is_negated=text.startswith("!"),
        reaches_far=text.startswith("..."),
    )


class _Matcher:
    def __init__(self, words: Sequence[Token], language: Language) -> None:
        self._words, self._language = words, language
        self._patterns = _patterns(language)
        self._open_starts = [start for start in self._patterns if start[0] in "{~"]
        self._found: dict[tuple[str, int], list[Match]] = {}

    def forms_at(self, start: int) -> Iterator[Form]:
        if self._cuts_number(start):
            return
        candidates = dict(self._patterns.get(self._words[start].key, ()))
        may_open = self._may_open(start)
        for choice in self._open_starts:
            if (may_open or choice[1:-1] in self._language.words) and self._read(choice, start):
                candidates.update(self._patterns[choice])
        for _, pattern in sorted(candidates.items()):
            if not self._fits(pattern.before, start, -1):
                continue
            for end, values in self._matches(pattern.elements, start, start):
                if self._fits(pattern.after, end, 1) and not self._cuts_number(end):
                    written, *rivals = pattern.template.format(*values).split(_BEFORE_RIVAL)
                    yield Form(start, end, written, pattern.kind, tuple(rivals))

    def _may_open(self, start: int) -> bool:
        """A quick test that spares most words the slots: a number, a sign or a stop is near."""
        language = self._language
        return self._words[start].closing == "." or any(
            len(word.key) == 1
            or word.key[1:2].isdigit()
            or word.key[-2:-1] == "-"
            or is_number_word(word, language, or_ordinal=True)
            or word.key in language.numbers.zeros
            or any(language.addresses.spoken.at(self._words, index))
            for index, word in enumerate(self._words[start : start + 2], start)
        )

    def _matches(
        self, elements: Sequence[_Element], start: int, index: int
    ) -> Iterator[tuple[int, list[str]]]:
        """Each way to match from `index` on, with what its slots and groups are written as."""
        if not elements:
            yield index, []
            return
        element = elements[0]
        for choice in element.choices:
            for middle, value in self._read(choice, index):
                if choice in _HAVE_PAUSES or self._is_unbroken(start, middle):
                    values = value.split(BETWEEN_VALUES) if element.has_value else []
                    for end, later in self._matches(elements[1:], start, middle):
                        yield end, values + later
        if element.is_optional:
            yield from self._matches(elements[1:], start, index)

    def _read(self, choice: str, index: int) -> list[Match]:
        words, language = self._words, self._language
        if not 0 <= index < len(words):
            return []
        if choice[0] == "~":
            found = re.fullmatch(choice[1:], words[index].key)
            return [(index + 1, BETWEEN_VALUES.join(found.groups()))] if found else []
        if choice[0] != "{":
            return [(index + 1, words[index].text)] if words[index].key == choice else []
        if (choice, index) not in self._found:
            name = choice[1:-1]
            table = language.words.get(name)
            matches = table.at(words, index) if table else SLOTS[name](words, index, language)
            self._found[choice, index] = list(matches)
        return self._found[choice, index]

    def _is_unbroken(self, start: int, end: int) -> bool:
        words = self._words
        return not any(
            words[at - 1].closing or words[at].opening or words[at].line_breaks
            for at in range(start + 1, end)
        )

    def _is_pause_at(self, index: int) -> bool:
        return index in (0, len(self._words)) or not self._is_unbroken(index - 1, index + 1)

    def _fits(self, context: _Element | None, edge: int, step: int) -> bool:
        """Of the words before `edge` if `step` is -1, and of those from it on if it is 1."""
        if context is None:
            return True
        nearest = min(edge, edge + step)
        if context.reaches_far:
            count = _WORDS_BEFORE if step < 0 else 0 if self._is_pause_at(edge) else _WORDS_AFTER
            places = range(nearest, nearest + step * count, step)
        elif self._is_pause_at(edge):
            return (_PAUSE in context.choices) != context.is_negated
        else:
            places = range(nearest, nearest + 1)
        is_there = any(self._read(choice, at) for choice in context.choices for at in places)
        return is_there != context.is_negated

    def _cuts_number(self, edge: int) -> bool:
        """Part of a row of numbers is not written: "two three hundred" has no certain value."""
        return not self._is_pause_at(edge) and is_inside_number(self._words, edge, self._language)
