"""Hotwords on real models: they mend the user's words, and nothing else suffers."""

import numpy as np
import pytest

from benchmarks.corpus import clips, normalise, word_error_rate, word_list
from dictation import Hotword
from dictation.hotword import HIGHEST_BOOST, HIGHEST_STRENGTH
from dictation.pipeline.recognizer import Options, Recognizer
from tests.rig.speech import utterance


def heard(transcriber, audio, *hotwords, boost=1):
    transcriber.set_hotwords(hotwords, boost=boost)
    return transcriber.transcribe(audio).text


def test_without_hotwords_the_tokens_are_those_of_the_plain_search(model, load_engine, two_cities):
    speech = utterance(two_cities[:160_000])
    plain, emptied = (Recognizer(load_engine(model), Options(language="en")) for _ in range(2))
    emptied.set_hotwords([Hotword("wysdom"), Hotword("times", -1)], HIGHEST_BOOST)
    assert emptied.final(speech) != plain.final(speech)
    emptied.set_hotwords([])
    assert emptied.final(speech) == plain.final(speech)


def test_a_negative_strength_keeps_a_word_out(transcriber, two_cities):
    assert "wisdom" in heard(transcriber, two_cities[:160_000])
    text = heard(transcriber, two_cities[:160_000], Hotword("wisdom", -HIGHEST_STRENGTH))
    assert "wisdom" not in normalise(text).split()
    assert "worst of times" in text


@pytest.mark.parametrize(
    ("sentence", "hotword"),
    [
        ("Please run cube control now.", Hotword("kubectl", sounds_like=("cube control",))),
        ("I write programs in C sharp.", Hotword("C#")),
    ],
)
def test_a_spoken_form_writes_the_term(transcriber, say, sentence, hotword):
    assert hotword.term in heard(transcriber, say(sentence), hotword)


def test_a_listed_drug_does_not_replace_its_near_namesake(load_transcriber, say):
    transcriber = load_transcriber("parakeet-v3", language="en")
    both = ("hydralazine", "hydroxyzine")
    for said, other in (both, both[::-1]):
        speech = say(f"The patient takes {said} every day.")
        assert other not in heard(transcriber, speech, other)
        assert other not in heard(transcriber, speech, *both)


def test_near_namesakes_that_are_both_listed_are_told_apart(load_transcriber, say):
    """With one of them listed, whisper-base can swap them: see docs/hotwords.md."""
    transcriber = load_transcriber("whisper-base", language="en")
    both = ("hydralazine", "hydroxyzine")
    speech = {said: say(f"The patient takes {said} every day.") for said in both}
    assert "hydralazine" not in heard(transcriber, speech["hydroxyzine"], "hydralazine")
    assert [said for said in both if said in heard(transcriber, speech[said], *both)] == list(both)


@pytest.mark.speech
@pytest.mark.parametrize(
    ("clip", "term"),
    [("ja-commonvoice-38833628", "幽霊"), ("zh-aishell-2", "年限"), ("ru-golos-01", "Синергия")],
)
def test_terms_in_other_scripts(load_transcriber, clip, term):
    transcriber = load_transcriber("whisper-base", language=clip[:2])
    path = clips("multilingual", clip)[0].path
    assert term not in heard(transcriber, path)
    assert term in heard(transcriber, path, term)


@pytest.mark.speech
@pytest.mark.parametrize("seconds", [0.05, 0.3, 2])
def test_an_empty_press_never_types_the_list(transcriber, seconds):
    terms = word_list("distractors.txt")[:200]
    (cough,) = clips("noise", "cough")
    for sound in (np.zeros(32_000, np.float32), cough.audio):
        assert heard(transcriber, sound[: int(seconds * 16_000)], *terms, boost=HIGHEST_BOOST) == ""


@pytest.mark.speech
def test_absent_terms_do_no_harm_and_the_highest_strength_does_not_recite(transcriber):
    sentences = clips("english-extra")[::7]
    said = {word for clip in sentences for word in clip.text.split()}
    absent = [word for word in word_list("distractors.txt")[::9] if word not in said][:1000]

    def error_rate(strength, boost):
        hotwords = [Hotword(term, strength) for term in absent]
        texts = [heard(transcriber, clip.audio, *hotwords, boost=boost) for clip in sentences]
        return word_error_rate((clip.text for clip in sentences), texts)

    plain = error_rate(1, boost=0)
    assert error_rate(1, boost=1) <= plain + 0.5
    assert error_rate(HIGHEST_STRENGTH, HIGHEST_BOOST) <= plain + 10
