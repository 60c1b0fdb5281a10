"""A recording's next utterance is encoded while the one before is decoded."""

from dataclasses import replace

import pytest

from benchmarks.contestants import options_for
from dictation.engines.parakeet.encoder import GrowingEncoder
from dictation.engines.parakeet.engine import Parakeet
from dictation.pipeline.recording import transcribe_blocks


@pytest.mark.long
def test_it_changes_no_word_and_encodes_nothing_twice(load_engine, two_cities, monkeypatch):
    options = options_for(engine := load_engine("parakeet-v3"))
    options.model.capabilities = replace(engine.capabilities, longest_s=12)
    run, runs = GrowingEncoder._run, []
    monkeypatch.setattr(GrowingEncoder, "_run", lambda *given: runs.append(run(*given)))

    def transcribe():
        runs.clear()
        return transcribe_blocks([two_cities[:480_000]], options, "silero").segments, len(runs)

    ahead = transcribe()
    monkeypatch.setattr(Parakeet, "encode_ahead", lambda engine, utterance: None)
    assert transcribe() == ahead
    assert len(ahead[0]) > 2
