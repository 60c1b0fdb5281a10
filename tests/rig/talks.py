"""A talk between a recorded man and a synthetic woman."""

import numpy as np

from dictation.audio.files import read_file

HERS = (
    "Please send me the report before the end of the week, and tell the others about our plan.",
    "Thank you very much for coming to the meeting today, and have a safe journey home.",
)


def turns(two_cities, say):
    """His, hers, his and hers."""
    hers = [np.concatenate(list(read_file(say(text)))) for text in HERS]
    return [two_cities[19_200:132_000], hers[0], two_cities[132_000:208_000], hers[1]]
