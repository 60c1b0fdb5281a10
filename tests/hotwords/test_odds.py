"""What a term needs from the model to take the place of the words that it wrote."""

import pytest

from dictation import Hotword
from dictation.hotwords.odds import Odds, furthest_for
from dictation.hotwords.sounds import SoundIndex
from dictation.hotwords.sounds.index import FURTHEST
from dictation.hotwords.sounds.pronouncing import as_english
from dictation.hotwords.stretches import Stretch


def written(word, log_prob):
    return Stretch(0, 1, (word,), (log_prob,), is_name=False)


def odds_of(term, word):
    [likeness] = SoundIndex([Hotword(term)]).like(as_english(word), FURTHEST)
    return Odds(written(word, -0.5), likeness, favour=0)


@pytest.mark.parametrize(
    ("term", "word", "wins"), [("gunner's", "gunners", True), ("river", "rivers", False)]
)
def test_only_a_rarer_form_of_a_word_wins_from_well_behind(term, word, wins):
    assert (odds_of(term, word).at_most(-1.5) > 0) == wins


def test_the_less_sure_the_model_is_of_an_ordinary_word_the_further_terms_are_looked_for():
    sure, unsure, guessed = (furthest_for(written("window", each)) for each in (-0.01, -0.3, -2))
    assert sure < unsure < guessed == FURTHEST
