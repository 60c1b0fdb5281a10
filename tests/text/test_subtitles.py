from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from dictation import Segment, Transcript, Word
from dictation.text.caption_lines import CaptionLines
from dictation.text.formats import formatted
from dictation.text.subtitles import cues_of, width


def segment(words, start=0.0, pace=0.3, source=""):
    timed = tuple(
        Word(text=text, start=start + i * pace, end=start + (i + 1) * pace, confidence=1)
        for i, text in enumerate(words.split() if isinstance(words, str) else words)
    )
    text = " ".join(word.text for word in timed)
    return Segment(
        text=text, start=start, end=timed[-1].end, language="en", words=timed, source=source
    )


def transcript(*segments):
    return Transcript(text="", language="en", segments=segments)


WORDS = st.lists(
    st.text("abc漢한.,", min_size=1, max_size=9) | st.just("x" * 100), min_size=1, max_size=40
)


@given(st.lists(st.tuples(WORDS, st.floats(0, 4000), st.floats(0, 9)), max_size=4))
def test_cues_keep_every_letter_and_stay_within_bounds(said):
    cues = cues_of(segment(*each) for each in said)
    assert all(len(cue.lines) <= 2 and max(map(width, cue.lines)) <= 42 for cue in cues)
    assert all(0 < cue.end - cue.start <= 7.0001 for cue in cues)
    assert all(first.end <= second.start for first, second in pairwise(cues))
    shown = "".join(line for cue in cues for line in cue.lines).replace(" ", "")
    assert sorted(shown) == sorted("".join(word for words, _, _ in said for word in words))


def test_breaks_fall_at_sense():
    said = "We met at the old station in the rain. "
    said += "Nobody had brought an umbrella, so we ran to the car and drove home."
    assert [cue.lines for cue in cues_of([segment(said)])] == [
        ("We met at the old station in the rain.",),
        ("Nobody had brought an umbrella,", "so we ran to the car and drove home."),
    ]


def test_chinese_breaks_after_its_own_commas_and_gets_no_spaces():
    words = [*"今天的天气非常好我们一起出去", "玩，", *"然后再去公园里散步看花", "吧。"]
    (cue,) = cues_of([segment(words, pace=0.2)])
    assert cue.lines == ("今天的天气非常好我们一起出去玩，", "然后再去公园里散步看花吧。")


def test_text_is_never_markup_and_estimates_are_marked():
    said = transcript(segment("<b>a</b> & b --> c", start=3599.5, source="Mic"))
    assert formatted(said, "vtt", "") == (
        "WEBVTT\n\nNOTE Times within a sentence are estimates.\n\n"
        "00:59:59.500 --> 01:00:01.300\nMic: &lt;b&gt;a&lt;/b&gt; &amp; b --&gt; c\n\n"
    )
    assert (
        formatted(said, "srt", "") == "1\n00:59:59,500 --> 01:00:01,300\nMic: ‹b>a‹/b> & b → c\n\n"
    )


@given(st.lists(st.tuples(WORDS, WORDS, st.booleans()), max_size=12))
def test_what_has_settled_in_a_caption_never_moves(readings):
    lines, settled, before = CaptionLines(lambda text: width(text) <= 20), [], []
    for more, loose, is_final in readings:
        settled = settled + more[:3]
        lines.show("", settled + loose, len(settled), (0, 1), is_final)
        now = [line.text[: line.settled] for line in lines.lines() if line.settled]
        assert now[: len(before)][:-1] == before[:-1]
        assert not before or now[len(before) - 1].startswith(before[-1])
        assert all(width(line.text) <= 20 for line in lines.lines())
        before, settled = now, [] if is_final else settled
