"""The search on made-up decoders, whose best text is known."""

import numpy as np
import pytest

from dictation import Hotword
from dictation.decoding.forcing import Text, log_probs_of
from dictation.decoding.guards import has_looped, repeating_tokens
from dictation.decoding.search import Hypothesis, search
from dictation.decoding.tokens import TokenTable
from dictation.hotwords.bias import Bias
from dictation.hotwords.lexicon import Lexicon
from dictation.hotwords.proposals import search_terms

PIECES = ["", " go", " no", " far", " off", " C", "#", " see", " Sh", "awn", "aun", "a", ",", " on"]
TABLE = TokenTable([p.encode() for p in PIECES], end=0, suppressed=frozenset({PIECES.index("#")}))


class Scripted:
    """`script` gives the probabilities after each text. Any other text ends."""

    def __init__(self, script):
        self._script = script
        self._rows = [""]

    @property
    def logits(self):
        choices = [self._script(text) or {"": 1} for text in self._rows]
        return np.log([[row.get(p, 1e-12) for p in PIECES] for row in choices]).astype(np.float32)

    def advance(self, parents, tokens):
        self._rows = [self._rows[p] + PIECES[t] for p, t in zip(parents, tokens, strict=True)]


def decode(script, *hotwords, width=4, **options):
    bias = Bias(Lexicon(hotwords), TABLE, 1.0) if hotwords else None
    return search(Scripted(script), TABLE, budget=20, width=width, bias=bias, **options)


def text(script, *hotwords, **options):
    return TABLE.text(decode(script.get, *hotwords, **options).tokens).strip()


def test_a_beam_finds_what_greedy_misses():
    script = {
        "": {" go": 0.6, " no": 0.4},
        " go": {" far": 0.4, " off": 0.3, " on": 0.3},
    }
    assert text(script, width=1) == "go far"
    assert text(script, width=4) == "no"


NAMES = {"": {" Sh": 1}, " Sh": {"awn": 0.9, "aun": 0.1}}


def test_a_hotword_wins_without_changing_the_confidence():
    assert text(NAMES) == "Shawn"
    decoded = decode(NAMES.get, Hotword("Shaun"))
    assert TABLE.text(decoded.tokens) == " Shaun"
    assert np.exp(sum(decoded.log_probs)) == pytest.approx(0.1, rel=0.01)


def test_the_boost_is_taken_back_if_the_word_is_not_the_whole_term():
    assert text(NAMES, Hotword("Shaunessy")) == "Shawn"
    assert text(NAMES | {" Shaun": {"a": 1}}, Hotword("Shaun")) == "Shawn"


def test_a_negative_strength_suppresses_a_word():
    sure = NAMES | {" Sh": {"awn": 0.999, "aun": 0.001}}
    assert text(sure, Hotword("Shawn", strength=-1)) == "Shaun"


def test_the_sound_decides_between_two_listed_terms():
    assert text(NAMES, Hotword("Shaun"), Hotword("Shawn")) == "Shawn"


def test_a_term_beats_a_spelling_that_the_model_is_sure_of_but_not_the_sound():
    assert text(NAMES | {" Sh": {"awn": 0.995, "aun": 0.005}}, Hotword("Shaun")) == "Shaun"
    assert text(NAMES | {" Sh": {"awn": 1, "aun": 1e-5}}, Hotword("Shaun")) == "Shawn"


def test_a_suppressed_symbol_is_written_only_inside_a_hotword():
    script = {"": {" C": 1}, " C": {"#": 0.9, "": 0.1}}
    assert text(script) == text(script, Hotword("Shaun")) == "C"
    assert text(script, Hotword("C#")) == "C#"


def test_texts_that_are_scored_together_get_their_own_log_probabilities():
    script = NAMES | {" Shaun": {" on": 0.5, " off": 0.5}}
    texts = [Text(b" shawn"), Text(b" shaun", [PIECES.index(" on")]), Text(b" go", floor=-9)]
    scores = log_probs_of(Scripted(script.get), TABLE, texts)
    assert scores == pytest.approx([np.log(0.9), np.log(0.05), -9], abs=0.01)


def test_the_biased_search_finds_whole_favoured_terms_down_to_its_floor():
    script = {"": {" Sh": 0.999, " far": 0.001}} | {" Sh": NAMES[" Sh"]}
    terms = [*map(Hotword, ("Shaun", "far", "Shaunessy", "go")), Hotword("Shawn", 0)]

    def found(floor):
        searched = search_terms(Scripted(script.get), TABLE, Lexicon(terms), floor)
        return [each.hotword.term for each in searched]

    assert (found(-10), found(-5)) == (["Shaun", "far"], ["Shaun"])


def test_a_loop_is_bounded_noticed_and_broken():
    def looping(so_far):
        return {" no": 0.999, " off": 0.001} if "off" not in so_far else None

    looped = decode(looping)
    assert len(looped.tokens) == 20
    assert has_looped(looped)
    assert TABLE.text(decode(looping, banned=repeating_tokens).tokens) == " no off"


def test_repeats_that_end_by_themselves_are_no_loop():
    assert not has_looped(Hypothesis((2, 12) * 5, (0.0,) * 11, ended=True))
    assert not has_looped(Hypothesis(tuple(range(12)), (0.0,) * 12, ended=False))
