"""Names near the caret, and what a term may be taught."""

import pytest

from dictation import Hotword
from dictation.caret import MOST_CHARACTERS, Caret
from dictation.hotwords.names import MOST_NAMES, names_near
from dictation.hotwords.teaching import lesson_of, sayings_in


@pytest.mark.parametrize(
    ("text", "language", "names"),
    [
        ("Dear Siobhan, Dr Okafor's out. Nguyen isn't.", "en", "Siobhan Okafor Nguyen"),
        ("Niamh O'Doherty wrote:", "en", "Niamh O'Doherty"),
        ("max_retries = parseConfig(PySide6)", "en", "max_retries parseConfig PySide6"),
        ("Run kubectl, then take apixaban.", "en", "kubectl apixaban"),
        ("Furthermore, we couldn't. NOTE: Maria comes on Monday, I think.", "en", ""),
        ("Thsi parcel was recieved, definately.", "en", ""),
        ("if isOpen and to_do: pass", "en", ""),
        ("Key 9f86d081 or a1b2c3d4e5, at https://example.com/Zorblax, zorblax@mail.org", "en", ""),
        ("Vielleicht sprechen wir darüber später nochmals mit Okafor", "en", "Okafor"),
        ("ACHTUNG: Die Rechnung geht an Frau Przybylski.", "de", "Przybylski"),
        ("L'homme qu'elle aime s'appelle Gwenaël.", "fr", "Gwenaël"),
        ("这是一个很长的句子没有空格", "zh", ""),
    ],
)
def test_names_and_identifiers_are_found_but_no_prose(text, language, names):
    assert names_near(Caret(after=text), language) == names.split()


def test_the_nearest_names_count_and_none_that_is_cut_in_two():
    names = [f"zorb{a}{b}Id" for a in "abcdefghij" for b in "abcdefghij"]
    assert names_near(Caret(" ".join(names)), "en") == names[::-1][:MOST_NAMES]
    middle = " and" * MOST_CHARACTERS
    before, after = f"Okafor{middle}"[:MOST_CHARACTERS], f"{middle} Przyb"[-MOST_CHARACTERS:]
    assert names_near(Caret(before, after, " Niamh "), "en") == ["Niamh"]


@pytest.mark.parametrize("heard", ["cube control", "a pixabin", "Sersha", "she vonn"])
def test_what_nobody_says_is_taught(heard):
    lesson = lesson_of("Term9", [heard, heard.upper()], Hotword("Term9"), (), ["en"])
    assert [form.lower() for form in lesson.after.sounds_like] == [heard.lower()]
    assert (lesson.after.strength, lesson.text[:7]) == (1, "Taught:")


@pytest.mark.parametrize(
    "heard", ["win", "Sean", "sequel", "a sequel", "see sharp", "it's 4", "prednisolone"]
)
def test_what_people_say_is_not_taught_and_the_term_is_favoured_once(heard):
    lesson = lesson_of("Term9", [heard], Hotword("Term9"), (), ["en"])
    assert lesson.after == Hotword("Term9", strength=2)
    assert f"“{heard}”, that is still written" in lesson.text
    assert lesson_of("Term9", [heard], lesson.after, (), ["en"]).after == lesson.after
    assert lesson_of("Term9", [heard], None, (), ["en"]).after == Hotword("Term9")


def test_a_word_of_any_of_the_user_s_languages_or_another_term_is_not_taught():
    assert lesson_of("Jaeger", ["Rechnung"], None, (), ["en"]).refused == ()
    assert lesson_of("Jaeger", ["Rechnung"], None, (), ["en", "de"]).refused == ("Rechnung",)
    listed = Hotword("hydralazine")
    assert lesson_of(listed.term, ["Hydroxyzine"], listed, {"hydroxyzine"}, ["en"]).after == listed


@pytest.mark.parametrize(
    ("text", "sayings"),
    [
        ("Sersha.", ["Sersha"]),
        ("Sersha, Sir Sha. Seersha!", ["Sersha", "Sir Sha", "Seersha"]),
        ("cube control cube control", ["cube control"] * 2),
        ("Cooper, Netties.", ["Cooper Netties"]),
        ("...", []),
    ],
)
def test_sayings_in_one_breath_are_told_apart(text, sayings):
    assert sayings_in(text) == sayings
