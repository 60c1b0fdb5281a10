"""The documents that are dictated. They are model-written, and every third is held out.

In their files a document begins with `# spelling | listed terms`. Each later line is an utterance,
as `what is said | what it should add to the field`. A date may have its `{rd}`, and an item its
`{.}`, if all of the document's do.
"""

import re
from pathlib import Path
from typing import NamedTuple

from benchmarks.voices import VOICES

KINDS = ("mail", "code", "terminal")
_FOLDER = Path(__file__).with_name("documents")


class Document(NamedTuple):
    kind: str
    voice: str
    spelling: str
    terms: list[str]
    said: list[str]
    typed: list[str]


def documents(*, held_out: bool) -> list[Document]:
    found = []
    for kind in KINDS:
        texts = re.split(r"(?m)^# ", (_FOLDER / f"{kind}.txt").read_text("utf-8"))[1:]
        for index, text in enumerate(texts):
            (spelling, terms), *rows = (line.split(" | ", 1) for line in text.strip().split("\n"))
            if (index % 3 == 2) == held_out:
                said, typed = ([row[at].replace("\\n", "\n") for row in rows] for at in (0, 1))
                voice = VOICES[(index + index // 3) % len(VOICES)]
                found.append(Document(kind, voice, spelling, terms.split(", "), said, typed))
    return found
