"""A snippet is typed as it is stored, whatever mark the model put after its hotword."""

import pytest

from dictation.hotwords.applying import with_hotwords
from dictation.hotwords.lexicon import Lexicon
from dictation.hotwords.term import Hotword
from dictation.text.words import letters_of, text_of

SNIPPETS = [
    Hotword("standard question", replacement="Could you send the number?"),
    Hotword("my work address", replacement="desk@example.org"),
]


@pytest.mark.parametrize(
    ("heard", "written"),
    [
        ("Standard question.", "Could you send the number?"),
        ("My work address.", "desk@example.org"),
        ("Write to my work address.", "Write to desk@example.org."),
    ],
)
def test_no_stop_is_added_to_a_snippet(heard, written):
    letters = letters_of([each.encode() for each in heard], [0.0] * len(heard))
    assert text_of(with_hotwords(letters, Lexicon(SNIPPETS), lambda _: False)) == written
