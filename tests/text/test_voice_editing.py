"""`dictation polish --field`: a field, what is said, and the result. A bar ends a line."""

import re
from dataclasses import replace

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from dictation.chord import PRIMARY
from dictation.cli.polish import polish
from dictation.text.commands import Action
from dictation.text.patterns import load_patterns
from dictation.text.sheet import phrases_for, sheet
from dictation.text.steps import Command, steps_of
from tests.text.speaking import COMMANDS, heard, style_of

NOON = "See you on Monday at noon.⟦⟧"
MAIL = "Dear Chivorne,\nThe budget is really late. Send the budget today.\n\nThanks⟦⟧"


@pytest.fixture(autouse=True, scope="module")
def _quick_start():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dictation.cli.polish.read_commands", lambda *_: COMMANDS)
        patch.setattr("dictation.cli.polish.judge_on_demand", lambda: None)
        yield


def run(field, speech, language="en"):
    before, after = field.split("⟦⟧")
    options = ["--field", "--language", language, "--before", before, "--after", after]
    done = CliRunner().invoke(polish, options, speech.replace("|", "\n"), catch_exceptions=False)
    assert done.stdout.count("\n") == 1
    return done.stdout[:-1].replace("\\n", "\n"), done.stderr


def check(field, speech, result, language="en"):
    """In `result`, an ellipsis stands for any text."""
    shown, notices = run(field, speech, language)
    assert re.fullmatch(re.escape(result).replace("…", "(?s:.*)"), shown), (shown, notices)


