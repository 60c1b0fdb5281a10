"""Real models on real speech, through the public API."""

import numpy as np
import pytest
import soxr

from benchmarks.contestants import MAKERS_MOONSHINE, model_path
from benchmarks.corpus import clips, normalise, word_error_rate, word_list
from benchmarks.hard_audio import unbroken_passages, without_pauses
from dictation import DictationError, Transcriber
from dictation.hotwords.term import HIGHEST_BOOST


def test_a_recording_longer_than_the_model_s_limit(transcriber, two_cities):
    transcript = transcriber.transcribe(two_cities)
    text = normalise(transcript.text)
    assert text.startswith("it was the best of times")
    assert text.endswith("degree of comparison only")
    assert text.count("it was") == 10
    times = [t for s in transcript.segments for word in s.words for t in (word.start, word.end)]
    assert times == sorted(times)
    assert 40 < times[-1] < len(two_cities) / 16_000


def test_samples_in_another_rate_and_type(transcriber, two_cities):
    loud = (soxr.resample(two_cities[:80_000], 16_000, 48_000) * 32767).astype(np.int16)
    on_the_right = np.column_stack([np.zeros_like(loud), loud])
    assert "best of times" in transcriber.transcribe(on_the_right, sample_rate=48_000).text


@pytest.mark.parametrize("samples", [np.zeros(0), np.zeros(160_000), np.full(16_000, np.nan)])
def test_silence_gives_nothing(transcriber, samples):
    assert transcriber.transcribe(samples).segments == ()


def test_samples_the_wrong_way_round_are_refused(transcriber):
    with pytest.raises(DictationError, match=r"\[samples, channels\]"):
        transcriber.transcribe(np.zeros((2, 16_000)))


@pytest.mark.speech
@pytest.mark.parametrize("vad", ["silero", "webrtc"])
@pytest.mark.parametrize("boost", [0, 1, HIGHEST_BOOST])
def test_noise_gives_no_text(model, vad, boost):
    terms = word_list("english/rare_words.txt")[:200] if boost else []
    transcriber = Transcriber(model_path(model), hotwords=terms, boost=boost, vad=vad)
    texts = {clip.path.name: transcriber.transcribe(clip.audio).text for clip in clips("noise")}
    assert len(texts) == 18
    assert {name: text for name, text in texts.items() if text} == {}


@pytest.mark.speech
def test_single_words_are_not_lost(transcriber, model):
    words = clips("spontaneous", "word-")
    right = sum(normalise(transcriber.transcribe(clip.path).text) == clip.text for clip in words)
    assert right >= (15 if model == "whisper-base" else 14)


@pytest.mark.speech
@pytest.mark.parametrize(
    ("name", "singly"),
    [
        ("parakeet-v3", np.asarray),
        ("whisper-base", np.asarray),
        # Moonshine errs more in a sentence whose own pauses are taken out, with no cut in it.
        (MAKERS_MOONSHINE, without_pauses),
    ],
)
def test_unbroken_speech_loses_and_doubles_nothing_at_the_cuts(load_transcriber, name, singly):
    transcriber = load_transcriber(name, language="en")
    transcriber.set_hotwords(())
    sentences, passage = next(unbroken_passages(clips("english")[::8]))
    references = [" ".join(clip.text for clip in sentences)]
    apart = " ".join(transcriber.transcribe(singly(clip.audio)).text for clip in sentences)
    unbroken = transcriber.transcribe(passage)
    assert len(unbroken.segments) >= 3
    assert word_error_rate(references, [unbroken.text]) <= word_error_rate(references, [apart]) + 3


@pytest.mark.speech
def test_each_file_s_language_is_detected_afresh(load_transcriber):
    transcriber = load_transcriber("whisper-base", language="auto")
    for language in ("de", "ja", "es"):
        assert transcriber.transcribe(clips("multilingual", language)[0].path).language == language


@pytest.mark.speech
def test_translation_writes_english(load_transcriber):
    spanish = clips("multilingual", "es")[0]
    text = load_transcriber("whisper-base", translate=True).transcribe(spanish.path).text
    assert {"the", "of", "and", "to", "is"} & set(text.split())
    assert not {"el", "la", "de", "que"} & set(text.split())


@pytest.mark.speech
@pytest.mark.parametrize("name", ["whisper-base", "parakeet-v3"])
def test_a_change_of_language_with_no_pause_loses_neither_sentence(load_transcriber, name):
    english = next(clip for clip in clips("english") if 4 < clip.seconds < 6)
    german = min(clips("multilingual", "de"), key=lambda clip: clip.seconds)
    parts = [without_pauses(clip.audio) for clip in (english, german)]
    audio = np.concatenate(
        [0.05 * parts[0] / parts[0].std(), np.zeros(6000), 0.05 * parts[1] / parts[1].std()]
    )
    text = load_transcriber(name, language="auto").transcribe(audio).text
    assert word_error_rate([f"{english.text} {german.text}"], [text]) < 30


@pytest.mark.speech
def test_a_clause_that_whisper_passes_over_in_a_file_is_read_again(load_transcriber):
    sentences = clips("english-extra")[16:22]
    audio = np.concatenate([without_pauses(clip.audio) for clip in sentences])
    text = load_transcriber("whisper-base", language="en").transcribe(audio).text
    assert word_error_rate([" ".join(clip.text for clip in sentences)], [text]) < 7


@pytest.mark.speech
@pytest.mark.parametrize("language", ["ru", "de", "es"])
def test_music_is_not_described_in_other_languages(load_transcriber, language):
    transcriber = load_transcriber("whisper-base", language=language)
    assert [transcriber.transcribe(clip.audio).text for clip in clips("noise", "music")] == ["", ""]
