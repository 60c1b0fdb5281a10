"""Word times from every kind of model, and the speech that they show to have no words."""

import re
from functools import reduce

import numpy as np
import pytest

from benchmarks.contestants import MAKERS_MOONSHINE
from benchmarks.corpus import clips
from benchmarks.hard_audio import without_pauses
from dictation.decoding.search import NOTHING, Decoded
from dictation.pipeline.aligned_reading import AlignedReading
from dictation.pipeline.reading import Reader
from tests.rig.speech import utterance

pytestmark = pytest.mark.speech

SENTENCE_OF = {"about": 0, "astonished": 0, "every": 1, "undermine": 1, "since": 2, "born": 2}


@pytest.fixture(params=["whisper-base", "moonshine-tiny", MAKERS_MOONSHINE])
def reader(request, load_engine):
    engine = load_engine(request.param)
    return Reader(
        engine=engine,
        language="en",
        translate=False,
        tokens_per_s=None,
        bias=None,
        width=1,
        new_encoder=engine.growing_encoder,
    )


@pytest.fixture(scope="module")
def sentences():
    """ "He gazed about…", "…the authority of Saint Paul" and "…since he was born"."""
    chosen = [clip for clip in clips("english-extra") if 3 < clip.seconds < 4.5][::4][:3]
    return [without_pauses(clip.audio) for clip in chosen]


@pytest.mark.parametrize("written", [(1, 2), (0, 2), (0, 1), (0, 1, 2)])
def test_a_sentence_that_was_passed_over_is_put_in_its_place(reader, sentences, written):
    engine, whole = reader.engine, utterance(np.concatenate(sentences))
    apart = [reader.decode(utterance(audio), engine.encode(audio)) for audio in sentences]
    decoded = reduce(Decoded.followed_by, (apart[index] for index in written))
    settled = (
        apart[0].until(engine.tokens.next_word(apart[0].tokens, 2)) if 0 in written else NOTHING
    )
    reading = AlignedReading(reader, whole, engine.encode(whole.audio))
    mended, boundaries = reading.timed(decoded, settled, is_clear=True)
    text = engine.tokens.text(mended.tokens)
    places = [SENTENCE_OF[word] for word in re.findall("|".join(SENTENCE_OF), text.lower())]
    assert (set(places), places) == ({0, 1, 2}, sorted(places)), text
    assert mended.tokens[: len(settled.tokens)] == settled.tokens
    assert (mended is decoded) == (len(written) == 3)
    assert len(boundaries) == len(mended.tokens) + 1