@pytest.mark.parametrize(
    ("field", "speech", "result"),
    [
        (NOON, "Select Monday.|Friday.", "See you on Friday⟦⟧ at noon."),
        (NOON, "select, monday", "See you on ⟦Monday⟧ at noon."),
        (NOON, "Select “you” through Monday.", "See ⟦you on Monday⟧ at noon."),
        (NOON, "Select Monday to noon.", "See you on ⟦Monday at noon⟧."),
        (NOON, "Select all.", "⟦See you on Monday at noon.⟧"),
        (NOON, "Select all.|Bye.", "Bye.⟦⟧"),
        (NOON, "Select the last 2 words.", "See you on Monday ⟦at noon⟧."),
        (NOON, "Bring cake.|Select that.", "… noon. ⟦Bring cake.⟧"),
        (NOON, "Select Monday.|Unselect that.", "See you on Monday⟦⟧ at noon."),
        (MAIL, "Select budget.", "…Send the ⟦budget⟧ today…"),
        (MAIL, "Select budget.|Select previous.", "…The ⟦budget⟧ is…"),
        (MAIL, "Select budget.|Select previous.|Select next.", "…the ⟦budget⟧ today…"),
        (MAIL, "Select late.|Select this sentence.", "…\n⟦The budget is really late.⟧ Send…"),
        (MAIL, "Select Siobhan.", "Dear ⟦Chivorne⟧,…"),
        ("⟦⟧A cat, a cat.", "Select cat.", "A ⟦cat⟧, a cat."),
        ("Ask shove on now.⟦⟧", "Select Siobhan.", "Ask ⟦shove on⟧ now."),
        ("We raised the price.⟦⟧", "Um, select raise the price.", "We ⟦raised the price⟧."),
        ("Over their.⟦⟧", "Select there.", "Over ⟦their⟧."),
        ("An e-mail to Zoë.⟦⟧", "Select email to Zoe.", "An ⟦e-mail to Zoë⟧."),
        ("Pay $20 for 3.⟦⟧", "Select twenty dollars.", "Pay ⟦$20⟧ for 3."),
        ("Take three now.⟦⟧", "Select 3.", "Take ⟦three⟧ now."),
        ("We can, he can't.⟦⟧", "Select can.", "We ⟦can⟧, he can't."),
        (NOON, "Go before Monday.|Easter.", "See you on Easter ⟦⟧Monday at noon."),
        (NOON, "Go after Monday.|Next week.", "See you on Monday next week⟦⟧ at noon."),
        (NOON, "Move left three words.", "See you on ⟦⟧Monday at noon."),
        (NOON, "Go to start of line.|Move write 2 words.", "See you⟦⟧ on Monday at noon."),
        (NOON, "Move left two characters.", "See you on Monday at noo⟦⟧n."),
        (MAIL, "Go to the beginning of the document.", "⟦⟧Dear…"),
        (MAIL, "Up two lines.|Go to the end of the line.", "…today.⟦⟧\n\nThanks"),
        (MAIL, "Select late.|Go to the start of the paragraph.", "…,\n⟦⟧The budget…"),
        (MAIL, "Select late.|Go to end of document.", MAIL),
        (MAIL, "Delete really.", "…budget is late. Send…Thanks⟦⟧"),
        (MAIL, "Delete send.", "…late. The budget today.…"),
        (MAIL, "Delete today.", "…Send the budget.\n\nThanks⟦⟧"),
        (MAIL, "Delete send through today.", "…really late.\n\nThanks⟦⟧"),
        (MAIL, "Select late.|Delete this paragraph.", "Dear Chivorne,\n⟦⟧\nThanks"),
        ("However, we go.⟦⟧", "Delete however.", "We go.⟦⟧"),
        ("Red, green, blue.⟦⟧", "Delete green.", "Red, blue.⟦⟧"),
        ("We go, sadly. Bye.⟦⟧", "Delete sadly.", "We go. Bye.⟦⟧"),
        ("It is (very) late.⟦⟧", "Delete very.", "It is late.⟦⟧"),
        ("Yes, we go.⟦⟧", "Delete comma.", "Yes we go.⟦⟧"),
        (NOON, "Select on Monday.|Delete that.", "See you⟦⟧ at noon."),
        (NOON, "Select on Monday.|Scratch that.", "See you⟦⟧ at noon."),
        (NOON, "Bring cake.|Delete that.", NOON),
        ("Send it now.⟦⟧", "Select now.|Delete it.", "Send it⟦⟧."),
        ("Send it now.⟦⟧", "Delete it.", "Send it now. Delete it.⟦⟧"),
        (NOON, "Delete the last three words.", "See you on⟦⟧"),
        (MAIL, "Replace late with early.", "…really early. Send…Thanks⟦⟧"),
        (MAIL, "Replace Siobhan with spell P R I A.", "Dear Pria,…Thanks⟦⟧"),
        (MAIL, "Replace Chivorne with spell P-R-I-A", "Dear Pria,…"),
        ("⟦⟧ Tea with milk.", "Replace tea with milk with coffee.", "⟦⟧ Coffee."),
        (MAIL, "Correct Chivorne.|Spell P R I A.", "Dear Pria⟦⟧,…"),
        ("Over their.⟦⟧", "Correct their.|Choose one.", "Over there⟦⟧."),
        (NOON, "Select noon.|All caps that.", "See you on Monday at NOON⟦⟧."),
        (NOON, "Select noon.|Uppercase that.|Capitalize that.", "See you on Monday at Noon⟦⟧."),
        (NOON, "Select Monday.|Lowercase that.", "See you on monday⟦⟧ at noon."),
        (NOON, "Bring cake.|Bold that.|Thanks.", "…noon. Bring cake. Thanks.⟦⟧"),
        ("ab cd⟦⟧", "Select ab.|Cut that.|Go to the end.|Paste that.", " cdab⟦⟧"),
        ("ab cd⟦⟧", "Select ab.|Copy that.|Select cd.|Paste that.", "ab ab⟦⟧"),
        ("ab cd⟦⟧", "Select ab.|Cut that.|Undo that.", "⟦ab⟧ cd"),
        (MAIL, "Delete really.|Replace late with early.|Undo that.|Undo that.", MAIL),
        (MAIL, "Delete really.|Undo that.|Redo that.", "…budget is late.…"),
        (NOON, "Select Monday.|Friday.|Go to end of line.|Undo that.", "…on Monday⟦⟧ at noon."),
        (NOON, "Press backspace three times.|Press home.", "⟦⟧See you on Monday at no"),
        (NOON, "Press shift left twice.", "See you on Monday at noo⟦n.⟧"),
        (NOON, "Switch to German.|Markiere Monday.", "See you on ⟦Monday⟧ at noon."),
        (NOON, "What can I say?|Stop listening.|Hello.", NOON),
        (NOON, "Go to sleep.|Select all.|Wake up.|Bye.", "…noon. Bye.⟦⟧"),
        (NOON, "Select budget.|Type that.", "…noon. Select budget.⟦⟧"),
        (NOON, "Literal select all.", "…noon. Select all.⟦⟧"),
    ],
)
def test_commands(field, speech, result):
    check(field, speech, result)


