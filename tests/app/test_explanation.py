"""Why a term lost."""

from dataclasses import replace

import pytest

from dictation import Hotword
from dictation.app.explanation import explain, nearest_loser
from dictation.app.hotword_book import HotwordBook
from dictation.storage.hotwords import HotwordList, SavedHotwords
from tests.rig.speaker import weighed

TERMS = (
    *map(Hotword, ("Saoirse", "apixaban", "Will", "幽霊")),
    Hotword("Niamh", 0),
    Hotword("Neve", -1),
)
BOOK = HotwordBook(
    SavedHotwords((HotwordList("Mine", TERMS), HotwordList("Talk", (Hotword("Okafor"),), False)))
)


@pytest.mark.parametrize(
    ("said", "term", "reason", "heard"),
    [
        ("Take a{2:*apixaban} pixabin.", "Apixaban", "lost narrowly", "a pixabin"),
        ("Please ask Sersha today.", "Saoirse", "nothing in this sentence", "Sersha"),
        ("Please ask Saoirse{Sersha}.", "Saoirse", "only just beat “Sersha”", "Sersha"),
        ("Ask Shivon today.", "Siobhan", "none of your lists", "Shivon"),
        ("Ask Okafer.", "Okafor", "“Talk”, which is off", ""),
        ("Ask Nieve.", "Niamh", "its strength is 0", "Nieve"),
        ("Ask Nieve.", "Neve", "suppressed", ""),
        ("Ask will.", "Will", "everyday word", ""),
    ],
)
def test_the_reason_is_named_with_what_could_be_taught(said, term, reason, heard):
    why = explain(term, weighed(said), BOOK, boost=1)
    assert (reason in why.reason, why.heard) == (True, heard), why


def test_a_clear_loss_another_term_and_no_boost_are_told_apart():
    said = weighed("Sersha{*Saoirse} pixabin{*apixaban}")
    far, near = said.words
    far = replace(far, alternatives=(replace(far.alternatives[0], behind=7),))
    assert nearest_loser([far, near]) == "apixaban"
    assert "clearly better" in explain("Saoirse", replace(said, words=(far,)), BOOK, 1).reason
    assert "boost is 0" in explain("Saoirse", said, BOOK, 0).reason
    assert "favoured" in explain("幽霊", replace(said, language="ja"), BOOK, 1).reason
    rival = explain("Saoirse", replace(said, words=(replace(far, hotword="Sersha"),)), BOOK, 1)
    assert ("listed too" in rival.reason, rival.heard) == (True, "")
