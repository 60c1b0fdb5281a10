"""Mail, code and terminals, from the ways in which models write them down."""

import os
import random
import re
from dataclasses import replace

import pytest

from dictation.storage.programs import installed_programs
from dictation.text.steps import steps_of, text_of
from dictation.text.style import Spelling
from tests.text.speaking import dictate, heard, style_of

PROGRAMS = frozenset({"frobnicate", "look", "test", "yes"})

MAIL = r"""
en Dear Miss Smith, new paragraph.                 → Dear Miss Smith,\n\n
en Dear mister Patel.                              → Dear Mr. Patel,
en Hi Tom.|New paragraph. It is done.              → Hi Tom,\n\nIt is done.
en Hi, team new line thanks for it.                → Hi team,\nThanks for it.
en Hi Tom.                                         → Hi Tom.
en Thanks. New paragraph. I got the file.          → Thanks.\n\nI got the file.
en Many thanks new line Anna Berg.                 → Many thanks,\nAnna Berg
de Hallo Anna. Neue Zeile. Vielen Dank für alles.  → Hallo Anna,\nvielen Dank für alles.
de Mit freundlichen Grüßen, neue Zeile, Anna.      → Mit freundlichen Grüßen\nAnna
fr Bonjour Marie. Nouveau paragraphe.              → Bonjour Marie,\n\n
es Estimada señora Ruiz. Nuevo párrafo.            → Estimada señora Ruiz:\n\n
en Bullet point milk, bullet point eggs.           → - Milk\n- Eggs
en Bullet point milk. Bullet point eggs, bullet point tea → - Milk.\n- Eggs.\n- Tea.
en It is on March third.|Or on March 10th.         → It is on March 3. Or on March 10.
en It is on March 3rd or April eleventh.           → It is on March 3rd or April 11th.
en On March 3rd and in April 3 people came.        → On March 3rd and in April 3 people came.
en The Q one review is in room four B.             → The Q1 review is in room 4B.
en Room 4b or seat twelve-C is free.               → Room 4B or seat 12C is free.
en She said, quote, not today, end quote.          → She said, "not today".
en It's, you know, kind of, like, broken.          → It's kind of broken.
en It is, you know, and I like it, like, a lot.    → It is, you know, and I like it, like, a lot.
de Wir sollten die Buchung rückgängig machen.      → Wir sollten die Buchung rückgängig machen.
es Coma más fruta y verdura.                       → Coma más fruta y verdura.
en I am in room four a lot.                        → I am in room four a lot.
en Write to <Anna> dot <Berg> at example dot com.  → Write to anna.berg@example.com.
en Ask <Anna Berg> at example.com.                 → Ask Anna Berg at example.com.
"""

CODE = r"""
Localhost colon 8000 slash API slash users.        → localhost:8000/api/users
Open local host, colon, eight thousand, slash, API. → Open localhost:8000/api.
It is in dot dot slash src slash my underscore app dot py. → It is in ../src/my_app.py.
Look in tilder slash dot config slash <Redis> for it. → Look in ~/.config/redis for it.
Edit slash etc slash hosts and restart.            → Edit /etc/hosts and restart.
Call slash A.P.I. slash V two.                     → Call /api/v2.
Open src slash utils.                              → Open src/utils.
We need to slash the budget.                       → We need to slash the budget.
They slash prices every year.                      → They slash prices every year.
Roll back to V one point nine.                     → Roll back to v1.9.
At back end, can you look at hash forty two?       → @backend, can you look at #42?
I am looking at backend errors.                    → I am looking at backend errors.
We hash 42 files a second.                         → We hash 42 files a second.
The variable snake case user session token is empty. → The variable user_session_token is empty.
The variable Snakecase, user session token, is empty. → The variable user_session_token is empty.
Set constant case max retry count to five.         → Set MAX_RETRY_COUNT to five.
Set snake case is user admin end to true.          → Set is_user_admin to true.
Use snake case <user_name> length.                 → Use user_name length.
Kebab case my new branch.                          → my-new-branch
Pascal case HTTP client.                           → HttpClient
The team prefers camel case for new code.          → The team prefers camel case for new code.
"""

TERMINAL = r"""
<Git> status.                                      → git status
Get status.                                        → git status
Frobnicate widgets.                                → frobnicate widgets
Git commit, dash M, quote, Fix the bug, unquote.   → git commit -m "fix the bug"
Git commit dash end quote it costs $5 unquote.     → git commit -m "it costs \$5"
Cube control, get pods, dash, dash, all namespaces. → kubectl get pods --all-namespaces
L S dash L A pipe grep test.                       → ls -la | grep test
History Pipetail dash twenty.                      → history | tail -20
CD dot dot and and make test.                      → cd .. && make test
Git checkout-b fix dash login.                     → git checkout -b fix-login
Find dot dash name quote star dot py unquote.      → find . -name "*.py"
Git fetch and git status.                          → git fetch && git status
Sudo apt get install vim.                          → sudo apt-get install vim
<Docker> ps <pipe> head.                           → docker ps | head
Touchnotes.md                                      → touch notes.md
Git push.|Origin main.                             → git push origin main
Um, git checkout main, no wait, develop.           → git checkout develop
Git status press enter.                            → git status⏎
Echo quote press enter unquote.                    → echo "press enter"
Command find the bug.                              → find the bug
Git status.|As spoken.                             → Git status.
Find the bug in the parser and explain it.         → Find the bug in the parser and explain it.
Look at src slash main dot py and fix the typo.    → Look at src/main.py and fix the typo.
Git is confusing me.                               → Git is confusing me.
Command not found.                                 → Command not found.
Yes.                                               → Yes.
"""


