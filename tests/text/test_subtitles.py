import io
import re
from dataclasses import replace
from itertools import pairwise

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictation import Segment, Transcript, Word
from dictation.text.caption_lines import CaptionLines
from dictation.text.chinese import in_one_script
from dictation.text.formats import file_contents, formatted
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


def test_japanese_breaks_between_words_and_keeps_its_spelling():
    text = "私はきのう東京の図書館でiPhoneを3台見ましたが"
    text += "それはとても古いものだったので買いませんでした。"
    words = re.findall(r"[A-Za-z]+|\D\d*。?", text)
    for first in range(0, 12, 3):  # so that the middle falls on other letters
        said = replace(segment(words[first:], pace=0.1), text="".join(words[first:]))
        lines = [line for cue in cues_of([said]) for line in cue.lines]
        assert "".join(lines) == said.text
        for line in lines[1:]:
            assert line.startswith(
                ("図書館", "iPhone", "見まし", "それ", "とても", "古い", "もの", "買い")
            )


def test_accents_take_no_room():
    assert (width("e\u0301"), width("น้ำ"), width("東京")) == (1, 2, 4)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ((), "头发后来很长，臺積電"),
        (("zh-TW", "zh_CN.UTF-8"), "頭髮後來很長，臺積電"),
        (("auto", "zh_HK.UTF-8"), "頭髮後來很長，臺積電"),
        (("zh-Hans", "zh_TW"), "头发后来很长，臺積電"),
    ],
)
def test_chinese_is_written_in_one_script_and_hotwords_as_listed(tags, expected):
    said = segment([*"头发後來很", "长，", *"臺積電"])
    words = (*said.words[:6], *(replace(word, hotword="臺積電") for word in said.words[6:]))
    said = replace(said, text=said.text.replace(" ", ""), words=words, language="zh")
    written = in_one_script(said, *tags)
    assert written.text == "".join(word.text for word in written.words) == expected
    assert in_one_script(japanese := replace(said, language="ja"), *tags) == japanese


def test_paragraphs_end_at_long_pauses_between_sentences_and_stay_text():
    said = transcript(
        segment("We *met* at", 1), segment("<noon>.", 9), segment("1. Then\x07 we left.", 3725)
    )
    assert formatted(said, "paragraphs", "") == (
        "[00:00:01] We *met* at <noon>.\n\n[01:02:05] 1. Then\x07 we left.\n"
    )
    assert formatted(said, "markdown", "a/my_talk.mp3").startswith(
        "# my\\_talk\n\n**00:00:01** We \\*met\\* at \\<noon\\>.\n\n**01:02:05** 1. Then"
    )
    document = docx.Document(io.BytesIO(file_contents(said, "docx", "talk.mp3")))
    assert [paragraph.text for paragraph in document.paragraphs] == [
        "talk",
        "00:00:01 We *met* at <noon>.",
        "01:02:05 1. Then\ufffd we left.",
    ]


def test_a_long_talk_without_pauses_still_gets_paragraphs():
    said = transcript(*(segment("It goes on.", start, pace=3) for start in range(0, 80, 10)))
    assert re.findall(r"\[.*?\]", formatted(said, "paragraphs", "")) == ["[00:00:00]", "[00:00:40]"]


def test_text_is_never_markup_and_estimates_are_marked():
    said = transcript(segment("<b>a</b> & b --> c", start=3599.5, source="Mic"))
    assert formatted(said, "vtt", "") == (
        "WEBVTT\n\nNOTE Times within a sentence are estimates.\n\n"
        "00:59:59.500 --> 01:00:01.300\nMic: &lt;b&gt;a&lt;/b&gt; &amp; b --&gt; c\n\n"
    )
    assert (
        formatted(said, "srt", "") == "1\n00:59:59,500 --> 01:00:01,300\nMic: ‹b>a‹/b> & b → c\n\n"
    )


@pytest.mark.slow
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
