"""Puts the terms that were found into the letters and words of a text."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean

from dictation.hotwords.decision import Candidate
from dictation.hotwords.lexicon import Lexicon
from dictation.hotwords.respelling import replaced_end, respell
from dictation.letters import joins_word
from dictation.text.sentences import opens_sentence
from dictation.text.words import Letter, text_of, word_spans
from dictation.transcript import Alternative, Word

_LAST_MARKS = re.compile(r"\W+$")


def with_winners(letters: list[Letter], candidates: Sequence[Candidate]) -> list[Letter]:
    """Each term that won, in place of the model's words."""
    letters = list(letters)
    for stretch, term in ((each.stretch, each.text) for each in candidates if each.won):
        own = [
            i for i, each in enumerate(letters) if stretch.start <= each.first_token < stretch.end
        ]
        start, end = own[letters[own[0]].character == " "], own[-1] + 1
        if term.islower() and stretch.text[0].isupper() and opens_sentence(text_of(letters), start):
            term = term[0].upper() + term[1:]
        term += " " * text_of(letters[end : end + 1]).isdigit()
        log_prob = fmean(letter.log_prob for letter in letters[start:end])
        letters[start:end] = (Letter(c, log_prob, stretch.start, stretch.end - 1) for c in term)
    return letters


def with_hotwords(
    letters: list[Letter], lexicon: Lexicon, is_everyday: Callable[[str], bool]
) -> list[Letter]:
    text = text_of(letters)
    result = list(letters)
    for hit in reversed(list(lexicon.find(text))):
        if hit.hotword.strength >= 0 and (written := respell(text, hit, is_everyday)):
            log_prob = fmean(letter.log_prob for letter in letters[hit.start : hit.end])
            tokens = (letters[hit.start].first_token, letters[hit.end - 1].last_token)
            is_joined = text[hit.end : hit.end + 1].isdigit() and joins_word(text[hit.end - 1])
            result[hit.end : hit.end] = [Letter(" ", log_prob, *tokens)] * is_joined
            result[hit.start : replaced_end(text, hit)] = (
                Letter(c, log_prob, *tokens, hit.hotword.term) for c in written
            )
    return result


def with_alternatives(
    words: tuple[Word, ...], letters: list[Letter], candidates: Sequence[Candidate]
) -> tuple[Word, ...]:
    """The model's words where a term won, and the readings that lost. `words` are of `letters`."""
    spans = [letters[first:last] for first, last in word_spans(text_of(letters))]
    found: dict[int, list[Alternative]] = defaultdict(list)
    for candidate in candidates:
        stretch, term = candidate.stretch, candidate.text
        covered = [
            index
            for index, own in enumerate(spans)
            if own[0].first_token < stretch.end and stretch.start <= own[-1].last_token
        ]
        if not covered:
            continue
        # Such as a possessive, which either reading keeps.
        rest = text_of([each for each in spans[covered[-1]] if each.first_token >= stretch.end])
        found[covered[0]].append(
            Alternative(
                text=(stretch.text if candidate.won else term) + _LAST_MARKS.sub("", rest),
                words=len(covered),
                behind=round(abs(candidate.lead), 2),
                hotword=term if candidate.is_term and not candidate.won else None,
            )
        )
    return tuple(
        replace(word, alternatives=tuple(sorted(found[index], key=lambda each: each.behind)))
        if index in found
        else word
        for index, word in enumerate(words)
    )
