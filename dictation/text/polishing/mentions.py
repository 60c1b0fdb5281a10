"""Writes "at backend" as "@backend" where someone is being addressed."""

from collections.abc import Sequence

from dictation.text.polishing.numbers import is_number_word
from dictation.text.proposals import NEAR_WORDS, Decider, Proposal
from dictation.text.tokens import Token, as_text, joined


def with_mentions(words: Sequence[Token], decider: Decider) -> list[Token]:
    result: list[Token] = []
    start = 0
    while start < len(words):
        found = _mention_at(words, start, decider)
        end, word = found or (start + 1, words[start])
        result.append(word)
        start = end
    return result


def _mention_at(words: Sequence[Token], at: int, decider: Decider) -> tuple[int, Token] | None:
    language = decider.language
    symbols, grammar = language.symbols, language.grammar
    if words[at].key not in symbols.mention or words[at].closing or at + 1 == len(words):
        return None
    start = at + 1
    end, group = next(symbols.groups.at(words, start), (start + 1, ""))
    name = words[start]
    is_person = name.text.isalpha() and not name.is_snippet
    is_time = any(name.key in kind for kind in language.corrections.kinds.values())
    if not (group or is_person) or is_time or is_number_word(name, language):
        return None
    opens = not at or bool(words[at - 1].closing)
    last = words[at - 1].key if at else ""
    later = words[end : end + NEAR_WORDS]
    facts = {
        "group": bool(group),
        "opens": opens,
        "after a call": last in symbols.calls | symbols.verbs,
        "after a small word": not opens and grammar.is_function_word(last),
        "pause after": bool(words[end - 1].closing),
        "asks": any(word.key in symbols.requests or "?" in word.closing for word in later),
    }
    # Nearly every other "at" is a preposition, and should not wait for the judge.
    is_set_off = (opens or facts["after a small word"]) and facts["asks"]
    if not (group or facts["after a call"] or is_set_off):
        return None
    if not (group or name.text.istitle()) and language.is_usually_small(name.text.title()):
        return None
    mention = joined(words[at:end], f"@{group or name.text}")
    proposal = Proposal(
        kind="mention",
        before=as_text(words[max(at - NEAR_WORDS, 0) : at]),
        said=f" {as_text(words[at:end])}",
        written=f" {mention.written}",
        after=f" {as_text(later)}",
        facts=facts,
    )
    is_certain = bool(group) and last in symbols.calls
    return (end, mention) if is_certain or decider.accepts(proposal) else None
