"""A term takes no digit, sign or part of an address away."""

import pytest

from dictation import Hotword
from dictation.decoding.search import Hypothesis
from dictation.decoding.tokens import TokenTable
from dictation.hotwords.applying import with_hotwords, with_winners
from dictation.hotwords.decision import Candidate
from dictation.hotwords.lexicon import Lexicon
from dictation.hotwords.proposals import by_sound, loses_a_sign
from dictation.hotwords.sounds.index import Likeness
from dictation.hotwords.stretches import Stretch, stretches_of
from dictation.text.words import letters_of, text_of


@pytest.mark.parametrize(
    ("heard", "term", "language", "loses"),
    [
        ("anna dot berg", "Anna Berg", "en", True),
        ("Anna Punkt Berg", "Anna Berg", "de", True),
        ("forward slash readies", "Redis", "en", True),
        ("anna.berg", "Anna Berg", "en", True),
        ("docs/readies", "Redis", "en", True),
        ("metforming 500", "metformin", "en", True),
        ("note dot JS", "Node.js", "en", False),
        ("at a van", "Ativan", "en", False),
        ("pie side 6", "PySide6", "en", False),
        ("A.W.S", "AWS", "en", False),
    ],
)
def test_a_sign_goes_only_into_a_term_that_has_it(heard, term, language, loses):
    stretch = Stretch(0, 1, heard, tuple(heard.split()), (0.0,))
    assert loses_a_sign(by_sound(stretch, Likeness(0.0, Hotword(term), "")), language) == loses


def test_a_number_that_the_model_joined_to_a_term_is_set_apart():
    pieces = [b" note", b" JS", b"2", b"0"]
    found = Hypothesis(tokens=(1, 2, 3, 4), log_probs=(0.0,) * 4, ended=False)
    stretches = stretches_of(found, TokenTable([b"", *pieces], end=0), 0, 3)
    winner = Candidate(next(each for each in stretches if each.text == "note JS"), "Node.js", 1)
    letters = with_winners(letters_of(pieces, found.log_probs), [winner])
    assert text_of(letters).strip() == "Node.js 20"


@pytest.mark.parametrize(
    ("heard", "written"),
    [
        ("See /docs/redis on redis.", "See /docs/redis on Redis."),
        ("Mail okafor@redis.com or www.redis.com.", "Mail okafor@redis.com or www.redis.com."),
        ("Ask okafor about redis/okafor.", "Ask Okafor about Redis/Okafor."),
        ("We need node.js20 on redis1.", "We need Node.js 20 on redis1."),
    ],
)
def test_an_address_a_path_or_an_identifier_keeps_its_spelling(heard, written):
    lexicon = Lexicon([Hotword("Redis"), Hotword("Okafor"), Hotword("Node.js")])
    letters = with_hotwords(letters_of([heard.encode()], [0.0]), lexicon, lambda word: False)
    assert text_of(letters) == written
