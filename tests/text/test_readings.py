"""Other readings stay with their words, through the text steps and through edits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictation.text.readings import MarkedText, OtherReading, changed_span
from dictation.transcript import Alternative, Word
from tests.rig.speaker import weighed


def shown(marked):
    readings = marked.readings_over(0, len(marked.text))
    return [(marked.text[each.start : each.end], each.text) for each in readings]


def close(marked):
    return [marked.text[start:end] for start, end in marked.close_calls()]


@pytest.mark.parametrize(
    ("heard", "written", "start", "word"),
    [
        ("Um, ask Saoirse{Sersha}.", " ask Saoirse", 5, "Saoirse"),
        ("Take a{2:*apixaban} pixabin, twice.", "Take a pixabin, twice.", 5, "a pixabin"),
        ("The win is what win{*Nguyen} got.", "the win is what win got", 16, "win"),
        ("Win{*Nguyen} came.", " win came", 1, "win"),
        ("Use (C#){sea}, then.", "Use (C#), then.", 5, "C#"),
        ("Use .NET{net}.", "😀 use .NET", 6, ".NET"),
        ("这 是 幽{2:*优龄} 灵 。", "这是幽灵。", 2, "幽灵"),
    ],
)
def test_a_reading_is_found_in_the_text_that_was_written(heard, written, start, word):
    (reading,) = MarkedText.of(written, weighed(heard).words).readings
    assert (reading.start, written[reading.start : reading.end]) == (start, word)


@pytest.mark.parametrize("written", ["Ask Maria.", "Ask Annabel.", ""])
def test_a_word_that_was_dropped_leaves_no_reading(written):
    assert MarkedText.of(written, weighed("Ask Anna{Hannah}, sorry, Maria.").words).readings == ()


@pytest.mark.parametrize(
    ("hotword", "other", "is_marked"),
    [
        ("Zoë", Alternative(text="Joey", behind=0.5), True),
        ("Zoë", Alternative(text="Joey", behind=9), False),
        (None, Alternative(text="Joey", behind=0.5, hotword="Joey"), True),
        (None, Alternative(text="Joey", behind=0.5), False),
    ],
)
def test_only_a_close_call_of_a_hotword_is_marked(hotword, other, is_marked):
    word = Word(text="Zoë.", start=0, end=0, confidence=1, hotword=hotword, alternatives=(other,))
    marked = MarkedText.of("Zoë.", [word])
    assert (shown(marked), close(marked)) == ([("Zoë", "Joey")], ["Zoë"] * is_marked)


@pytest.fixture
def marked():
    said = weighed("Win{*nginx} met Zoë{Joey} today.")
    return MarkedText.of(said.text, said.words)


@pytest.mark.parametrize(
    ("edits", "left"),
    [
        (["Oh. Win met Zoë today."], ["Win", "Zoë"]),
        (["Win never met Zoë today."], ["Win", "Zoë"]),
        (["So win Met Zoë Today"], ["win", "Zoë"]),
        (["Win met Zoe today."], ["Win"]),
        (["Win met Zoës today."], ["Win"]),
        (["Win met DrZoë today.", "Win met Dr Zoë today."], ["Win", "Zoë"]),
        (["", "Win met Zoë today."], []),
    ],
)
def test_marks_stay_on_the_words_that_an_edit_leaves(marked, edits, left):
    for text in edits:
        marked = marked.edited(text)
    assert close(marked) == left


def test_choosing_a_reading_ends_its_mark_and_can_be_taken_back(marked):
    chosen = marked.choosing(marked.readings[0])
    assert (chosen.text, close(chosen)) == ("Nginx met Zoë today.", ["Zoë"])
    assert shown(chosen) == [("Nginx", "Win"), ("Zoë", "Joey")]
    assert chosen.choosing(chosen.readings[0]).text == marked.text


@given(st.text("ab .", max_size=12), st.text("ab .", max_size=12), st.data())
def test_a_reading_never_comes_to_stand_on_other_letters(old, new, data):
    start, old_end, new_end = changed_span(old, new)
    assert old[:start] + new[start:new_end] + old[old_end:] == new
    first = data.draw(st.integers(0, len(old)))
    last = data.draw(st.integers(first + 1, len(old) + 1))
    old += "a"
    for moved in MarkedText(old, (OtherReading(first, last, "x"),)).edited(new).readings:
        assert new[moved.start : moved.end] == old[first:last]