DE, FR, ES = (
    "Wir sehen uns am Montag hier.⟦⟧",
    "On se voit lundi ici.⟦⟧",
    "Nos vemos el lunes aquí.⟦⟧",
)


@pytest.mark.parametrize(
    ("language", "field", "speech", "result"),
    [
        ("de", DE, "Markiere Montag.|Freitag.", "Wir sehen uns am Freitag⟦⟧ hier."),
        ("de", DE, "Uns bis Montag auswählen.|Lösch das.", "Wir sehen⟦⟧ hier."),
        ("de", DE, "Gehe zum Zeilenanfang.|Zwei Wörter nach rechts.", "Wir sehen⟦⟧ uns…"),
        ("de", DE, "Lösche die letzten drei Wörter.", "Wir sehen uns⟦⟧"),
        ("de", DE, "Ersetze Montag durch buchstabiere A B.", "…am Ab hier.⟦⟧"),
        ("de", DE, "Drücke dreimal die Rücktaste.", "…Montag hi⟦⟧"),
        ("de", DE, "Lösche bitte die alten Dateien.", "…hier. Lösche bitte die alten Dateien.⟦⟧"),
        ("fr", FR, "Sélectionne lundi.|Demain.", "On se voit demain⟦⟧ ici."),
        ("fr", FR, "Supprimez les deux derniers mots.", "On se voit⟦⟧"),
        ("fr", FR, "Va au début de la ligne.|Avance de deux mots.", "On se⟦⟧ voit lundi ici."),
        ("fr", FR, "Selectionner ici|Mets ça en majuscules.", "On se voit lundi ICI⟦⟧."),
        ("fr", "C'est l'homme.⟦⟧", "Sélectionne homme.", "C'est l'⟦homme⟧."),
        ("fr", FR, "Corrige les fautes.", "…ici. Corrige les fautes.⟦⟧"),
        ("es", ES, "Selecciona el lunes.|Mañana.", "Nos vemos mañana⟦⟧ aquí."),
        ("es", ES, "Borra las últimas tres palabras.|Deshaz eso.|Rehaz eso.", "Nos vemos⟦⟧"),
        ("es", ES, "Ve antes de lunes.|Pulsa suprimir dos veces.", "Nos vemos el ⟦⟧nes aquí."),
        ("es", ES, "Elimina los archivos viejos.", "…aquí. Elimina los archivos viejos.⟦⟧"),
    ],
)
def test_commands_in_other_languages(language, field, speech, result):
    check(field, speech, result, language)


@pytest.mark.parametrize(
    ("speech", "notice"),
    [
        ("Select budget.", "“budget” is not in the text"),
        ("Delete Sunday.", "“Sunday” is not in the text"),
        ("Replace Tuesday with Friday.", "“Tuesday” is not in the text"),
        ("Select Monday through Friday.", "not in the text"),
        ("Delete that.", "Nothing is selected"),
        ("Redo that.", "nothing to redo"),
        ("Delete the next word.", "No text is known after"),
    ],
)
def test_a_command_with_nothing_to_work_on_changes_nothing_and_says_why(speech, notice):
    shown, notices = run(NOON, speech)
    assert shown == NOON
    assert notice in notices


@pytest.mark.parametrize(
    "speech",
    [
        "Replace the filter with a new one.",
        "Select the best candidate for the job.",
        "Correct me if I am wrong.",
        "Delete it when you are done.",
        "Go after them.",
        "Press on.",
        "Press conference.",
        "Choose one.",
        "Move on.",
        "I got that.",
        "Selected.",
        "Please select all.",
        "Switch to tea.",
    ],
)
def test_a_sentence_is_typed(speech):
    assert run(NOON, speech) == (f"See you on Monday at noon. {speech}⟦⟧", "")


