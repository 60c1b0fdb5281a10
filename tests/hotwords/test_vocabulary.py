"""Long lists are prepared once, and word data only when there is a term."""

import os
import subprocess
import sys

import pytest

from dictation import Hotword
from dictation.decoding.tokens import TokenTable
from dictation.hotwords import vocabulary
from dictation.hotwords.sounds import index
from dictation.hotwords.sounds.index import Query
from dictation.hotwords.sounds.pronouncing import as_spoken
from dictation.hotwords.vocabulary import Vocabulary

TABLE = TokenTable([b""], end=0)
LONG = [Hotword("Niamh"), Hotword("Niamh O'Sullivan"), Hotword("Okafor"), Hotword("Siobhan")]


@pytest.fixture
def earlier(monkeypatch):
    monkeypatch.setattr(vocabulary, "_MOST_ADDED", 3)
    return prepared(LONG)


def prepared(hotwords, earlier=None):
    made = Vocabulary(hotwords, TABLE, 1, earlier=earlier)
    made.prepare(["en"])
    return made


def sounding_like(text, terms):
    return [each.item for each in terms.like([Query(as_spoken(text))], "en")[0]]


def spelt_in(text, terms):
    return [hit.hotword.term for hit in terms.lexicon.find(text)]


def test_only_what_was_added_or_taught_is_prepared_again(earlier, monkeypatch):
    said, ways_to_say = [], index.ways_to_say
    monkeypatch.setattr(index, "ways_to_say", lambda h, *a: said.append(h) or ways_to_say(h, *a))
    changes = [Hotword("Siobhan", 2, ("Chevonne",)), Hotword("apixaban")]
    later = prepared([*LONG[:-1], *changes], earlier)
    assert said == changes
    assert sounding_like("Shivorn", later) == changes[:1]
    assert spelt_in("okafor, chevonne, apixaban", later) == ["Okafor", "Siobhan", "apixaban"]
    assert spelt_in("chevonne, apixaban", earlier) == []


@pytest.mark.parametrize("left", [LONG[:-1], [*LONG[:-1], Hotword("Siobhan", 0)]])
def test_a_term_that_was_removed_or_is_no_longer_favoured_is_not_proposed(earlier, left):
    assert sounding_like("Shivorn", earlier) == LONG[-1:]
    assert sounding_like("Shivorn", prepared(left, earlier)) == []


def test_a_taught_word_counts_inside_a_longer_term(earlier):
    later = prepared([Hotword("Niamh", sounds_like=("Knee of",)), *LONG[1:]], earlier)
    assert spelt_in("Ask knee of O'Sullivan.", later) == ["Niamh O'Sullivan"]
    assert sounding_like("knee of a Sullivan", later)[0].term == "Niamh O'Sullivan"


def test_passing_terms_compete_only_with_each_other(earlier):
    passing = earlier.with_passing(["Gudrun", "okafor"])
    assert (passing.among(Hotword("Gudrun")), passing.among(Hotword("Okafor"))) == (1, 5)
    assert spelt_in("gudrun", passing) == ["Gudrun"]
    assert spelt_in("gudrun", earlier) == []


def test_word_data_is_built_once_and_mended_if_it_is_damaged(tmp_path):
    code = (
        "import sys; from dictation.text.everyday import is_everyday;"
        "from dictation.hotwords.sounds.dictionaries import commonness;"
        "print(is_everyday('és', 'hu'), commonness('és', 'hu') > 7, 'wordfreq' in sys.modules)"
    )

    def run():
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
        return subprocess.check_output(
            [sys.executable, "-c", code], env=environment, text=True
        ).split()

    assert (run(), run()) == (["True"] * 3, ["True", "True", "False"])
    for path in tmp_path.rglob("*.npy"):
        path.write_bytes(path.read_bytes()[:200])
    assert run() == ["True"] * 3
