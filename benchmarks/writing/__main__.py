"""Dictates whole documents, from sound to the text in the field, and counts what needs no key."""

import argparse
import re
from collections import defaultdict
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import product

from benchmarks.polish.dictating import segment_of, style_for
from benchmarks.tables import heading, row
from benchmarks.writing.documents import KINDS, Document, documents
from benchmarks.writing.hearing import heard
from dictation.storage.programs import installed_programs
from dictation.text.editor import Editor
from dictation.text.field import Field
from dictation.text.steps import steps_of
from dictation.text.style import Spelling, Style
from dictation.transcript import Segment

_PIECE = re.compile(r"\n|\S+")


def field_after(finals: list[Segment], style: Style) -> str:
    editor, field = Editor(), Field("", "", "")
    for final in finals:
        for step in steps_of(final, style, field.before):
            editor.see(field.caret)
            field = field.apply(editor.edit(step, style))
    return field.text


def are_right(text: str, wanted: list[str]) -> list[bool]:
    """For each utterance, whether all its words, marks, capitals and line breaks are in `text`."""
    pieces = [(piece, at) for at, each in enumerate(wanted) for piece in _PIECE.findall(each)]
    matcher = SequenceMatcher(None, [p for p, _ in pieces], _PIECE.findall(text), autojunk=False)
    wrong = {
        at
        for change, start, end, *_ in matcher.get_opcodes()
        if change != "equal"
        for _, at in pieces[start:end] or pieces[start - bool(start) :][:1]
    }
    return [at not in wrong for at in range(len(wanted))]


def dictate(document: Document, utterances: list[list[Segment]]) -> tuple[str, list[bool]]:
    style = replace(style_for("en"), spelling=Spelling(document.spelling))
    if document.kind == "terminal":  # each line is run before the next is said
        style = replace(style, programs=installed_programs())
        lines = [field_after(finals, style) for finals in utterances]
        return "\n".join(lines), [a == b for a, b in zip(lines, document.typed, strict=True)]
    text = field_after([final for finals in utterances for final in finals], style)
    styles = (
        [re.sub(r"\{(\w+)\}", date, each).replace("{.}", stop) for each in document.typed]
        for date, stop in product(("", r"\1"), ("", "."))
    )
    return text, max((are_right(text, wanted) for wanted in styles), key=sum)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="parakeet-v3")
    parser.add_argument("--misses", action="store_true", help="show the part that is not held out")
    parser.add_argument("--again", action="store_true", help="after a change to recognition")
    arguments = parser.parse_args()
    results: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for document in documents(held_out=not arguments.misses):
        sources = {
            "From sound": heard(document, arguments.model, again=arguments.again),
            "If no word is misheard": [[segment_of(said)] for said in document.said],
        }
        for source, utterances in sources.items():
            text, rights = dictate(document, utterances)
            results[document.kind, source] += rights
            if arguments.misses and not all(rights):
                missed = (
                    t for t, is_right in zip(document.typed, rights, strict=True) if not is_right
                )
                print(f"\n{source}:", text, *(f"  Wanted: {each!r}" for each in missed), sep="\n")
    heading(f"Utterances that need no key, with {arguments.model}", "", *sources)
    for kind in KINDS:
        counts = (results[kind, source] for source in sources)
        row(kind, *(f"{sum(each)} of {len(each)}, {sum(each) / len(each):.0%}" for each in counts))


main()