@pytest.mark.parametrize(
    ("language", "speech", "keys"),
    [
        ("en", "Press control S.", "Ctrl+S"),
        ("en", "Press Ctrl+Shift+T", "Ctrl+Shift+T"),
        ("en", "press controls", "Ctrl+S"),
        ("en", "Press Control-see.", "Ctrl+C"),
        ("en", "Press command plus Z.", f"{PRIMARY}+Z"),
        ("en", "Press control plus.", "Ctrl++"),
        ("en", "Press the escape key.", "Escape"),
        ("en", "Press down 3 times.", "Down Down Down"),
        ("en", "Press page down two times.", "PageDown PageDown"),
        ("en", "Press alt F four.", "Alt+F4"),
        ("en", "Press F12. Uh", "F12"),
        ("de", "Drücke Strg S.", "Ctrl+S"),
        ("de", "Escape drücken.", "Escape"),
        ("fr", "Appuie sur contrôle S.", "Ctrl+S"),
        ("fr", "Appuyez deux fois sur Échap.", "Escape Escape"),
        ("es", "Pulsa control ese.", "Ctrl+S"),
    ],
)
def test_keys(language, speech, keys):
    [step] = steps_of(heard(speech, language), style_of(language, parts=frozenset()))
    assert " ".join(map(str, step.keys)) == keys


@pytest.mark.parametrize("language", ["de", "fr", "es"])
def test_every_language_has_every_command(language):
    own = {*load_patterns(language).patterns, *COMMANDS[language].actions.values()}
    assert set(load_patterns("en").patterns) <= own


def test_a_hotword_is_no_command_but_can_be_named_in_one():
    assert not isinstance(steps_of(heard("<Select All>."), style_of())[0], Command)
    assert steps_of(heard("Select <Zoë>."), style_of())[0].action is Action.SELECT


CHANGES = ["Delete budget.", "Replace send with post.", "Select dear.|Hello.", "All caps that."]
CHANGES += [
    "Go before is.|Now.",
    "Press up.|Delete last word.",
    "More.",
    "Select late.|Delete that.",
]


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.lists(st.sampled_from(CHANGES), max_size=5))
def test_any_changes_can_be_undone_and_redone(changes):
    def text(*speech):
        return re.sub("[⟦⟧]", "", run(MAIL, "|".join(speech))[0])

    undo, redo = ["Undo that."] * len(changes), ["Redo that."] * len(changes)
    assert text(*changes, *undo) == text()
    assert text(*changes, *undo, *redo) == text(*changes)


@pytest.mark.parametrize("language", ["en", "de", "fr", "es"])
def test_the_sheet_has_every_command_and_each_does_what_it_says(language):
    commands = COMMANDS[language]
    listed = {
        way for rows in sheet(commands, language).values() for ways, _ in rows for way in ways
    }
    for action in {*load_patterns(language).patterns, *commands.actions.values()}:
        assert set(phrases_for(action, commands, language)) & listed, action
    for action in load_patterns(language).patterns:
        for way in load_patterns(language).shown(action):
            [step] = steps_of(heard(way.replace("…", "Anna"), language), style_of(language))
            assert step.action is action, way


@pytest.mark.parametrize(
    ("speech", "behind", "action"),
    [
        ("Add that two half words.", 15, Action.REMEMBER),
        ("Add that two half words.", 25, None),
        ("Got that.", 1, Action.CUT),
        ("Got that.", 5, None),
    ],
)
def test_words_near_a_command_are_one_if_the_model_nearly_heard_it(speech, behind, action):
    def score(old, new):
        return {old: 0, "cut": -behind, "to hotwords": -behind}.get(new, -99)

    style = style_of(commands=replace(COMMANDS["en"], score=score))
    [step] = steps_of(heard(speech), style)
    assert getattr(step, "action", None) is action
