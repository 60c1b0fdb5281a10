"""Heard and typed, with every part of polishing on. What has no second column stays as it is."""

import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dictation.text.language import language_codes, load_language
from dictation.text.polishing import polish_segment
from dictation.text.polishing.number_words import in_words
from dictation.text.polishing.slots import SLOTS
from dictation.text.style import Part
from tests.text.speaking import JUDGE, dictate, heard

FILLERS = """
Um, so I think we we should, uh, wait.   | So I think we should wait.
Well, um, I agree.                       | Well, I agree.
If it rains, uh, we stay in.             | If it rains, we stay in.
I think, um, we should go.               | I think we should go.
Ask Anna, um, Maria and Tom.             | Ask Anna, Maria and Tom.
It came to twenty, um, five people said. | It came to 20, five people said.
That is all, um.                         | That is all.
It works. Uh, mostly.                    | It works. Mostly.
Is it, uh?                               | Is it?
Um.                                      |
I, I, I want the the red one.            | I want the red one.
I think, I think we can.                 | I think we can.
We went to the, to the station.          | We went to the station.
It it was in in Paris.                   | It was in Paris.
I w- want it, b-but not now.             | I want it, but not now.
I need need more time.                   | I need more time.
I really really do.
She had had enough.
It was very, very good.
I know that that is true.
What it is is a mistake.
I told you you were right.
Log in in the morning.
It went on and on and on all day.
If you can, you can come.
No, no, no.
There, there, it is fine.
The question is, is it true?
Uh-huh, uh oh.
He said "um" twice.
She went to the ER with a 5 mm cut.
It was so-so, so re-read it.
"""

CORRECTIONS = """
Let's meet on Tuesday, no wait, Wednesday.          | Let's meet on Wednesday.
Let's meet on Tuesday. No wait, Wednesday.          | Let's meet on Wednesday.
Come on Tuesday, no, not Tuesday, Wednesday.        | Come on Wednesday.
Come on Monday, no, Tuesday, sorry, Friday at noon. | Come on Friday at noon.
Tuesday, no wait, Wednesday is fine.                | Wednesday is fine.
Send it to Anna, sorry, to Maria.                   | Send it to Maria.
Send it to Anna Smith, I mean Maria Jones, today.   | Send it to Maria Jones, today.
Take five milligrams, no, ten milligrams.           | Take 10 mg.
Order two boxes, make that three boxes.             | Order three boxes.
Meet at three, actually, four.                      | Meet at four.
It is at 3 p.m., sorry, 4 p.m.                      | It is at 4 p.m.
It is on March third, I mean March fourth.          | It is on March 4.
Give me the red one, sorry, the blue one.           | Give me the blue one.
Put it in the kitchen, I mean the garage.           | Put it in the garage.
Turn left, no, right at the church.                 | Turn right at the church.
Buy some apples, no wait, pears.                    | Buy some pears.
I will call you, no wait, I will email you.         | I will email you.
When did, uh, who wrote it?                         | Who wrote it?
How many came or no make that why did they come?    | Why did they come?
Sorry, I can't come. No, Wednesday is fine.
I mean it.
You know what I mean, Anna.
I can't come, sorry, I have a meeting.
I can't do Tuesday, sorry, Wednesday is better.
Is it Tuesday? No, Wednesday.
I missed the bus, sorry, the kids overslept.
The shop is closed, sorry, the owner is ill.
I want to say sorry to Anna.
I came to say no to Anna.
We have Pepsi, no Coke.
Yes on Monday, no on Tuesday.
The vote was 10 yes, 3 no, 2 blank.
I need to leave, sorry to interrupt.
Don't take the car, instead, take the bus.
I asked for two. Sorry, three people cancelled.
Thanks, Tom. Sorry, Anna.
How are you? Sorry, who is this?
Why wait, when you can have it now?
There's no wait on Tuesday, Wednesday is busy.
Thanks Anna, sorry Maria couldn't come.
Why is the sky blue, I mean really blue?
It was good, I mean, really.
Take two, wait five minutes, and rest.
Take two, no more than three.
Send the report to Anna by Friday, sorry, to Maria.
Send the report, no wait, call Anna first.
Let's go to the park, no wait, it's raining.
Come on Tuesday or Wednesday.
When or where did it happen?
What happens when it rains?
Why is there no money in the bank?
Who has no children?
Which country has no army and no navy?
How did he make that cake?
Who would rather stay at home?
What did she actually say?
Why did they wait so long?
Which method works better in winter?
I am late, sorry, where do I sit?
I would rather go to Rome than to Paris.
"""

