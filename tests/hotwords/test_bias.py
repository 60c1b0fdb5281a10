"""The trie, held to a naive matcher."""

import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dictation import Hotword
from dictation.decoding.tokens import TokenTable
from dictation.hotwords.bias import Bias, BiasState
from dictation.hotwords.lexicon import Lexicon

TABLE = TokenTable([b""], end=0)
LETTERS = "abж"

words = st.text(LETTERS + "東", min_size=1, max_size=2)
terms = st.lists(st.lists(words, min_size=1, max_size=2).map(" ".join), min_size=1, max_size=4)
texts = st.text(LETTERS + "AЖ東  ,—", max_size=14)


def occurrences(listed, text):
    """Every place where a term stands whole, found the slow way."""
    lower = text.lower()

    def is_edge(index):
        return not re.fullmatch(f"[{LETTERS}]{{2}}", lower[max(0, index - 1) : index + 1])

    return [
        (start, start + len(term), term)
        for start in range(len(lower))
        for term in listed
        if lower.startswith(term, start) and is_edge(start) and is_edge(start + len(term))
    ]


def bonus(listed, text, cuts=()):
    """Tokens cost so much that the cap by cost never applies."""
    bias = Bias(Lexicon(map(Hotword, listed)), TABLE, 1.0)
    data = text.encode()
    state = BiasState()
    edges = sorted({0, len(data), *(cut % (len(data) + 1) for cut in cuts)})
    for start, end in pairwise(edges):
        state = bias.advance(state, data[start:end], 1000.0)
    return bias.finish(state).bonus


@settings(max_examples=400)
@given(terms, texts, st.lists(st.integers(0, 60)))
def test_a_bonus_is_kept_exactly_when_a_whole_term_is_there(listed, text, cuts):
    assert (bonus(listed, text, cuts) > 0) == bool(occurrences(listed, text))


@settings(max_examples=400)
@given(terms, texts)
def test_the_bonus_is_that_of_the_best_terms_that_do_not_overlap(listed, text):
    best = [0.0] * (len(text) + 1)
    for end in range(1, len(text) + 1):
        best[end] = max(
            [best[end - 1]]
            + [
                best[s] + worth(listed, term)
                for s, e, term in occurrences(listed, text)
                if e == end
            ]
        )
    assert bonus(listed, text, range(100)) == pytest.approx(best[-1])


def worth(listed, term):
    """What a term earns as the only match, in a list of the same length."""
    stand_in = "x" * len(term.encode())
    return bonus([stand_in, *(f"y{n}" for n in range(len(listed) - 1))], stand_in)


@given(terms, texts)
def test_marked_hits_are_the_earliest_and_longest(listed, text):
    expected = []
    for start, end, _ in sorted(occurrences(listed, text), key=lambda o: (o[0], -o[1])):
        if not expected or start >= expected[-1][1]:
            expected.append((start, end))
    assert [(hit.start, hit.end) for hit in Lexicon(map(Hotword, listed)).find(text)] == expected


@given(words, st.integers(2, 20), st.floats(0.01, 2))
def test_repeating_a_term_never_pays_at_any_strength(term, repeats, cost):
    bias = Bias(Lexicon([Hotword(term, strength=3)]), TABLE, 3.0)
    state = BiasState()
    scores = []
    for count in range(1, repeats + 1):
        state = bias.advance(state, f" {term},".encode(), cost)
        scores.append(bias.finish(state).bonus - count * cost)
    assert scores == sorted(scores, reverse=True)
