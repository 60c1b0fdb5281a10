import pytest

from dictation import Hotword
from dictation.hotwords.applying import with_hotwords
from dictation.hotwords.lexicon import Lexicon
from dictation.hotwords.suggestions import suggest_terms
from dictation.text.spacing import join
from dictation.text.words import letters_of, text_of, words_of

EVERYDAY = {"will", "it", "its", "the", "we", "use", "with", "and", "ask", "about", "deploy"}
KUBECTL = Hotword("kubectl", sounds_like=("cube control",))


def rewritten(heard, *terms):
    lexicon = Lexicon(Hotword(t) if isinstance(t, str) else t for t in terms)
    return with_hotwords(letters_of([heard.encode()], [0.0]), lexicon, EVERYDAY.__contains__)


@pytest.mark.parametrize(
    ("terms", "heard", "written"),
    [
        (["PySide6"], "Use py side 6 or Pyside6.", "Use PySide6 or PySide6."),
        (["C#"], "I write C sharp and c#.", "I write C# and C#."),
        (["Node.js"], "Run node js, NodeJS or node.js.", "Run Node.js, Node.js or Node.js."),
        (["Paris, Texas"], "To paris texas. Paris. Texas.", "To Paris, Texas. Paris. Texas."),
        (["Veni, vidi, vici"], "Say veni. Vidi vici.", "Say Veni, vidi, vici."),
        (["Do, re, mi, fa"], "Sing do re mi fa.", "Sing Do, re, mi, fa."),
        (["Zoë"], "Ask Zoe about zoë's dog.", "Ask Zoë about Zoë's dog."),
        (["O'Brien"], "The o’brien and the O'briens.", "The O'Brien and the O'Briens."),
        (["GPU"], "Two gpus.", "Two GPUs."),
        (["Xerox"], "Two xeroxes.", "Two Xeroxes."),
        (["Достоевский"], "Это достоевский.", "Это Достоевский."),
        ([Hotword("電柱", sounds_like=("伝注",))], "外れの伝注に", "外れの電柱に"),
        (["Will"], "Will will come.", "Will will come."),
        (["IT"], "It is its job, says IT.", "It is its job, says IT."),
        (["Ann"], "The annual ann.", "The annual Ann."),
        (["kubectl"], "Kubectl runs. Use KubeCTL.", "Kubectl runs. Use kubectl."),
        ([KUBECTL], "Cube control get pods", "kubectl get pods"),
        (
            [KUBECTL],
            "The cube-control tool; a cube controller",
            "The kubectl tool; a cube controller",
        ),
        (["New York", "New York Times"], "the new york times", "the New York Times"),
        (["New York", "York Minster"], "new york and york minster", "New York and York Minster"),
        ([Hotword("btw", 0, replacement="by the way")], "Oh, BTW, btwx", "Oh, by the way, btwx"),
        ([Hotword("my sign off", replacement="Yours,\nZoë")], "My sign-off", "Yours,\nZoë"),
        ([Hotword("DARN", -1)], "Oh darn", "Oh darn"),
    ],
)
def test_terms_are_written_as_the_user_spells_them(terms, heard, written):
    assert text_of(rewritten(heard, *terms)) == written


def test_words_carry_their_term_and_times_in_order():
    letters = rewritten("Will will see new york.", "Will", "New York")
    words = words_of(letters, lambda _, first, last: (2 + 2 * first, 2 + 2 * last), estimated=True)
    assert [word.hotword for word in words] == ["Will", None, None, "New York", "New York"]
    times = [time for word in words for time in (word.start, word.end)]
    assert times == sorted(times)
    assert (times[0], times[-1]) == (2.0, 4.0)


def test_a_character_split_across_tokens_is_whole_or_absent():
    data = " 東京".encode()
    assert text_of(letters_of([data[:2], data[2:5], data[5:]], [0, 0, 0])) == "東京"
    assert text_of(letters_of([data[:2], data[2:5]], [0, 0])) == "東"


def test_utterances_are_joined_as_their_script_wants():
    assert join(["One.", "", "Two."]) == "One. Two."
    assert join(["東京。", "大阪", "OK"]) == "東京。大阪 OK"


def test_suggestions_are_names_identifiers_and_rare_words():
    text = (
        "We deployed PySide6 with `kubectl` and Node.js. Ask Siobhan Nguyen about kubectl's "
        "`max_retries`: https://example.org/zzyzx 2024"
    )
    found = dict(suggest_terms(text, EVERYDAY.__contains__))
    assert next(iter(found.items())) == ("kubectl", 2)
    assert set(found) == {
        *("kubectl", "PySide6", "Node.js", "max_retries"),
        *("Siobhan", "Nguyen", "Siobhan Nguyen"),
    }
