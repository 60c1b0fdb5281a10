import io
from itertools import pairwise

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictation.text.recording import Line
from tests.rig.recordings import recording_of

TALK = recording_of((1, "We met ~Shiv ~on at noon."), (10, "She was ~late."))


def typed(*texts, first=0, count=1, into=TALK):
    return into.rewritten(first, count, [Line(text) for text in texts])


def times(recording, paragraph=0):
    return [(w.text, w.start, w.end) for w in recording.paragraphs[paragraph].words]


def test_a_word_that_is_typed_over_keeps_its_time_and_is_no_longer_doubtful():
    corrected = typed("She was early.", first=1)
    assert times(corrected, 1) == [("She", 10, 10.4), ("was", 10.5, 10.9), ("early.", 11, 11.4)]
    assert corrected.next_doubtful(1, 0).word.text == "Shiv"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We met Siobhán at noon.", [("Siobhán", 2, 2.9)]),
        ("We met aa bb cc at noon.", [("aa", 2, 2.3), ("bb", 2.3, 2.6), ("cc", 2.6, 2.9)]),
        ("We met Shiv on right at noon.", [("Shiv", 2, 2.4), ("on", 2.5, 2.9), ("right", 2.9, 3)]),
        ("We met at noon.", []),
    ],
)
def test_more_or_fewer_words_move_no_other(text, expected):
    assert times(typed(text)) == [*times(TALK)[:2], *expected, *times(TALK)[-2:]]


@pytest.mark.parametrize(
    "text",
    [
        "go in go on go on go on go on",
        "go in go on go on go on so on",
        "go in to go on go on go on go on",
    ],
)
def test_a_correction_in_repeated_speech_moves_no_other_word(text):
    chant = recording_of((0, "go on " * 5))
    assert times(typed(text, into=chant))[-8:-2] == times(chant)[2:-2]


def test_missed_words_go_into_the_pause_next_to_their_paragraph():
    assert times(typed("Well, She was late.", first=1), 1)[0] == ("Well,", 9.7, 10)
    assert times(typed("We met Shiv on at noon. Yes."))[-1] == ("Yes.", 3.9, 4.2)


def test_paragraphs_are_split_joined_and_emptied_without_losing_a_time():
    split = typed("We met", "Shiv on at noon.")
    assert times(split, 0) + times(split, 1) == times(TALK)
    assert typed("We met Shiv on at noon.", count=2, into=split) == TALK
    emptied = typed("", count=2)
    assert emptied.exported("srt") == b""
    assert typed(*(each.line.text for each in TALK.paragraphs), into=emptied) == TALK


def test_chinese_is_corrected_letter_by_letter():
    corrected = typed("我们在上海。", into=recording_of((0, "我 们 再 上 海。"), language="zh"))
    assert times(corrected)[2] == ("在", 1, 1.4)
    assert corrected.exported("srt").decode().splitlines()[2] == "我们在上海。"


def test_words_are_found_by_time_and_by_place():
    spoken = [TALK.word_spoken_at(seconds) for seconds in (0.5, 1, 2.2, 7, 99)]
    assert [place and place.word.text for place in spoken] == [None, "We", "Shiv", "noon.", "late."]
    assert [TALK.word_at(0, offset).word.text for offset in (0, 2, 3)] == ["We", "We", "met"]
    assert typed("").word_at(0, 0) is None


def test_doubtful_words_are_gone_through_both_ways_and_round_the_end():
    assert TALK.next_doubtful(0, 11)[:3] == (0, 12, 14)
    assert TALK.next_doubtful(1, 13).word.text == "Shiv"
    assert TALK.next_doubtful(0, 7, backward=True).word.text == "late."
    assert recording_of((0, "All clear.")).next_doubtful(0, 0) is None


def test_every_export_has_the_corrections_the_paragraphs_and_the_speakers():
    lines = [
        Line("We met", "Ann"),
        Line("Siobhán at noon.", "Ann"),
        Line(""),
        Line("She was late.", "Bo"),
    ]
    corrected = TALK.rewritten(0, 2, lines)
    expected = [
        "00:00:01 Ann: We met",
        "00:00:02 Ann: Siobhán at noon.",
        "00:00:10 Bo: She was late.",
    ]
    text = corrected.exported("paragraphs").decode()
    assert text == "\n".join(f"[{each[:8]}]{each[8:]}\n" for each in expected)
    assert "**00:00:02** Ann: Siobhán at noon." in corrected.exported("markdown").decode()
    document = docx.Document(io.BytesIO(corrected.exported("docx")))
    assert [each.text for each in document.paragraphs] == ["talk", *expected]
    assert corrected.exported("srt").decode().split("\n\n")[:3] == [
        "1\n00:00:01,000 --> 00:00:02,000\nAnn: We met",
        "2\n00:00:02,000 --> 00:00:04,200\nSiobhán at noon.",
        "3\n00:00:10,000 --> 00:00:11,700\nBo: She was late.",
    ]


def test_a_recording_without_speech_can_be_typed_into():
    assert typed("Music.", into=recording_of()).exported("paragraphs") == b"[00:00:00] Music.\n"


WORDS = st.lists(
    st.sampled_from(["We", "met", "at", "noon.", "was", "x", "-", "海", ""]), max_size=6
)
EDITS = st.tuples(st.integers(0, 5), st.integers(1, 3), st.lists(WORDS, min_size=1, max_size=3))


@given(st.lists(EDITS, max_size=5))
def test_after_any_edits_every_heard_word_has_one_owner_and_times_run_forward(edits):
    recording = TALK
    for first, count, lines in edits:
        first %= len(recording.paragraphs)
        count = min(count, len(recording.paragraphs) - first)
        recording = typed(*map(" ".join, lines), first=first, count=count, into=recording)
    owned = [index for each in recording.paragraphs for index in each.own]
    assert owned == list(range(len(TALK.heard)))
    for each in recording.paragraphs:
        assert "".join(word.text for word in each.words) == each.line.text.replace(" ", "")
        assert all(0 <= a.start <= a.end <= b.start for a, b in pairwise(each.words))