def rows(table):
    lines = table.strip().split("\n")
    return [[cell.strip().replace("\\n", "\n") for cell in line.split("→")] for line in lines]


@pytest.mark.slow
@pytest.mark.parametrize(("said", "typed"), rows(MAIL))
def test_mail(said, typed):
    assert dictate(said[3:], language=said[:2]) == typed


@pytest.mark.slow
@pytest.mark.parametrize(("said", "typed"), rows(CODE))
def test_symbols_and_identifiers(said, typed):
    assert dictate(said) == typed


@pytest.mark.slow
@pytest.mark.parametrize(("said", "typed"), rows(TERMINAL))
def test_terminal(said, typed):
    assert dictate(said, programs=PROGRAMS) == typed


def test_without_the_judge_only_what_is_certain_is_written():
    for said, typed in [
        ("Git push dash dash force.", "git push --force"),
        ("Make tests faster.", "Make tests faster."),
        ("Open src slash utils now.", "Open src slash utils now."),
    ]:
        assert dictate(said, programs=PROGRAMS, judge=None) == typed
    assert dictate("Git status.", judge=None) == "Git status."


def test_an_identifier_near_the_caret_gives_its_end_and_its_capitals():
    field = "The bug is in getUserIDOrFail. |"
    typed = dictate("Call camel case get user ID or fail first.", field, judge=None)
    assert typed.endswith(". Call getUserIDOrFail first.")


@pytest.mark.parametrize(
    ("locale", "typed"),
    [
        ("en_US.UTF-8", "Color matters, so finalize my neighbor's gray catalog."),
        ("en-AU", "Colour matters, so finalise my neighbour's grey catalogue."),
        ("en_CA", "Color matters, so finalise my neighbor's grey catalog."),
        ("C.UTF-8", "Color matters, so finalise my neighbor's grey catalog."),
    ],
)
def test_spelling_follows_the_region(locale, typed):
    said = "Color matters, so finalise my neighbor's grey catalog."
    assert dictate(said, spelling=Spelling.of_region(locale), judge=None) == typed


@pytest.mark.parametrize("spelling", Spelling)
def test_names_terms_and_words_with_two_meanings_keep_their_spelling(spelling):
    said = "Gray left the Labour Party's <color> center_x cheque, check, program and tyre."
    assert dictate(said, spelling=spelling, judge=None) == re.sub("[<>]", "", said)


def test_a_listed_term_loses_the_capital_that_began_its_utterance():
    segment, style = heard("<Git> rocks."), style_of(prose=False, judge=None)
    words = (replace(segment.words[0], hotword="git"), *segment.words[1:])
    assert text_of(steps_of(replace(segment, words=words), style), style) == "git rocks"


def test_an_item_by_itself_counts_on_from_the_text_before():
    style = style_of(judge=None)
    steps = steps_of(heard("Next number, fold."), style)
    assert text_of(steps, style, "1. Wash.\n2. Dry.") == "3. Fold."


@pytest.mark.skipif(os.name == "nt", reason="programs are known by their mode here")
def test_programs_are_found_on_the_path_also_when_they_are_new(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{tmp_path / 'missing'}")
    (tmp_path / "notes").touch()
    os.utime(tmp_path, (0, 0))
    assert not {"notes", "frobnicate"} & installed_programs()
    (tmp_path / "frobnicate").touch(0o755)
    assert {"notes", "frobnicate"} & installed_programs() == {"frobnicate"}


def test_no_row_of_signs_raises_or_breaks_a_line():
    words = [
        "git",
        "ls",
        "command",
        "dash",
        "dot",
        "slash",
        "pipe",
        "and",
        "at",
        "quote",
        "unquote",
        "tilde",
        "underscore",
        "colon",
        "capital",
        "space",
        "point",
        "one",
        "V",
        "a",
        "8000",
        "localhost",
        "snake",
        "case",
        "end",
        "hash",
        "--",
        "-",
        '"',
        "'",
        "/",
        ".",
        "x-",
        "<Redis>",
        "$5",
        "é",
    ]
    draw = random.Random(0)
    for _ in range(150):
        said = (word + draw.choice(["", "", "", ",", "."]) for word in draw.choices(words, k=6))
        speech = draw.choice(["", "git ", "command "]) + " ".join(said)
        typed = dictate(speech, programs=draw.choice([PROGRAMS, None]), judge=None)
        assert typed, speech
        assert typed.isprintable(), speech
