"""A bit of music or a single word: how sure Parakeet is, and how like a voice it sounds."""

import pytest

from dictation.decoding.guards import Voicing, is_invented
from dictation.decoding.search import Hypothesis


@pytest.mark.parametrize(
    ("text", "opening", "peak", "is_music"),
    [
        ("Absolutely.", -1.32, 0.94, True),
        ("Thank you.", -2.22, 0.97, True),
        ("Uh.", -0.76, 0.93, False),
        ("Absolutely.", -1.32, 0.99, False),
        ("Thank you.", -0.1, 0.99, False),
    ],
)
def test_a_brief_pitched_sound_is_dropped_on_two_signs_and_not_on_one(
    text, opening, peak, is_music
):
    decoded = Hypothesis((1, 2), (opening, -0.1, -0.1), ended=True, times_s=(0.4, 0.6))
    voicing = Voicing(sustained=False, peak=peak, periodicity=0.7)
    assert is_invented(text, decoded, 0.0, voicing) == is_music