FORMS = """
It costs three hundred and twenty five dollars, up five percent. | It costs $325, up 5%.
Take zero point five milligrams twice a day.         | Take 0.5 mg twice a day.
Take point two five milligrams.                      | Take 0.25 mg.
Take two and a half milliliters.                     | Take 2.5 ml.
Take five to ten milligrams.                         | Take 5 to 10 mg.
The code is zero zero four seven.                    | The code is 0047.
Call five five five oh one double four.              | Call 555-0144.
The account is one two three four five six seven.    | The account is 1234567.
It is plus four four two oh seven nine four six oh nine five eight. | It is +442079460958.
Twenty-five people came to the twenty first show.    | 25 people came to the 21st show.
We sold forty six thousand and twelve.               | We sold 46,012.
Between one hundred and two hundred came.            | Between 100 and 200 came.
A hundred and one dogs.                              | 101 dogs.
It made two point five million dollars.              | It made $2.5 million.
Pay fifteen hundred dollars and five cents.          | Pay $1,500.05.
It is twelve pounds fifty.                           | It is £12.50.
It costs ten pounds and I lost twenty of them.       | It costs £10 and I lost 20 of them.
It weighs ten pounds.                                | It weighs 10 pounds.
It was minus five degrees Celsius.                   | It was -5°C.
Meet at seven thirty p.m. today.                     | Meet at 7:30 p.m. today.
Meet at nine oh five, or a quarter to one.           | Meet at 9:05, or 12:45.
It opens at half past six.                           | It opens at 6:30.
Born on July fourth nineteen seventy six.            | Born on July 4, 1976.
Due the third of May twenty twenty five.             | Due the 3rd of May 2025.
In the nineteen eighties.                            | In the 1980s.
Install version three point twelve point one.        | Install version 3.12.1.
Ping ten dot zero dot zero dot one.                  | Ping 10.0.0.1.
Call one eight hundred five five five one two one two. | Call 1-800-555-1212.
It was one twenty over eighty.                       | It was 120 over 80.
I live at two twenty one Baker Street.               | I live at 221 Baker Street.
From nine thirty to ten fifteen.                     | From 9:30 to 10:15.
Go to room two thirty.                               | Go to room 230.
Write to info at example dot com.                    | Write to info@example.com.
It is John dot Smith at gmail.com.                   | It is john.smith@gmail.com.
Look at example dot org slash help today.            | Look at example.org/help today.
It is available at example dot com.                  | It is available at example.com.
Open my underscore notes dot txt now.                | Open my_notes.txt now.
Meet at 730 p.m. or 8.15pm.                          | Meet at 7:30 p.m. or 8:15 p.m.
Let's meet at 730.                                   | Let's meet at 7:30.
Call 208555-3583, or call 208, 555, 3583.            | Call 208-555-3583, or call 208-555-3583.
It costs $12 and 50 cents.                           | It costs $12.50.
It was a dollar fifty. | It was $1.50.
Call at 6 55am today. | Call at 6:55 a.m. today.
At one point two people left.
One of the two asked for a second opinion.
No one came, not even the first one.
One, two, three.
It takes two to three hundred days.
It is half a million dollars.
Thanks a thousand times.
Several hundred people came in twos and tens.
Give a tenth of it after a thirty second wait.
It costs nineteen ninety nine.
The price is twelve fifty.
We took five ten minute breaks.
Stand on your own two feet.
It is a quarter to twelve p.m.
Which one am I?
The dot com bubble burst.
Write to John Smith at example.com.
It costs $300 and $25.
It is $300 and $25 for shipping.
We meet at 730 Main Street.
The index closed at 730.
The order number is 2085553583.
It is 007, 1.50, 1,000 and 12:30.
"""

