"""Word times from every kind of model, and the speech that they show to have no words."""

import re
from dataclasses import replace
from functools import reduce

import numpy as np
import pytest

from benchmarks.contestants import MAKERS_MOONSHINE
from benchmarks.corpus import clips, normalise
from benchmarks.hard_audio import without_pauses
from dictation.decoding.search import NOTHING, Hypothesis
from dictation.engines.protocols import ReadOptions
from tests.rig.speech import utterance

ENGLISH = ReadOptions(languages=("en",), beam_width=1, is_complete=False)
SENTENCE_OF = {"about": 0, "astonished": 0, "every": 1, "undermine": 1, "since": 2, "born": 2}


@pytest.fixture(params=["whisper-base", "moonshine-tiny", MAKERS_MOONSHINE])
def engine(request, load_engine):
    return load_engine(request.param)


def repaired(engine, speech, faulty, **options):
    """What comes of a reading in which the model wrote only `faulty`."""
    first = replace(engine.read(speech, ENGLISH), hypothesis=faulty)
    return engine.read(speech, replace(ENGLISH, is_complete=True, **options), first)


@pytest.fixture(scope="module")
def sentences():
    """ "He gazed about…", "…the authority of Saint Paul" and "…since he was born"."""
    chosen = [clip for clip in clips("english-extra") if 3 < clip.seconds < 4.5][::4][:3]
    return [without_pauses(clip.audio) for clip in chosen]


@pytest.mark.speech
@pytest.mark.parametrize("written", [(1, 2), (0, 2), (0, 1), (0, 1, 2)])
def test_a_sentence_that_was_passed_over_is_put_in_its_place(
    engine, sentences, written, monkeypatch
):
    monkeypatch.setattr("dictation.decoding.guards.may_have_skipped", lambda *_: False)
    whole = utterance(np.concatenate(sentences))
    apart = [engine.read(utterance(audio), ENGLISH).hypothesis for audio in sentences]
    decoded = reduce(Hypothesis.followed_by, (apart[index] for index in written))
    settled = (
        apart[0].until(engine.tokens.next_word(apart[0].tokens, 2)) if 0 in written else NOTHING
    )
    reading = repaired(engine, whole, decoded, prefix=settled, wants_times=True)
    mended, boundaries = reading.hypothesis, reading.boundaries_s
    text = engine.tokens.text(mended.tokens)
    places = [SENTENCE_OF[word] for word in re.findall("|".join(SENTENCE_OF), text.lower())]
    assert (set(places), places) == ({0, 1, 2}, sorted(places)), text
    assert mended.tokens[: len(settled.tokens)] == settled.tokens
    assert (mended is decoded) == (len(written) == 3)
    assert len(boundaries) == len(mended.tokens) + 1


def test_too_little_text_for_so_much_voice_is_read_again(engine, two_cities):
    gave_up = Hypothesis((engine.tokens.pieces.index(b" It"),), (0.0, 0.0), ended=True)
    words = tuple(map(engine.tokens.pieces.index, (b" That", b" was", b" the")))
    settled = Hypothesis(words, (0.0,) * 3, ended=False)
    found = repaired(engine, utterance(two_cities[:208_000]), gave_up, prefix=settled).hypothesis
    assert found.tokens[:3] == settled.tokens
    assert normalise(engine.tokens.text(found.tokens)).count("was the") == 6
