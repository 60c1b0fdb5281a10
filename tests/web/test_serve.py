"""`dictation serve`, in a process of its own, called by OpenAI's client."""

import base64
import io
import math
import signal
import stat
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openai
import pytest
import soundfile
from openai.types.audio import TranscriptionDiarized, TranscriptionVerbose, TranslationVerbose

from benchmarks.contestants import MAKERS_MOONSHINE, model_path
from dictation.models.catalogue import ALL_LANGUAGES
from dictation.web.api.languages import NAMES
from tests.rig.talks import turns
from tests.web.conftest import KEY, client_for, running

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:deprecated")]


def wav(*parts):
    quiet = np.zeros(24_000, np.float32)
    sound = np.concatenate([each for part in parts for each in (quiet, part)][1:])
    soundfile.write(file := io.BytesIO(), sound, 16_000, format="WAV")
    return "speech.wav", file.getvalue()


def printed(process, title):
    return process.stdout.readline().removeprefix(f"{title}: ").strip()


@pytest.fixture(scope="module")
def client(tmp_path_factory, load_engine):
    load_engine("whisper-tiny")  # which installs it
    arguments = ("serve", "--port", 0, "--model", "whisper-tiny")
    with running(tmp_path_factory.mktemp("home"), *arguments, DICTATION_API_KEY=KEY) as process:
        address = printed(process, "Address")
        assert KEY not in printed(process, "Key")
        yield client_for(address)


@pytest.fixture
def transcribe(client):
    return lambda file, **fields: client.audio.transcriptions.create(
        file=file, **{"model": "whisper-1"} | fields
    )


@pytest.fixture(scope="module")
def short(two_cities):
    """ "It was the best of times" """
    return wav(two_cities[17_000:44_200])


@pytest.fixture(scope="module")
def two(two_cities):
    """That, a pause, and "it was the worst of times"."""
    return wav(two_cities[17_000:44_200], two_cities[44_200:72_000])


def test_each_format_has_the_words(transcribe, short):
    answer = transcribe(short)
    assert "best of times" in answer.text
    assert [each.code for each in answer.languages] == ["en"]
    assert answer.usage.seconds == pytest.approx(1.7)
    assert transcribe(short, response_format="text") == answer.text + "\n"
    number, times, text = transcribe(short, response_format="srt").strip().splitlines()
    assert (number, times[:7], text) == ("1", "00:00:0", answer.text)
    assert transcribe(short, response_format="vtt").startswith("WEBVTT\n\n00:00:0")


def test_verbose_json_has_the_models_own_figures(transcribe, two, load_engine):
    answer = transcribe(
        two, response_format="verbose_json", timestamp_granularities=["word"], include=["logprobs"]
    )
    answer = TranscriptionVerbose.model_validate(answer.to_dict(), strict=True)
    assert (answer.language, answer.duration) == ("english", pytest.approx(4.938))
    assert "".join(each.text for each in answer.segments) == answer.text
    assert " ".join(each.word for each in answer.words) == answer.text
    assert 3.2 < next(each for each in answer.words if each.word == "worst").start < 4.5
    log_probs = iter(each["logprob"] for each in answer.logprobs)
    assert [each.id for each in answer.segments] == [0, 1]
    for segment in answer.segments:
        text = segment.text.strip()
        assert load_engine("whisper-tiny").tokens.text(segment.tokens).strip() == text
        assert segment.avg_logprob == pytest.approx(
            np.mean([next(log_probs) for _ in segment.tokens])
        )
        assert math.log(0.3) < segment.avg_logprob < 0
        assert segment.compression_ratio == len(text) / len(zlib.compress(text.encode()))
        assert 0 < segment.no_speech_prob < 0.1


def test_every_language_has_a_name():
    assert set(ALL_LANGUAGES) <= set(NAMES)


def test_a_stream_gives_each_sentence_and_then_the_whole(transcribe, two):
    first, second, done = transcribe(two, stream=True, include=["logprobs"])
    assert "best" in first.delta
    assert "worst" in second.delta
    assert (done.type, done.text) == ("transcript.text.done", first.delta + second.delta)
    assert b"".join(bytes(each.bytes) for each in done.logprobs).decode().strip() == done.text


def test_speakers_have_letters_or_the_names_given(transcribe, two_cities, say):
    his, hers, his_next, hers_next = turns(two_cities, say)
    talk, diarized = wav(his, hers), {"response_format": "diarized_json", "language": "en"}
    answer = TranscriptionDiarized.model_validate(transcribe(talk, **diarized).to_dict())
    assert [each.speaker for each in answer.segments] == ["A", "B"]
    samples = (wav(sound[:64_000])[1] for sound in (hers_next, his_next))
    *events, done = transcribe(
        talk,
        stream=True,
        known_speaker_names=["Ada", "Charles"],
        known_speaker_references=[
            f"data:audio/wav;base64,{base64.b64encode(each).decode()}" for each in samples
        ],
        **diarized,
    )
    segments = [each for each in events if each.type == "transcript.text.segment"]
    assert [each.speaker for each in segments] == ["Charles", "Ada"]
    assert done.text == answer.text


