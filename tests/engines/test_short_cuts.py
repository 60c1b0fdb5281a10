"""Drafts and kept encoder work save time, and must change next to nothing."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dictation.decoding.search import search
from dictation.errors import CancelledError
from dictation.runtime import Graph, Interrupt
from tests.rig.speech import probabilities


def decode(engine, encoding, prefix=(), draft=(), width=4):
    stepper = encoding.start("en", False, prefix, draft)
    return search(stepper, engine.tokens, budget=40, width=width, prefix=prefix)


@pytest.fixture(scope="module", params=["whisper-tiny", "moonshine-tiny"])
def exact(request, load_engine, two_cities):
    engine = load_engine(request.param, float_weights=True)
    encoding = engine.encode(two_cities[:80_000])
    return engine, encoding, decode(engine, encoding)


@settings(max_examples=8)
@given(data=st.data())
def test_no_draft_changes_the_result(exact, data):
    engine, encoding, expected = exact
    cut = data.draw(st.integers(0, len(expected.tokens)))
    noise = data.draw(
        st.lists(st.sampled_from(expected.tokens) | st.integers(300, 900), max_size=4)
    )
    draft = (*expected.tokens[:cut], *noise, *expected.tokens[cut + 1 :])
    decoded = decode(engine, encoding, draft=draft)
    assert decoded.tokens == expected.tokens
    np.testing.assert_allclose(decoded.log_probs, expected.log_probs, atol=0.01)


def test_a_right_draft_after_a_prefix_takes_one_run(exact, monkeypatch):
    engine, encoding, _ = exact
    tokens = decode(engine, encoding, width=1).tokens
    runs, run = [], Graph.run
    monkeypatch.setattr(Graph, "run", lambda *arguments: runs.append(1) or run(*arguments))
    assert decode(engine, encoding, tokens[:-8], tokens[-8:], width=1).tokens == tokens[-8:]
    assert len(runs) == 1


@pytest.mark.parametrize("name", ["whisper-base", "moonshine-tiny"])
def test_a_growing_utterance_is_heard_much_as_a_whole_one(load_engine, two_cities, name):
    engine = load_engine(name)
    whole = engine.encode(two_cities[:150_000])
    tokens = decode(engine, whole).tokens
    follower, interrupt = engine.growing_encoder(), Interrupt()
    interrupt.trigger()
    for samples in (40_000, 70_001, 100_000, 160_000):
        follower.encode(two_cities[:samples])
        with pytest.raises(CancelledError), interrupt.watching():
            follower.encode(two_cities[: samples + 50_000])
    steppers = [each.start("en", False) for each in (whole, follower.encode(two_cities[:150_000]))]
    differences = []
    for token in tokens:
        first, second = (probabilities(stepper.logits) for stepper in steppers)
        differences.append(np.abs(first - second).max())
        for stepper in steppers:
            stepper.advance([0], [token])
    assert 0 < np.mean(differences) < 0.05
