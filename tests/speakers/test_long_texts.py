import random

from dictation.text.recording import Line
from tests.rig.recordings import recording_of


def test_a_long_text_that_is_pasted_back_changed_keeps_its_times():
    words = [f"w{number}" for number in random.Random(0).choices(range(500), k=6000)]
    heard = recording_of((0, " ".join(words)))
    moved = words[5900:] + [word for word in words[:5900] if word != "w7"]
    pasted = heard.rewritten(0, 1, [Line(" ".join(moved[:3000])), Line(" ".join(moved[3000:]))])
    timed = [word for each in pasted.paragraphs for word in each.words]
    kept = [word for word in heard.heard[:5900] if word.text != "w7"]
    assert timed[110:-10] == kept[10:-10]


def test_new_speakers_move_the_paragraphs_with_their_times():
    heard = recording_of((0, "Is it so then? No."))
    wrong = heard.rewritten(0, 1, [Line("Is it", "A"), Line("so then? No.", "B")])
    lines = wrong.lines_for([["A", "A"], ["A", "A", "B"]])
    assert lines == [Line("Is it so then?", "A"), Line("No.", "B")]
    assert wrong.rewritten(0, 2, lines).paragraphs[1].words[0].start == 2