def test_every_field_of_the_client_is_accepted(transcribe, short):
    vad = {"type": "server_vad", "threshold": 0.5, "prefix_padding_ms": 9, "silence_duration_ms": 9}
    for strategy in ("auto", vad):
        answer = transcribe(
            short,
            chunking_strategy=strategy,
            languages=["de", "en"],
            prompt="",
            stream=False,
            temperature=0.2,
            timestamp_granularities=["segment", "word"],
        )
        assert "best of times" in answer.text


def test_the_shortlist_holds(transcribe, short):
    assert transcribe(short, languages=["de", "fr"]).languages[0].code in ("de", "fr")


def test_a_requests_terms_are_for_it_alone(transcribe, short):
    filler = ", ".join(f"Zq{'x' * (n % 9)}{chr(97 + n % 26)}ol" for n in range(120))
    requests = [
        {"keywords": ["BestOfTimes"]},
        {},
        {"prompt": f"Our band is BestOfTimes, and these are its songs: {filler}."},
        {"prompt": "IT WAS THE BEST. Of Times we speak."},
    ]
    with ThreadPoolExecutor() as pool:
        texts = list(pool.map(lambda fields: transcribe(short, **fields).text, requests))
    assert ["BestOfTimes" in text for text in texts] == [True, False, True, False]
    assert texts[3] == texts[1]


def test_a_translation_is_english(client, short):
    answer = client.audio.translations.create(
        file=short, model="whisper-1", response_format="verbose_json", prompt="", temperature=0
    )
    answer = TranslationVerbose.model_validate(answer.to_dict(), strict=True)
    assert (answer.task, answer.language) == ("translate", "english")
    assert "best" in answer.text


def test_an_installed_model_can_be_named_and_no_other_is_fetched(
    client, transcribe, short, load_engine
):
    load_engine("moonshine-tiny")
    names = [each.id for each in client.models.list()]
    assert names[0] == client.models.retrieve("whisper-1").id == "whisper-tiny"
    assert "moonshine-tiny" in names
    answer = transcribe(short, model="moonshine-tiny", response_format="verbose_json")
    tokens = load_engine("moonshine-tiny").tokens
    assert tokens.text(answer.segments[0].tokens).strip() == answer.text
    with pytest.raises(openai.BadRequestError, match="cannot translate"):
        client.audio.translations.create(file=short, model="moonshine-tiny")
    with pytest.raises(openai.NotFoundError, match="is not served here"):
        client.models.retrieve("whisper-medium")


def test_silence_is_an_empty_text(transcribe):
    answer = transcribe(wav(np.zeros(16_000, np.float32)), response_format="verbose_json")
    assert (answer.text, answer.segments, answer.duration) == ("", [], 1)


def test_a_file_that_is_cut_off_is_said_to_be(client, short):
    cut = ("cut.wav", short[1][:-9000])
    answer = client.audio.transcriptions.with_raw_response.create(file=cut, model="whisper-1")
    assert "Only part of cut.wav" in answer.headers["Dictation-Warning"]
    assert "Only part of cut.wav" in answer.parse().warnings[0]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"file": ("notes.mp3", b"no sound" * 99)}, "notes.mp3 is damaged or is not audio"),
        ({"file": ("notes.mp3", b"no sound" * 99), "stream": True}, "not audio"),
        ({"file": ("empty.wav", b"")}, "empty.wav is empty"),
        ({"language": "xx"}, "no language with the code “xx”"),
        ({"response_format": "docx"}, "“docx” is no response_format"),
        ({"temperature": math.nan}, "from 0 to 1"),
        ({"keywords": ["!?"]}, "no letter or digit"),
        ({"prompt": "word " * 30_000}, "over 100,000 characters"),
        ({"timestamp_granularities": ["letter"]}, "word, segment"),
        ({"known_speaker_names": ["Ada"]}, "one reference for each"),
        ({"known_speaker_references": ["ada.wav"], "known_speaker_names": ["Ada"]}, "data URL"),
    ],
)
def test_junk_gets_a_400_that_names_the_cause(transcribe, short, fields, cause):
    with pytest.raises(openai.BadRequestError) as raised:
        transcribe(**{"file": short} | fields)
    assert cause in raised.value.body["message"]
    assert (raised.value.type, raised.value.param) == ("invalid_request_error", next(iter(fields)))


def test_a_key_is_made_kept_and_printed_and_nothing_else_is(tmp_path, short):
    arguments = ("serve", "--model", model_path(MAKERS_MOONSHINE), "--port")
    with running(tmp_path, *arguments, 0) as process:
        address, key = printed(process, "Address"), printed(process, "Key")
        answer = client_for(address, key).audio.transcriptions.create(file=short, model="any")
        assert "best of times" in answer.text
        port = address.removesuffix("/v1").rpartition(":")[2]
        with running(tmp_path, *arguments, port) as second:
            assert f"Cannot listen on 127.0.0.1, port {port}" in second.communicate()[1]
        process.send_signal(signal.SIGINT)
        assert process.communicate() == ("", "Serving tiny-en. Press Ctrl+C to stop.\n")
        assert process.returncode == 0
    (stored,) = (path for path in tmp_path.rglob("*") if path.is_file())
    assert stored.read_text() == key + "\n"
    assert stat.S_IMODE(stored.stat().st_mode) == 0o600
