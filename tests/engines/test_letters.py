"""Parakeet can write every letter of each of its languages."""

import subprocess
from string import ascii_lowercase

import numpy as np
import pytest

from dictation.decoding.search import Hypothesis
from dictation.engines.parakeet.language import LANGUAGES
from dictation.engines.parakeet.letters import LACKING, as_the_model_wrote, restored

BESIDES_ASCII = {
    "cs": "áčďéěíňóřšťúůýž",
    "da": "æøåé",
    "de": "äöüß",
    "en": "",
    "es": "áéíñóúü",
    "et": "äõöšüž",
    "fi": "äåöšž",
    "fr": "àâæçéèêëîïôœùûüÿ",
    "hr": "čćđšž",
    "hu": "áéíóöőúüű",
    "it": "àèéìòù",
    "lt": "ąčęėįšųūž",
    "lv": "āčēģīķļņšūž",
    "mt": "àċèġħìòùż",
    "nl": "áéèëíïóöúü",
    "pl": "ąćęłńóśźż",
    "pt": "áâãàçéêíóôõú",
    "ro": "ăâîșț",
    "sk": "áäčďéíĺľňóôŕšťúýž",
    "sl": "čšž",
    "sv": "åäöé",
    "el": "αάβγδεέζηήθιίϊΐκλμνξοόπρσςτυύϋΰφχψωώ",
    "bg": "абвгдежзиѝйклмнопрстуфхцчшщъьюя",
    "ru": "абвгдеёжзийклмнопрстуфхцчшщъыьэюя",
    "uk": "абвгґдеєжзиіїйклмнопрстуфхцчшщьюя'",
}


@pytest.fixture
def table(load_engine):
    return load_engine("parakeet-v3").tokens


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_letter_has_a_token_or_is_put_back(table, language):
    small = ascii_lowercase + BESIDES_ASCII[language]
    letters = {*small, *(each.upper() for each in small if len(each.upper()) == 1)} - {"ς"}
    own = as_the_model_wrote(range(len(table.pieces)), table)
    assert letters - set(table.text(own)) <= set(LACKING.get(language, ""))
    assert letters <= set(table.text(range(len(table.pieces))))


@pytest.mark.parametrize(
    ("language", "written", "right"),
    [
        ("ru", " ¤жик жив¤т в лесу, и вс¤.", " Ёжик живёт в лесу, и всё."),
        ("ru", " Газета ¤Правда¤ и е¤ ¤лка.", " Газета Правда и её ёлка."),
        ("hr", " ¤aci su došli.", " Đaci su došli."),
        ("el", " ¤δια ώρα, Τι ώρα είναι,", " Ίδια ώρα; Τι ώρα είναι;"),
        ("el", " Καλημέρα, Γιάννη.", " Καλημέρα, Γιάννη."),
        ("en", " He said ¤no¤.", " He said no."),
    ],
)
def test_an_unknown_token_becomes_the_letter_that_makes_a_word(table, language, written, right):
    tokens = tuple(0 if each == "¤" else table.pieces.index(each.encode()) for each in written)
    found = Hypothesis(tokens, (0.0,) * (len(tokens) + 1), True, (0.0,) * len(tokens))
    assert table.text(restored(found, table, language, np.zeros(8000, np.float32)).tokens) == right


def test_greek_words_end_in_their_sigma(load_transcriber, tmp_path):
    said = "Ο δάσκαλος είναι πολύ καλός άνθρωπος και μένει στην Αθήνα."
    voice = ["espeak-ng", "-v", "el+klatt4", "-s", "125", "-w", tmp_path / "greek.wav", said]
    subprocess.run(voice, check=True)
    text = load_transcriber("parakeet-v3", language="el").transcribe(tmp_path / "greek.wav").text
    assert "άνθρωπος" in text
    assert "είναι " in text
