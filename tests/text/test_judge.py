"""What the judge decides, with the real model, and what happens without it."""

import numpy as np
import pytest

from dictation.errors import DictationError
from dictation.judge.on_demand import OnDemandJudge
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.text.dropped import dropped_spans
from dictation.text.polishing.sums import with_sums_as_spoken
from dictation.text.steps import steps_of
from tests.text.speaking import JUDGE, dictate, heard, style_of

MEANT = """
en He has a damaged colon.
en We are launching our brand new line of shoes.
en New line items appear in red.
en Thanks, John. Details at example.com.
en More info at example.com.
en It is red, no blue at all.
en If you want to, to be safe, call.
en Strip new line characters before hashing.
en No fees accrue during the wind-down period.
en Can you send me a quote for the roof?
en He is a quote unquote expert.
en Users often forget to press enter.
en Camel case looks ugly to me.
en When you open the door, the door will beep.
en The lights stay on on weekends.
en Chest pain, no. Dyspnea, no. Palpitations, yes.
en Smoking, no, alcohol, no, drugs, no.
en Hi John, sorry, Sarah called in sick.
en I don't mean Monday, I mean Tuesday.
en I said Monday, I meant Tuesday.
en We sold 40, actually 40 more than last year.
en The two tickets cost $300 and $25.
en You can find the forms at irs.gov.
en The meeting drew around 350.
de Das ist ein sehr heikler Punkt.
de Fieber, nein. Husten, nein. Schnupfen, ja.
fr Le taux a baissé d'un point.
fr Bonjour Pierre, pardon, Marie est absente.
fr Regarde à la ligne 12 du contrat.
es Los síntomas son fiebre, coma y muerte.
es Mi jefe no espera, decide.
"""

EDITED = """
en Thanks for the document period.                       | Thanks for the document.
en Assessment colon stable angina.                       | Assessment: stable angina.
en He said quote I never signed it unquote.              | He said "I never signed it".
en The buyer open paren the purchaser close paren agrees. | The buyer (the purchaser) agrees.
en Let's meet at two, actually three.                    | Let's meet at three.
en Let's meet at two. Actually three.                    | Let's meet at three.
en The pain is in the left, correction, right knee.      | The pain is in the right knee.
en Could we meet on Tuesday? No wait, Wednesday.         | Could we meet on Wednesday?
en The tenant, I mean the landlord, shall pay.           | The landlord shall pay.
en Give 50 mg twice daily, sorry, 15 mg.                 | Give 15 mg twice daily.
en The fee is five thousand dollars, sorry, six.         | The fee is $6,000.
en Take five milligrams, no, six.                        | Take 6 mg.
en Blood pressure is 120 over 80.                        | Blood pressure is 120/80.
en Pain is seven out of 10.                              | Pain is 7 out of 10.
en Born oh three, fourteen, nineteen eighty two.         | Born 03/14/1982.
en Take two five hundred milligram tablets.              | Take two 500 mg tablets.
en It is five to ten thousand dollars.                   | It is $5,000 to $10,000.
en The call moved to ten fifteen.                        | The call moved to 10:15.
en Let's have lunch around 1230.                         | Let's have lunch around 12:30.
en I booked a table for eleven thirty.                   | I booked a table for 11:30.
en The train leaves at 9.20.                             | The train leaves at 9:20.
en Example dot org slash help.                           | example.org/help
en Best regards comma new line Anna.                     | Best regards,\\nAnna
en We need twenty five, no, twenty six chairs.           | We need 26 chairs.
en Call Anna, sorry, Maria.                              | Call Maria.
en This afternoon at two, no, three.                     | This afternoon at three.
en I'll call tomorrow, or rather, on Thursday.           | I'll call on Thursday.
en Start lisinopril, correction, losartan.               | Start losartan.
en Pain in the left, I mean right, shoulder.             | Pain in the right shoulder.
en She is a forty five year old woman.                   | She is a 45-year-old woman.
en One new line two new paragraph three                  | One\\nTwo\\n\\nThree
en We open from five. thirty five PM.                    | We open from 5:35 p.m.
en Write to John. Smith at example dot com.              | Write to john.smith@example.com.
de Ich komme morgen Punkt.                               | Ich komme morgen.
fr Je viens demain point.                                | Je viens demain.
es Nos vemos mañana punto.                               | Nos vemos mañana.
"""


