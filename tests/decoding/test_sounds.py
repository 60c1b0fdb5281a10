"""Terms are found by how they are said."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dictation import Hotword
from dictation.decoding.search import Decoded
from dictation.decoding.sounds import SoundIndex
from dictation.decoding.sounds.dictionaries import commonness, look_alikes
from dictation.decoding.sounds.distance import distance
from dictation.decoding.sounds.pronouncing import as_english, in_every_way
from dictation.decoding.sounds.spelling_rules import languages
from dictation.decoding.stretches import stretches_of
from dictation.decoding.tokens import TokenTable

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
    assert SoundIndex(map(Hotword, HEARD_AS)).near(heard, 1) == [Hotword(term)]


@pytest.mark.parametrize("text", ["tomorrow", "next week", "", "幽霊", "..."])
def test_other_words_are_near_no_term(text):
    assert SoundIndex(map(Hotword, HEARD_AS)).near(text) == []


def test_what_a_term_sounds_like_counts_too():
    term = Hotword("kubectl", sounds_like=("cube control",))
    assert SoundIndex([term]).near("cube controller") == [term]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(max_size=30) | st.text("aeiouyhcszgjqxlnrwéíłçñ' -", max_size=30))
def test_any_text_gives_sounds_that_can_be_compared(text):
    for sounds in in_every_way(text):
        assert distance(sounds, sounds) == 0
        assert (distance(sounds, as_english(text)) == 0) == (sounds == as_english(text))


def test_every_language_can_say_every_pair_of_letters():
    letters = "abcdefghijklmnopqrstuvwxyz"
    for rules in languages().values():
        said = "".join(rules.say(f"{a}{b}a") for a in letters for b in letters)
        assert re.fullmatch("[pbtdkgfvTDszSZCJhmnNlrwyaAeEiIoOuU@YW]+", said)


def test_a_garbled_drug_is_known_to_be_like_a_real_one():
    assert "prednisolone" in look_alikes("pridnisalone")
    assert commonness("the") > 7 > commonness("prednisolone") > commonness("pridnisalone") == 0


def test_stretches_end_with_the_sentence_and_leave_marks_out():
    pieces = [b" Ask", b" Bur", b"ke", b"'s", b" and", b".", b" Go", b""]
    decoded = Decoded(tuple(range(7)), (-1.0,) * 8, ended=True)
    found = stretches_of(decoded, TokenTable(pieces, end=7), since=1, most=3)
    assert [(each.text, each.end, each.log_prob, each.is_name) for each in found] == [
        ("Burke", 3, -2, True),
        ("Burke's", 4, -3, True),
        ("Burke's and", 5, -4, True),
        ("and", 5, -1, False),
        ("Go", 7, -1, False),
    ]
