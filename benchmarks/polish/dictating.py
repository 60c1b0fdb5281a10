"""What dictation would type, with every part of polishing on."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from benchmarks.contestants import CACHE
from dictation.judge.family import JudgeFamily
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.storage.commands import read_commands
from dictation.text.commands import Commands
from dictation.text.proposals import Judge
from dictation.text.steps import steps_of, text_of
from dictation.text.style import Style
from dictation.transcript import Segment


@cache
def cached_judge() -> Judge:
    """Its scores are kept on disk, so that a change to the rules is quick to measure."""
    judge = Library().load_judge(Watcher())
    store = sqlite3.connect(CACHE / f"judge-{JudgeFamily.graph_version}.db", isolation_level=None)
    store.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
        "CREATE TABLE IF NOT EXISTS scores (texts PRIMARY KEY, scores)"
    )

    def scores(texts: Sequence[str]) -> Sequence[float]:
        key = json.dumps(texts)
        if found := store.execute("SELECT scores FROM scores WHERE texts = ?", [key]).fetchone():
            return json.loads(found[0])
        store.execute("REPLACE INTO scores VALUES (?, ?)", [key, json.dumps(judge(texts))])
        return judge(texts)

    return scores


@cache
def style_for(language: str) -> Style:
    commands = read_commands().get(language, Commands())
    return Style(language=language, commands=commands, judge=cached_judge())


def segment_of(text: str, language: str = "en") -> Segment:
    return Segment(text=text, start=0, end=0, language=language, words=())


def typed(text: str, language: str = "en", **changes: object) -> str:
    """`changes` are to the style."""
    style = replace(style_for(language), **changes)
    return text_of(steps_of(segment_of(text, language), style), style)
