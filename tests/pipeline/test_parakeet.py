"""Parakeet in the pipeline: its language holds, it drops nothing, and it takes hotwords."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.accuracy import live_finals
from benchmarks.contestants import options_for
from benchmarks.corpus import clips, normalise, word_error_rate, word_list
from benchmarks.silences import with_silence, wordless_s
from dictation import Hotword
from dictation.audio.files import read_file
from dictation.engines.parakeet import engine as parakeet
from dictation.engines.parakeet.repairs import Decoder
from dictation.engines.protocols import ReadOptions
from dictation.hotwords.term import HIGHEST_BOOST
from dictation.letters import scripts_in
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.recording import transcribe_blocks
from tests.rig.speech import utterance


@pytest.fixture
def engine(load_engine):
    return load_engine("parakeet-v3")


@pytest.fixture
def hear(engine):
    def transcribe(audio, language="en", hotwords=(), boost=1, vad="silero"):
        options = options_for(engine, language, hotwords=hotwords, boost=boost)
        blocks = [audio] if isinstance(audio, np.ndarray) else read_file(audio)
        return transcribe_blocks(blocks, options, vad)

    return transcribe


def test_live_words_have_true_times_and_settled_ones_stay(engine, hear, two_cities):
    recognizer, options, settled = Recognizer(), options_for(engine), ()
    for samples in range(32_000, 160_000, 12_000):
        segment, count = recognizer.partial(utterance(two_cities[:samples]), options)
        assert [word.text for word in segment.words[: len(settled)]] == list(settled)
        assert not any(word.estimated for word in segment.words)
        settled = [word.text for word in segment.words[:count]]
    assert len(settled) > 10
    final = recognizer.final(utterance(two_cities[:152_000]), options).segment
    whole = [word for segment in hear(two_cities[:152_000]).segments for word in segment.words]
    assert normalise(final.text) == normalise(" ".join(word.text for word in whole))
    assert (
        np.median([abs(a.start - b.start) for a, b in zip(final.words, whole, strict=True)]) < 0.15
    )
    assert 1.1 < final.words[0].start < 1.4
    assert min(word.confidence for word in final.words) > 0.1


@pytest.mark.parametrize(
    ("sentence", "term"),
    [
        ("I write programs in C sharp.", "C#"),
        ("She works in R and D now.", "R&D"),
        ("Look up the user I D first.", "user_id"),
        ("Look up the user underscore name first.", "user_name"),
        ("Please write to anna at example dot com today.", "anna@example.com"),
        ("We moved it to Kubernetes last week.", "KuberNetes"),
    ],
)
def test_a_term_with_symbols_that_it_lacks_is_written_as_listed(hear, say, sentence, term):
    transcript = hear(say(sentence), hotwords=[Hotword(term)])
    assert term in transcript.text
    assert term in [word.hotword for word in transcript.segments[0].words]


@pytest.mark.speech
def test_a_hotword_mends_a_name(hear):
    (clip,) = (clip for clip in clips("english") if clip.text.endswith("catechism dedalus"))
    assert "Dedalus" not in hear(clip.audio).text
    assert "Dedalus" in hear(clip.audio, hotwords=[Hotword("Dedalus")]).text


@pytest.mark.speech
@pytest.mark.parametrize("language", ["en", "en,de"])
def test_accented_english_stays_in_latin_letters(engine, hear, language):
    accented = clips("spontaneous", "accent-")
    assert [scripts_in(hear(clip.audio, language).text) for clip in accented] == [{"LATIN"}] * 10
    strays = [clip for clip in accented if scripts_in(hear(clip.audio, "auto").text) != {"LATIN"}]
    for clip in strays:
        options, others = options_for(engine, language), []
        transcribe_blocks([clip.audio], options, "silero", None, others.append)
        assert others == []
        finals = list(live_finals(clip.audio, options))
        assert scripts_in("".join(final.text for final in finals)) == {"LATIN"}


@pytest.mark.speech
def test_single_words_are_right(hear):
    words = clips("spontaneous", "word-")
    assert sum(normalise(hear(clip.audio).text) == clip.text for clip in words) >= 15


@pytest.mark.speech
@pytest.mark.parametrize("language", ["de", "es", "fr", "it", "nl", "pt", "ru"])
def test_the_written_language_is_reported(hear, language):
    clip = clips("multilingual", language)[0]
    assert hear(clip.audio, "auto").language == language


@pytest.mark.speech
def test_clear_speech_in_another_language_is_kept_and_reported(engine):
    clip, others = clips("multilingual", "de")[0], []
    text = transcribe_blocks([clip.audio], options_for(engine), "silero", None, others.append).text
    assert word_error_rate([clip.text], [text]) < 20
    assert others == ["de"]


@pytest.mark.speech
@pytest.mark.parametrize(
    ("vad", "language"), [("silero", "de"), ("silero", "en"), ("webrtc", "en")]
)
def test_noise_gives_no_text(hear, vad, language):
    terms = list(map(Hotword, word_list("english/rare_words.txt")[:200]))
    texts = [hear(clip.audio, language, terms, HIGHEST_BOOST, vad).text for clip in clips("noise")]
    assert texts == [""] * 18


@pytest.mark.speech
@pytest.mark.parametrize(("before_s", "after_s"), [(0, 0), (0, 2), (0.3, 0.1), (1, 1), (2, 0.4)])
def test_no_silence_around_speech_costs_a_word(engine, hear, before_s, after_s):
    options = options_for(engine)
    for clip in [clip for clip in clips("modern") if clip.seconds < 5][:2]:
        audio = with_silence(clip.audio, before_s, after_s)
        assert wordless_s(audio, hear(audio).segments) == 0
        assert wordless_s(audio, list(live_finals(audio, options))) == 0


@pytest.mark.parametrize("stretch", [(0, 99), (0, 2.6), (2.6, 4.6), (6.3, 99)])
@pytest.mark.parametrize("fault", ["reluctant", "deaf"])
def test_speech_that_the_model_passes_over_comes_back(
    engine, hear, two_cities, monkeypatch, stretch, fault
):
    """The real fault comes once in dozens of clips, and not alike on every processor."""
    audio = two_cities[:135_000]  # to the pause after "foolishness"
    expected = normalise(hear(audio).text)
    encode, encoders = parakeet._GrowingEncoder.encode, []

    def encode_with_fault(self, samples, may_refresh=False):
        encoding = encode(self, samples)
        encoders.append(self)
        frames, weights = encoding.frames.copy(), encoding.blank_weights.copy()
        struck = slice(*(round(edge * 12.5) for edge in stretch))
        if self is encoders[0] and fault == "deaf":
            frames[struck] = encode(engine.growing_encoder(), samples * 0).frames[struck]
        elif self is encoders[0]:
            weights[struck] = 1e12
        return replace(encoding, frames=frames, blank_weights=weights)

    monkeypatch.setattr(parakeet._GrowingEncoder, "encode", encode_with_fault)
    assert word_error_rate([expected], [hear(audio).text]) < 5
    assert any(each is not encoders[0] for each in encoders) == (fault == "deaf")


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("It was the dark power of the sea.", "dark power of"),
        ("It was very very dark.", "very very"),
    ],
)
def test_a_word_at_a_seam_is_doubled_only_if_it_was_said_twice(
    engine, say, said, expected, monkeypatch
):
    speech = utterance(np.concatenate(list(read_file(say(said)))))
    decode = Decoder.decode

    def doubling(decoder, sound):
        found = decode(decoder, sound)
        if decoder.utterance is speech and "power" in said:
            start = found.tokens.index(engine.tokens.pieces.index(b" po"))
            return found.until(start + 2).followed_by(found.since(start))
        return found

    monkeypatch.setattr(Decoder, "decode", doubling)
    decoder = Decoder(engine, engine.encode, speech, ReadOptions(languages=("en",)), None)
    found, _ = decoder.decode_all(replace(engine.encode(speech.audio), last_seam_s=9))
    assert expected in normalise(engine.tokens.text(found.tokens))
