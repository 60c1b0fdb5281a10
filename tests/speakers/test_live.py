import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictation.app.captions.echoes import without_echo
from dictation.app.captions.figures import Figures
from dictation.audio.echo import Canceller
from dictation.pipeline.events import event_of
from dictation.pipeline.finishing import Finishing
from dictation.speakers.tracker import Tracker
from dictation.text.caption_lines import CaptionLines
from dictation.text.style import Part
from dictation.transcript import Segment, Word
from tests.rig.speech import utterance
from tests.rig.talks import turns

WRITE = Finishing(polish=True, parts=frozenset({Part.WRITTEN_FORMS})).segment


def segment_of(words):
    text = " ".join(word.text for word in words)
    return Segment(text=text, start=0, end=0, language="en", words=tuple(words))


def timed(text, start=0):
    words = enumerate(text.split(), start)
    return [Word(text=word, start=n, end=n + 1, confidence=1) for n, word in words]


def test_a_change_of_speaker_starts_a_line_and_moves_no_settled_word(
    load_transcriber, two_cities, say
):
    audio = np.concatenate(turns(two_cities, say)[:3])
    heard = load_transcriber("whisper-tiny.en").transcribe(audio)
    words = [word for segment in heard.segments for word in segment.words]
    tracker, lines, before = Tracker(), CaptionLines(lambda text: True), ""
    for count in range(1, len(words) + 1):
        settled = max(0, count - 4)
        now = tracker.labelled(segment_of(words[:count]), utterance(audio), settled).words
        lines.show("", [w.text for w in now], settled, (0, 1), False, [w.speaker for w in now])
        firm = "\n".join(line.text[: line.settled] for line in lines.lines()).strip()
        assert firm.startswith(before)
        before = firm
    assert [(line.text.split()[:3], line.voice) for line in lines.lines()] == [
        (["It", "was", "the"], 0),
        (["Speaker", "2:", "Please"], 1),
        (["Speaker", "1:", "It"], 0),
    ]


def shown(text, lag=2):
    figures, words = Figures(), timed(text)
    partials = [event_of(segment_of(words[:n]), max(0, n - lag)) for n in range(1, len(words) + 1)]
    return [figures.written(event, WRITE) for event in [*partials, event_of(segment_of(words))]]


def test_numbers_are_figures_before_they_settle():
    *_, partial, final = shown("He was born in nineteen seventy five and grew up here.")
    assert final.text == "He was born in 1975 and grew up here."
    assert "1975" in [word.text for word in partial.words[: partial.settled]]


SPOKEN = "in nineteen seventy five one hundred and dollars March fifth at point cat. the"


@pytest.mark.slow
@given(st.lists(st.sampled_from(SPOKEN.split()), min_size=1, max_size=12), st.integers(0, 3))
def test_figures_never_change_a_settled_word(texts, lag):
    before = []
    for event in shown(" ".join(texts), lag):
        assert [word.text for word in event.words[: len(before)]] == before
        assert event.settled >= len(before)
        before = [word.text for word in event.words[: event.settled]]


@pytest.mark.parametrize("speakers_come_late_s", [0, 0.3, None])
def test_the_echo_goes_and_the_user_stays_also_if_the_speakers_fail(
    two_cities, say, speakers_come_late_s
):
    his, hers = turns(two_cities, say)[:2]
    far = np.pad(his, (0, len(hers)))
    near = 0.5 * np.roll(far, 300) + np.pad(hers, (len(his), 0))
    canceller, cleaned = Canceller(), []
    for start in range(0, len(near), 512):
        if speakers_come_late_s is not None and start >= 16_000 * speakers_come_late_s:
            canceller.played(far[start : start + 512])
        cleaned.append(canceller.heard(near[start : start + 512]))
    cleaned = np.concatenate([*cleaned, canceller.flush()])
    assert len(cleaned) == len(near)
    echo, own = slice(32_000, len(his)), slice(len(his), None)
    assert cleaned[own].std() > 0.8 * near[own].std()
    assert speakers_come_late_s is None or cleaned[echo].std() < 0.1 * near[echo].std()


@pytest.mark.parametrize(
    ("heard", "start", "kept"),
    [
        ("That was the gate of. No, I disagree.", 0, "No, I disagree."),
        ("It was the age of wisdom.", 9, "It was the age of wisdom."),
        ("Was it? I think that is a page too many.", 0, "Was it? I think that is a page too many."),
        ("Cage.", 3, "Cage."),
    ],
)
def test_only_what_was_just_played_is_taken_for_an_echo(heard, start, kept):
    played = timed("It was the age of wisdom.")
    assert segment_of(without_echo(timed(heard, start), played)).text == kept


def test_with_headphones_the_microphone_is_left_as_it_is(two_cities, say):
    his, hers = turns(two_cities, say)[:2]
    canceller, cleaned = Canceller(), []
    for start in range(0, len(hers), 512):
        canceller.played(his[start : start + 512])
        cleaned.append(canceller.heard(hers[start : start + 512]))
    assert np.array_equal(np.concatenate([*cleaned, canceller.flush()]), hers)


def test_a_scrap_of_echo_does_not_take_the_microphone_s_label(two_cities, say):
    his, hers = turns(two_cities, say)[:2]
    tracker = Tracker(source="Mic")
    tracker.labelled(segment_of(timed("Yeah.")), utterance(his))
    said = tracker.labelled(segment_of(timed("Please send the report.")), utterance(hers))
    assert {word.speaker for word in said.words} == {""}
