"""Hotwords on real models: they mend the user's words, and nothing else suffers."""

import numpy as np
import pytest
import soundfile
import soxr

from benchmarks.contestants import options_for
from benchmarks.corpus import clips, normalise, word_error_rate, word_list
from dictation import Hotword
from dictation.hotwords.term import HIGHEST_BOOST, HIGHEST_STRENGTH
from dictation.pipeline.recognizer import Recognizer
from tests.rig.speech import utterance


def heard(transcriber, audio, *hotwords, boost=1):
    transcriber.set_hotwords(hotwords, boost=boost)
    return transcriber.transcribe(audio).text


def test_without_hotwords_the_tokens_are_those_of_the_plain_search(model, load_engine, two_cities):
    speech = utterance(two_cities[:160_000])
    plain = options_for(load_engine(model))
    listed = plain.with_hotwords([Hotword("wysdom"), Hotword("times", -1)], HIGHEST_BOOST)
    first, biased, emptied = (
        Recognizer().final(speech, each) for each in (plain, listed, listed.with_hotwords([]))
    )
    assert first == emptied != biased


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


@pytest.fixture(params=["parakeet-v3", "whisper-base"])
def good_transcriber(request, load_transcriber):
    return load_transcriber(request.param, language="en")


@pytest.mark.parametrize(
    ("said", "term"),
    [("[[S@v'O:n]]", "Siobhan"), ("[[v'OItSEk]]", "Wojciech"), ("[[@p'Iks@ban]]", "apixaban")],
)
def test_a_term_is_known_by_its_sound_and_leaves_nothing_behind(good_transcriber, say, said, term):
    text = heard(good_transcriber, say(f"Please ask about {said} before lunch."), term)
    assert normalise(text) == f"please ask about {term.lower()} before lunch"
    assert term in text


@pytest.mark.parametrize(
    ("sentence", "term"),
    [
        ("She takes prednisolone every day.", "prednisone"),
        ("She takes prednisone every day.", "prednisolone"),
        ("The patient takes hydralazine every day.", "hydroxyzine"),
        ("I can see sharp edges on it.", "C#"),
        ("We win every game at home.", Hotword("Nguyen", 2)),
        ("It is not even half past two.", "Aoibhinn"),
    ],
)
def test_one_real_word_is_not_swapped_for_another(good_transcriber, say, sentence, term):
    assert heard(good_transcriber, say(sentence), term) == heard(good_transcriber, say(sentence))


def test_a_snippet_s_trigger_is_listened_for(load_transcriber, say):
    transcriber, speech = load_transcriber("whisper-base", language="en"), say("[[p'UkIN l'INg]]")
    snippet = Hotword("booking link", replacement="example.com/book")
    assert "booking link" not in heard(transcriber, speech).lower()
    assert heard(transcriber, speech, snippet) == "example.com/book"


def test_a_list_changes_no_word_but_those_that_a_term_replaces(good_transcriber, say):
    speech = say("The build is failing, so ask [[S@v'O:n]] about the fouled cache.")
    plain = heard(good_transcriber, speech)
    terms = ["Siobhan", "Foulkes", "Fowling Street", "Bildung", "Askari", "Cachet Labs"]
    good_transcriber.set_hotwords(terms)
    words = good_transcriber.transcribe(speech).segments[0].words
    own = (next(e for e in w.alternatives if not e.hotword) if w.hotword else w for w in words)
    assert [word.hotword for word in words if word.hotword] == ["Siobhan"]
    assert " ".join(each.text for each in own) == plain


def test_a_term_that_won_keeps_the_model_s_own_words(good_transcriber, say):
    speech = say("Please ask about [[S@v'O:n]] before lunch.")
    plain = heard(good_transcriber, speech)
    good_transcriber.set_hotwords(["Siobhan"])
    words = good_transcriber.transcribe(speech).segments[0].words
    (word,) = (word for word in words if word.hotword)
    own = next(each for each in word.alternatives if not each.hotword)
    assert " ".join(own.text if each is word else each.text for each in words) == plain


def test_a_term_stays_whole_and_in_place_while_the_words_settle(load_engine, say):
    options = options_for(load_engine("whisper-base"), hotwords=[Hotword("apixaban")])
    recognizer = Recognizer()
    sentence = (
        "Please ask about [[@p'Iks@ban]] before lunch, and tell me what they say this evening."
    )
    audio, rate = soundfile.read(say(sentence), dtype="float32")
    audio, settled = soxr.resample(audio, rate, 16_000), []
    for end in range(8_000, len(audio), 8_000):
        segment, count = recognizer.partial(utterance(audio[:end]), options)
        words = [word.text for word in segment.words] if segment else []
        assert words[: len(settled)] == settled
        settled = words[:count]
    final = [word.text for word in recognizer.final(utterance(audio), options).segment.words]
    assert "apixaban" in settled
    assert final[: len(settled)] == settled