GERMAN = """
Ähm, das kostet zwölf Euro fünfzig.                  | Das kostet 12,50 €.
Ich glaube, äh, dass wir wir gehen.                  | Ich glaube, dass wir gehen.
Wir treffen uns am Montag, nein, am Dienstag.        | Wir treffen uns am Dienstag.
Es sind zwei Komma fünf Prozent.                     | Es sind 2,5 %.
Um halb acht oder um vierzehn Uhr dreißig.           | Um 7:30 oder um 14:30 Uhr.
Am dritten Oktober kamen zwanzigtausend.             | Am 3. Oktober kamen 20.000.
Schreib an info at beispiel Punkt de.                | Schreib an info@beispiel.de.
Hallo Komma wie geht es Fragezeichen                 | Hallo, wie geht es?
Er sagte Anführungszeichen auf ja Anführungszeichen zu | Er sagte „ja“
Er kommt um acht, um zu essen.
Die Frau, die die Zeitung liest, hat eine Katze.
Das ist gut Punkt Wir gehen Punkt                    | Das ist gut. Wir gehen.
Ich habe eine Uhr.
Das ist ein wichtiger Punkt.
Nein, Dienstag passt.
Es ist fünf vor halb acht.
"""

FRENCH = """
Euh, ça coûte douze euros cinquante.                 | Ça coûte 12,50 €.
Je je viens mardi, non, mercredi.                    | Je viens mercredi.
Il y a quatre-vingt-dix-sept pour cent.              | Il y a 97 %.
Le premier mai à quatorze heures trente.             | Le 1er mai à 14 h 30.
Prends deux virgule cinq milligrammes.               | Prends 2,5 mg.
C'est le zéro six douze trente-quatre cinquante-six soixante-dix. | C'est le 06 12 34 56 70.
Écris à contact arobase exemple point fr.            | Écris à contact@exemple.fr.
Tu viens point d'interrogation                       | Tu viens\xa0?
Tu viens?                                            | Tu viens\xa0?
Il y a au moins vingt places.                        | Il y a au moins 20 places.
Tu viens ?
Cela fait deux euros cinq.                           | Cela fait 2,05 €.
Nous nous levons pour un livre neuf.
C'est un bon point de départ.
Il dort pendant deux heures.
Il a marqué deux points.
"""

SPANISH = """
Eh, cuesta doce euros con cincuenta.                 | Cuesta 12,50 €.
Nos vemos el martes, perdón, el miércoles.           | Nos vemos el miércoles.
Son treinta y cinco por ciento.                      | Son 35 %.
El doce de octubre a las tres y media.               | El 12 de octubre a las 3:30.
Toma dos coma cinco miligramos.                      | Toma 2,5 mg.
Escribe a info arroba ejemplo punto com.             | Escribe a info@ejemplo.com.
Hola coma abrir interrogación vienes cerrar interrogación | Hola, ¿vienes?
Ven el martes, no el miércoles.
Son dos punto cinco millones. | Son 2.5 millones.
Este libro es un regalo.
El punto es que está en coma.
Mil gracias por una segunda vez.
"""

TABLES = {"en": FILLERS + CORRECTIONS + FORMS, "de": GERMAN, "fr": FRENCH, "es": SPANISH}
CASES = [
    (language, cells[0].strip(" "), cells[-1].strip(" "))
    for language, table in TABLES.items()
    for cells in (line.split("|") for line in table.splitlines() if line)
]


@pytest.mark.parametrize(("language", "speech", "text"), CASES)
def test_speech_is_polished(language, speech, text):
    assert dictate(speech, language=language) == text


@pytest.mark.parametrize(
    ("speech", "text"),
    [
        ("Pay three hundred twenty, no, thirty.", "Pay 320, no, 30."),
        ("Take one point five, sorry, six.", "Take 1.5, sorry, six."),
        ("Pay $20, no wait, thirty.", "Pay $20, no wait, 30."),
        ("Take 5 mg for 2 days now, sorry, 6.", "Take 5 mg for 2 days now, sorry, 6."),
    ],
)
def test_a_corrected_dose_or_sum_is_not_guessed(speech, text):
    assert dictate(speech) == text


