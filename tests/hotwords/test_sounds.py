"""Terms are found by how they are said."""

import re

import pytest
import wordfreq
from hypothesis import given, settings
from hypothesis import strategies as st

from dictation import Hotword
from dictation.decoding.search import Hypothesis
from dictation.decoding.tokens import TokenTable
from dictation.hotwords.rivals import medicine_index
from dictation.hotwords.sounds.dictionaries import commonness
from dictation.hotwords.sounds.distance import distance, distances
from dictation.hotwords.sounds.index import Query, index_of
from dictation.hotwords.sounds.pronouncing import as_spoken, in_every_way
from dictation.hotwords.sounds.spelling_rules import languages
from dictation.hotwords.stretches import stretches_of

HEARD_AS = {
    "Saoirse": "Seersha",
    "Caoimhe": "Keeva",
    "Dafydd": "Davith",
    "Krzysztof": "Kshishtof",
    "Xiaoming": "Shao Ming",
    "Ximena": "Himena",
    "Thibault": "Teebo",
    "Gianluca": "John Luca",
    "Nginx": "engine X",
    "PostgreSQL": "Postgres Q L",
    "apixaban": "a pixabin",
    "furosemide": "ferozamide",
    "S3": "ess three",
}


@pytest.mark.parametrize(("term", "heard"), HEARD_AS.items())
def test_the_likest_term_is_the_one_that_was_said(term, heard):
    assert index_of(map(Hotword, HEARD_AS)).near(heard, 1) == [Hotword(term)]


@pytest.mark.parametrize("text", ["tomorrow", "next week", "", "幽霊", "..."])
def test_other_words_are_near_no_term(text):
    assert index_of(map(Hotword, HEARD_AS)).near(text) == []


def test_what_a_term_sounds_like_counts_too():
    term = Hotword("kubectl", sounds_like=("cube control",))
    assert index_of([term]).near("cube controller") == [term]


@pytest.mark.slow
def test_in_a_long_list_the_index_finds_what_measuring_every_term_finds():
    rare = wordfreq.top_n_list("en", 60_000)[20_000:]
    words = [each for each in rare if each.isalpha() and each.isascii() and len(each) > 3]
    index, listed = index_of(map(Hotword, words[::4])), list(map(as_spoken, words[::4]))
    found = []
    for heard in map(as_spoken, words[1::400]):
        least = distances(
            heard, [each for each in listed if abs(len(each) - len(heard)) <= 2]
        ).min()
        if least <= len(heard) / 4:
            found.append(any(each.distance <= least for each in index.like([Query(heard)])[0]))
    assert len(found) > 50
    assert sum(found) >= 0.95 * len(found)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(max_size=30) | st.text("aeiouyhcszgjqxlnrwéíłçñ' -", max_size=30))
def test_any_text_gives_sounds_that_can_be_compared(text):
    for sounds in in_every_way(text):
        assert distance(sounds, sounds) == 0
        assert (distance(sounds, as_spoken(text)) == 0) == (sounds == as_spoken(text))


def test_every_language_can_say_every_pair_of_letters():
    letters = "abcdefghijklmnopqrstuvwxyz"
    for rules in languages().values():
        said = "".join(rules.say(f"{a}{b}a") for a in letters for b in letters)
        assert re.fullmatch("[pbtdkgfvTDszSZCJhmnNlrwyaAeEiIoOuU@YW]+", said)


def test_a_garbled_drug_is_known_to_be_like_a_real_one():
    assert medicine_index().near("pridnisalone", 1) == ["prednisolone"]
    assert medicine_index().near("sexoglyptin", 1) == ["saxagliptin"]
    assert commonness("the") > 7 > commonness("prednisolone") > commonness("pridnisalone") == 0


def test_stretches_end_with_the_sentence_and_leave_marks_out():
    pieces = [b" Ask", b" Bur", b"ke", b"'s", b" and", b".", b" Go", b""]
    decoded = Hypothesis(tuple(range(7)), (-1.0,) * 8, ended=True)
    found = stretches_of(decoded, TokenTable(pieces, end=7), since=1, most=3)
    assert [(each.text, each.end, each.log_prob, each.opens_sentence) for each in found] == [
        ("Burke", 3, -2, False),
        ("Burke's", 4, -3, False),
        ("Burke's and", 5, -4, False),
        ("and", 5, -1, False),
        ("Go", 7, -1, True),
    ]


@pytest.mark.parametrize(
    ("pieces", "words"),
    [
        ([b" d", b"'", b"Au", b"bray"], ["d", "Aubray"]),
        ([b" don", b"'", b"t"], ["don't"]),
        ([b" Saint", b"-", b"Lo"], ["Saint", "Lo"]),
        (["幽".encode()[:2], "幽".encode()[2:], "霊".encode(), "。".encode()], ["幽", "霊"]),
    ],
)
def test_a_term_may_start_after_an_elision_or_a_hyphen_or_at_any_character(pieces, words):
    decoded = Hypothesis(tuple(range(len(pieces))), (-1.0,) * len(pieces), ended=False)
    found = stretches_of(decoded, TokenTable(pieces, end=9), since=0, most=1)
    assert [each.text for each in found] == words


@pytest.mark.parametrize(
    ("language", "term", "heard"),
    [
        ("de", "Weitzsäcker", "Waizecker"),
        ("fr", "Rochechouart", "Roche choir"),
        ("es", "Gervasio", "Jerbacio"),
        ("ru", "Kubernetes", "кубернетес"),
        ("el", "Θεοδωράκης", "Θεοδοράκις"),
    ],
)
def test_words_are_said_by_the_rules_of_the_language_that_is_spoken(language, term, heard):
    assert index_of(map(Hotword, [term, *HEARD_AS]), language).near(heard, 1, language) == [
        Hotword(term)
    ]


@given(
    st.lists(st.text("ptkaIs@", max_size=6), min_size=1, max_size=5), st.text("ptkaIs@", max_size=6)
)
def test_distances_measured_together_are_those_measured_from_the_other_side(others, sounds):
    expected = [distance(each, sounds) for each in others]
    assert distances(sounds, others).tolist() == pytest.approx(expected, abs=0.002)
