import pytest

from dictation.text.sentences import opens_sentence, split_sentences
from dictation.text.subtitles import cues_of
from tests.text.test_subtitles import segment


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "It rains. |We stay in. |Is it on? |Yes!"),
        ("en", "Mr. Brown lives in St. Louis, e.g. Today. |It took 5 ms. |Ms. Green knows."),
        ("en", "We land in Washington, D.C. at 6 p.m. |Then we eat at 7 p.m. Monday."),
        ("en", "Ask J. K. Rowling. |We chose plan A. |It worked."),
        ("en", "He said “Stop.” |(We did.) |Pears, etc. are fine. |See example.com or 3.5."),
        ("en", "I was thinking... that we go… |We did.\n|next line"),
        ("de", "Am 3. Oktober kam z.B. Dr. Meier. |Er ist 30. |Das ist jung."),
        ("fr", "Tu viens ? |« Oui. » |M. Dupont aussi."),
        ("es", "Hola, Sra. Ruiz. |¿Vienes?"),
        ("zh", "你好。|今天很好！|是吗"),
    ],
)
def test_a_text_is_split_where_its_sentences_end(language, text):
    assert split_sentences(text.replace("|", ""), language) == text.split("|")


@pytest.mark.parametrize(
    ("before", "opens"),
    [("", True), ("Done. “", True), ("Done\n", True), ("Ask Dr. ", False), ("Well, ", False)],
)
def test_a_word_opens_a_sentence(before, opens):
    assert opens_sentence(before + "Will", len(before)) is opens


@pytest.mark.parametrize(
    "name", ["D. C.", "D C", "Mr Baker", "Mr. Baker", "mister Baker", "St. Louis", "6 p.m."]
)
def test_no_subtitle_breaks_inside_a_name(name):
    for length in range(4, 20):
        words = ["word"] * length + [name] + ["more"] * 9
        cues = cues_of([segment(" ".join(words))])
        assert any(name in line for cue in cues for line in cue.lines), cues
