"""The texts on which polishing is fitted and measured, and which of them are held out.

A sentence is held out by its checksum, so that adding others never moves it.
"""

import csv
import os
import random
import zlib
from pathlib import Path
from typing import NamedTuple

TEXT_VARIABLE = "DICTATION_TEXT"
LANGUAGES = ("en", "de", "fr", "es")
_SENTENCES = Path(__file__).with_name("sentences")


class Example(NamedTuple):
    heard: str
    typed: str


def text_folder() -> Path:
    if not os.environ.get(TEXT_VARIABLE):
        raise SystemExit(
            f"Set {TEXT_VARIABLE} to the folder of texts; see docs/development/polishing.md."
        )
    return Path(os.environ[TEXT_VARIABLE])


def rows_of(name: str, folder: Path | None = None) -> list[dict[str, str]]:
    with ((folder or text_folder()) / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def is_held_out(sentence: str) -> bool:
    return zlib.crc32(sentence.encode()) % 2 == 1


def prose(language: str, *, held_out: bool) -> list[str]:
    """Sentences that people wrote, in a fixed random order."""
    return _part(text_folder() / f"prose-{language}.txt", held_out)


def picked(language: str, *, held_out: bool) -> list[str]:
    """More of them, picked for a mark's name, a repeat or the like. Some have a real slip."""
    return _part(text_folder() / f"picked-{language}.txt", held_out)


def risky(language: str, *, held_out: bool) -> list[str]:
    """Fluent sentences with a word that looks like a command, a cue or a stutter. Model-written."""
    return _part(_SENTENCES / f"fluent-{language}.txt", held_out)


def unseen(language: str) -> list[str]:
    """More risky ones, written after the faults among the held-out ones had been read."""
    rows = rows_of("unseen.tsv", _SENTENCES)
    return [row["sentence"] for row in rows if row["language"] == language]


def dictated(language: str, *, held_out: bool) -> list[Example]:
    """Sentences that polishing must change. Model-written."""
    return [
        Example(row["heard"], row["typed"].replace("\\n", "\n"))
        for row in rows_of("dictated.tsv", _SENTENCES)
        if row["language"] == language and is_held_out(row["heard"]) == held_out
    ]


def disfluent(*, held_out: bool) -> list[Example]:
    """Disfl-QA's `test` split or its `train` split, in a fixed random order."""
    rows = rows_of(f"disfluent-{'test' if held_out else 'train'}.tsv")
    random.Random(0).shuffle(rows)
    return [Example(row["disfluent"], row["fluent"]) for row in rows]


def _part(path: Path, held_out: bool) -> list[str]:
    lines = [line for line in path.read_text("utf-8").splitlines() if is_held_out(line) == held_out]
    random.Random(0).shuffle(lines)
    return lines
