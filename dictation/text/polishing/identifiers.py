"""Writes the words after "snake case" and its kin as one identifier, and finds where that ends."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from dictation.text.commands import MOST_PHRASE_WORDS, Commands, key
from dictation.text.proposals import NEAR_WORDS, Decider, Proposal
from dictation.text.tokens import Token, as_text, joined

Case = Callable[[Sequence[str]], str]

CASES: dict[str, Case] = {
    "snake": "_".join,
    "kebab": "-".join,
    "constant": lambda parts: "_".join(parts).upper(),
    "pascal": lambda parts: "".join(map(str.capitalize, parts)),
    "camel": lambda parts: parts[0] + "".join(map(str.capitalize, parts[1:])),
}
"""By the action that asks for it."""

_MOST_WORDS = 6
_MOST_WORDS_BEFORE_END = 10
_IDENTIFIER = re.compile(r"[^\W\d][\w-]*")
_BETWEEN_PARTS = re.compile(r"[\W_]+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


def with_identifiers(words: Sequence[Token], commands: Commands, decider: Decider) -> list[Token]:
    result: list[Token] = []
    index = 0
    while index < len(words):
        start, case = case_at(words, index, commands)
        count, written = 0, ""
        if case and start < len(words) and not (result and result[-1].key in commands.literal):
            name, later = words[index:start], words[start : start + NEAR_WORDS]
            before = result[-NEAR_WORDS:]
            # Read as words, the next one would only mislead the judge.
            others = (at for at in range(1, len(later)) if case_at(later, at, commands)[1])
            later = later[: next(others, None)]
            count, written = _settled(later, case, decider) or _judged(
                before, name, later, case, decider
            )
        if count:
            identifier = joined(words[index : start + count], written)
            result.append(_with_its_mark(identifier, result, words[start + count :], decider))
        else:
            result.append(words[index])
        index = start + count if count else index + 1
    return result


def case_at(words: Sequence[Token], start: int, commands: Commands) -> tuple[int, Case | None]:
    """The case whose name begins here, and the end of that name."""
    name = ""
    for end, word in enumerate(words[start : start + MOST_PHRASE_WORDS], start + 1):
        name += key(word.key) or " "
        if case := CASES.get(commands.actions.get(name, "")):
            return end, case
        if word.closing:
            break
    return start, None


def _parts(words: Sequence[Token]) -> list[str]:
    """Letters that are spelt out are one part: "user I D"."""
    text = re.sub(r"(?<=\b[A-Z]) (?=[A-Z]\b)|['’]", "", " ".join(word.text for word in words))
    return [part.lower() for part in _BETWEEN_PARTS.split(text) if part] or [text]


def _until_pause(words: Sequence[Token], most: int) -> Sequence[Token]:
    ends = (at for at in range(1, len(words)) if words[at - 1].pauses_before(words[at]))
    return words[: min(next(ends, most), most)]


def _settled(later: Sequence[Token], case: Case, decider: Decider) -> tuple[int, str] | None:
    """The number of its words and how it is written, if "end" or a known identifier tells."""
    grammar, closers = decider.language.grammar, decider.language.symbols.identifier_end
    span = _until_pause(later, _MOST_WORDS_BEFORE_END)
    known = _IDENTIFIER.findall(decider.nearby) + [w.text for w in span if w.is_fixed]
    spellings = {key(each): each for each in known if len(_parts([Token(each)])) > 1}

    def written(words: Sequence[Token]) -> str:
        """A known one has its own capitals, as in `getUserID`, unless it is in another case."""
        new = case(_parts(words))
        if not (old := spellings.get(key(new))):
            return new
        own = case(_parts([Token(old)]))
        return old if old.lower() == own.lower() and old[:1] == own[:1] else own

    leads_on = grammar.articles | grammar.auxiliaries | grammar.negations | {"to"}
    for at, word in enumerate(later[1 : len(span) + 1], 1):
        is_doubled = at + 1 < len(span) and later[at + 1].key in closers
        is_verb_or_noun = later[at - 1].key in leads_on or later[at - 1].ends_sentence
        if word.key in closers and not (is_doubled or is_verb_or_noun):
            return at + 1, written(later[:at])
    for count in range(len(span), 0, -1):
        if key("".join(word.text for word in span[:count])) in spellings:
            return count, written(span[:count])
    return None


def _judged(
    before: Sequence[Token],
    name: Sequence[Token],
    later: Sequence[Token],
    case: Case,
    decider: Decider,
) -> tuple[int, str]:
    """No words if the sentence is about the case: "Snake case looks better"."""
    grammar, span = decider.language.grammar, _until_pause(later, _MOST_WORDS)
    is_small = [grammar.is_function_word(word.key) and len(word.key) > 1 for word in span]
    is_alone = len(span) == len(later) and (not before or before[-1].ends_sentence)
    is_plain = not any(is_small[1:])
    if is_alone and (len(span) == 1 or (name[-1].closing and is_plain)):
        return len(span), case(_parts(span))
    if name[-1].ends_sentence and before:
        return 0, ""
    is_cut = len(span) < len(later) and not span[-1].pauses_before(later[len(span)])

    lead, rest = as_text(before), f" {as_text(later[len(span) :])}"

    def ending_at(count: int) -> Proposal:
        is_all = count == len(span) and not is_cut
        written = joined(span[:count], case(_parts(span[:count])))
        return Proposal(
            kind="identifier end",
            before=lead,
            said=f" {as_text([*name, *span])}",
            written=f" {as_text([written, *span[count:]])}",
            after=rest,
            facts={
                "one word": count == 1,
                "words": count,
                "small words": sum(is_small[1:count]),
                "ends in a small word": is_small[count - 1],
                "small word next": any(is_small[count : count + 1]),
                "pause after": is_all and len(span) < len(later) and not span[-1].ends_sentence,
                "all that was said": is_all and is_alone,
            },
            without_judge=is_all and is_alone and not any(is_small),
        )

    ends = [ending_at(count) for count in range(1, len(span) + 1)]
    if (best := decider.choose(ends)) is None:
        return 0, ""
    words = span[: best + 1]
    whether = Proposal(
        kind="identifier",
        before=lead,
        said=f" {as_text([*name, *words])}",
        written=f" {joined(words, case(_parts(words))).written}",
        after=f" {as_text(later[best + 1 :])}",
        facts={
            **ends[best].facts,
            "begins with a link": words[0].key in grammar.prepositions | grammar.conjunctions,
            "begins with a small word": is_small[0],
            "verb next": any(word.key in grammar.auxiliaries for word in later[best + 1 :][:1]),
            "after an article": bool(before) and before[-1].key in grammar.articles,
        },
        without_judge=ends[best].without_judge,
    )
    return (len(words), case(_parts(words))) if decider.accepts(whether) else (0, "")


def _with_its_mark(
    identifier: Token, before: Sequence[Token], after: Sequence[Token], decider: Decider
) -> Token:
    """By itself it takes no stop, and a comma may only show the pause that ended it."""
    bare = replace(identifier, closing="")
    if not after and (not before or before[-1].ends_sentence):
        return bare
    if identifier.closing != "," or not after:
        return identifier
    lead, rest = as_text([*before[-NEAR_WORDS:], bare]), as_text(after[:NEAR_WORDS])
    return (identifier, bare)[decider.likeliest(lead, [",", ""], f" {rest}")]