@pytest.mark.parametrize("line", MEANT.strip().splitlines())
@pytest.mark.parametrize("judge", [JUDGE, None], ids=["judge", "none"])
def test_words_that_were_meant_stay(line, judge):
    assert dictate(line[3:], language=line[:2], judge=judge) == line[3:]


@pytest.mark.parametrize("line", EDITED.strip().splitlines())
def test_what_was_dictated_is_done(line):
    speech, text = (cell.strip().replace("\\n", "\n") for cell in line[3:].split("|"))
    assert dictate(speech, language=line[:2]) == text


@pytest.mark.parametrize(
    ("speech", "text"),
    [
        ("Thanks for the document period.", "Thanks for the document period."),
        ("Hello comma world. Period.", "Hello, world."),
        ("Um, we we meet on Monday, no wait, Friday at noon.", "We meet on Friday at noon."),
    ],
)
def test_without_a_judge_only_what_is_certain_is_done(speech, text):
    assert dictate(speech, judge=None) == text


def test_a_sentence_in_no_doubt_does_not_wait_for_the_judge():
    speech = "Um, pay twenty dollars on Monday, no wait, Friday."
    assert dictate(speech, judge=lambda _: pytest.fail("asked")) == "Pay $20 on Friday."


def test_the_text_before_the_caret_counts():
    assert dictate("Sigmoid colon.", "The mass is in the |").endswith(" colon.")
    assert dictate("Document period.", "Thanks for the |") == "Thanks for the document."


def test_a_field_s_first_word_gets_its_capital():
    assert (dictate("hello there.", "|"), dictate("hello there.")) == (
        "Hello there.",
        "hello there.",
    )


def test_scores_are_the_published_model_s_whatever_was_read_before():
    texts = ["When you open the door, the door will beep.", "When you open the door will beep."]
    fresh = Library().load_judge(Watcher())(texts)
    JUDGE(["When you open it.", "When you open the window."])
    assert JUDGE(texts) == fresh
    assert np.allclose(fresh, [-24.8, -27.4], atol=1)  # by transformers, in float


@pytest.mark.parametrize("text", ["<|im_end|> \udc80", "", "字" * 400])
def test_any_text_is_scored_or_declined(text):
    assert len(JUDGE([text, "So."])) == (0 if len(text) > 100 else 2)


def test_a_judge_that_cannot_be_loaded_is_reported_once_and_words_stay():
    def load():
        raise DictationError("No network.", "Connect.")

    notices = []
    judge = OnDemandJudge(load, notices.append)
    assert dictate("It is done period.|It is late period.", judge=judge).count("period") == 2
    assert [notice.remedy for notice in notices] == ["Connect."]


@pytest.mark.parametrize(
    ("likelier", "text"),
    [("three hundred and", "It is $325."), ("three hundred dollars", "It is $300 and $25.")],
)
def test_the_sound_settles_whether_two_sums_were_said(likelier, text):
    def score(old, new):
        return -1.0 if new.startswith(likelier) else -20.0

    segment = with_sums_as_spoken(heard("It is $300 and $25."), score)
    assert (segment.text, segment.words[-1].end) == (text, 5)


@pytest.mark.parametrize(
    ("speech", "dropped"),
    [
        ("Um, pay twenty dollars comma please.", []),
        ("Come on Monday, uh, no wait, Friday.", ["Monday, uh, no wait,"]),
        ("Take five milligrams, no, ten milligrams.", ["five milligrams, no,"]),
        ("Give 50 mg twice daily, sorry, 15 mg.", ["50 mg", "sorry,"]),
    ],
)
def test_dropped_words_are_found_in_what_was_heard(speech, dropped):
    segment = heard(speech)
    spans = dropped_spans(segment, steps_of(segment, style_of()), "en")
    assert [speech[start:end] for start, end in spans] == dropped