@pytest.mark.parametrize(
    ("part", "text"),
    [
        (Part.FILLERS, "Um, pay $20 on Friday."),
        (Part.CORRECTIONS, "Pay $20 on Monday, no wait, Friday."),
        (Part.WRITTEN_FORMS, "Pay twenty dollars on Friday."),
    ],
)
def test_each_part_can_be_turned_off(part, text):
    speech = "Um, pay twenty dollars on Monday, no wait, Friday."
    assert dictate(speech, parts=frozenset(Part) - {part}) == text


def test_a_polished_segment_keeps_its_times_and_hotwords():
    segment = polish_segment(heard("Um, <Kube> costs twenty five dollars at six p m, comma."))
    assert segment.text == "Kube costs $25 at 6 p.m., comma."
    assert [(word.text, word.start, word.end, word.hotword) for word in segment.words] == [
        ("Kube", 1, 2, "Kube"),
        ("costs", 2, 3, None),
        ("$25", 3, 6, None),
        ("at", 6, 7, None),
        ("6", 7, 8.5, None),
        ("p.m.,", 8.5, 10, None),
        ("comma.", 10, 11, None),
    ]


def test_a_segment_of_fillers_is_none_and_one_in_another_language_is_unchanged():
    assert polish_segment(heard("Um, uh.")) is None
    assert polish_segment(segment := heard("Um carro, um dia.", "pt")) is segment


@pytest.mark.parametrize("language", language_codes())
def test_every_pattern_has_its_slots_and_values(language):
    known = load_language(language)
    for pattern, template in known.forms.items():
        assert set(re.findall(r"{([a-z_0-9]+)}", pattern)) <= {*SLOTS, *known.words}, pattern
        assert not re.search(r"{\D", template), pattern


@pytest.mark.parametrize(
    ("code", "speech", "text"),
    [("it", "Ehm, costa venticinque euro.", "Costa 25 €."), ("pl", "Ehm, dwa euro.", "Dwa euro.")],
)
def test_another_language_needs_only_a_file(tmp_path, monkeypatch, request, code, speech, text):
    (tmp_path / code).mkdir()
    data = '[fillers]\nalways = "ehm"\n[forms]\n"{sum} euro" = "{0} €"\n"{ordinal}" = "{0}"'
    (tmp_path / code / "polishing.toml").write_text(data, encoding="utf-8")
    monkeypatch.setattr("dictation.text.language.FOLDER", tmp_path)
    request.addfinalizer(load_language.cache_clear)
    load_language.cache_clear()
    assert polish_segment(heard(speech, code)).text == text


def jumbles(language):
    """Runs of words from the tables, so that cues, numbers and fillers meet in new ways."""
    words = " ".join(speech for code, speech, _ in CASES if code == language).split()
    runs = st.builds(
        lambda start, length: " ".join(words[start : start + length]),
        st.integers(0, len(words) - 1),
        st.integers(1, 5),
    )
    return st.tuples(st.just(language), st.lists(runs, min_size=1, max_size=6).map(" ".join))


def polished(text, language, parts=frozenset(Part)):
    segment = polish_segment(heard(text, language), parts, JUDGE)
    return segment.text if segment else ""


@pytest.mark.slow
@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.sampled_from(list(TABLES)).flatmap(jumbles))
def test_polishing_twice_is_polishing_once(case):
    language, speech = case
    once = polished(speech, language)
    assert polished(once, language) == once


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(list(TABLES)).flatmap(jumbles))
def test_fillers_and_corrections_only_drop_words(case):
    language, speech = case
    text = polished(speech, language, frozenset({Part.FILLERS, Part.CORRECTIONS}))
    said, kept = (Counter(re.findall(r"\w+", each.lower())) for each in (speech, text))
    assert kept <= said


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.integers(10, 10**12 - 1).filter(lambda number: number % 10**6))
def test_a_number_keeps_its_value(number):
    assert polished(f"We have {in_words(number)} left.", "en").replace(",", "") == (
        f"We have {number} left."
    )
