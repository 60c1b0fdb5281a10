"""Fits the judge's weights for identifiers, paths, mentions and commands in a terminal.

Usage: python -m benchmarks.writing.fit

Run it twice after a change to identifiers: "identifier" is asked of the end that was chosen.

Identifiers and paths come from the comments and docstrings of Python's standard library, and what
only looks like them from the prose of benchmarks/polish. The files in examples/ are model-written.
"""

import random
import re
import sysconfig
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.polish import data
from benchmarks.polish.data import Example
from benchmarks.polish.dictating import cached_judge, segment_of, style_for
from benchmarks.polish.fit import Choice, write_weights
from dictation.storage.programs import installed_programs
from dictation.text.polishing.identifiers import CASES
from dictation.text.proposals import Decider, Proposal
from dictation.text.steps import decided_steps

# How many missed edits one wrong edit is as bad as.
COSTS = {
    "identifier end": (0.01, 0.01),
    "identifier": (0.6, 0.6),
    "path": (2, 2),
    "mention": (2, 2),
    "command line": (1.5, 1.5),
}
_EXAMPLES = Path(__file__).with_name("examples")
_SIGNS = {"/": " slash ", "_": " underscore ", "@": "at "}
_IDENTIFIER = re.compile(r"\b(?!JavaScript)\w+(?:[_-]|(?<=[a-z])[A-Z])[\w-]+")
_PARTS_OF_SCORE = ("said", "written", "next word", "last word", "later words")


class Teacher(Decider):
    """Makes the edit whose words are in the right text, and notes that choice."""

    def __init__(self, typed: str, notes: dict[str, dict[tuple, Choice]]) -> None:
        super().__init__(cached_judge(), "en")
        self._typed, self._notes = typed, notes

    def choose(self, rivals: Sequence[Proposal]) -> int | None:
        if not rivals or rivals[0].kind not in COSTS:
            return super().choose(rivals)
        kind = rivals[0].kind
        is_kept = self._is_typed(rivals[0].said)
        rights = (at for at, each in enumerate(rivals) if self._is_typed(each.written))
        right = None if is_kept else next(rights, None)
        if kind == "identifier end" and right is None:  # such an example says nothing of ends
            return super().choose(rivals)
        # There are too few examples to weigh the parts of a score.
        features = [
            {name: value for name, value in each.items() if not name.startswith(_PARTS_OF_SCORE)}
            for each in self.features(rivals)
        ]
        place = tuple((each.before, each.said, each.after) for each in rivals)
        self._notes[kind][place] = Choice("en", features, right)
        return right

    def _is_typed(self, text: str) -> bool:
        return f" {_bare(text.splitlines()[-1])} " in f" {_bare(self._typed)} "


def _bare(text: str) -> str:
    return re.sub(r"[,.?]( |$)", r"\1", text.strip())


def _lines(name: str) -> list[str]:
    return (_EXAMPLES / name).read_text("utf-8").splitlines()


def _sentences_about_code() -> list[str]:
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    files += sorted(Path(sysconfig.get_path("stdlib")).glob("[aehilmu]*/*.py"))
    text = re.sub(r"\s*\n[\s#]*", " ", "".join(path.read_text("latin-1") for path in files))
    found = re.findall(
        r'(?:(?<=[.#] )|(?<="""))[A-Z][a-z]* [\w ,/-]{15,90}\.(?=[ "])', text.replace("()", "")
    )
    sentences = sorted(set(found))
    random.Random(0).shuffle(sentences)
    return sentences


def _as_said(identifier: re.Match[str]) -> str:
    parts = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", identifier[0]).lower())
    cases = (name for name, case in CASES.items() if case(parts) == identifier[0])
    return f"{next(cases)} case {' '.join(parts)}"


def identifiers(sentences: Sequence[str], prose: Sequence[str]) -> Iterator[Example]:
    draw = random.Random(0)
    name = re.compile(r"(?<= )[a-z]{2,}(?:_[a-z]{2,})+(?=[ .,])")
    for text in _lines("identifiers.txt"):
        yield Example(_IDENTIFIER.sub(_as_said, text), text)
    for text in [each for each in sentences if each.count("_") and name.search(each)][:260]:
        parts, case = name.search(text)[0].split("_"), draw.choice(list(CASES))
        said, written = f"{case} case {' '.join(parts)}", CASES[case](parts)
        pause = "," * (draw.random() < 0.2)
        heard = name.sub(said + pause, text, count=1).replace(",.", ".").replace(",,", ",")
        yield Example(heard, name.sub(written, text, count=1))
        if draw.random() < 0.2:
            yield Example(f"{said.capitalize()}.", written)
    # The case's name stands for the subject of a sentence, or for a noun in it.
    for pattern in (r"^(?:It|This|The \w+)(?= \w+s )", r"(?<= )(?:the|a) \w+(?= \w+ \w)"):
        texts = [each for each in sentences + prose[:2000] if re.search(pattern, each)]
        for text in draw.sample([each for each in texts if len(each) < 70], 30):
            said = re.sub(pattern, f"{draw.choice(list(CASES))} case", text, count=1)
            yield Example(*[said[0].upper() + said[1:]] * 2)


def _spoken(text: str) -> Example:
    return Example(" ".join(re.sub("[/_@]", lambda sign: _SIGNS[sign[0]], text).split()), text)


def symbols(sentences: Sequence[str], prose: Sequence[str]) -> Iterator[Example]:
    yield from map(_spoken, _lines("symbols.txt"))
    for sign in "/_":
        one = re.compile(rf"[^/_]* [a-z]*{sign}[a-z]{{2,}}[^/_]*")
        yield from map(_spoken, list(filter(one.fullmatch, sentences))[:50])
    verb = re.compile(r"\b(?:reduce|cut|lower|show|highlight|increase)\b(?= \w+ )")
    for text in [each for each in prose if len(each) < 120 and verb.search(each)][:80]:
        is_cut = verb.search(text)[0] in ("reduce", "cut", "lower", "increase")
        yield Example(*[verb.sub("slash" if is_cut else "underscore", text, count=1)] * 2)
    yield from (Example(text, text) for text in prose if re.search(r"\b[Aa]t ", text))


def terminal_lines(prose: Sequence[str]) -> Iterator[Example]:
    """A line that begins with a capital is prose. Others are commands, after how they are heard."""
    for line in _lines("terminal.txt"):
        heard, _, typed = line.rpartition(" | ")
        heard = heard or (line if line[0].isupper() else f"{line.capitalize()}.")
        yield Example(heard, "" if typed[0].isupper() else typed)
    yield from (Example(text, "") for text in [each for each in prose if len(each) < 40][:400])


def main() -> None:
    notes: dict[str, dict[tuple, Choice]] = defaultdict(dict)
    prose, sentences = data.prose("en", held_out=False), _sentences_about_code()
    style = style_for("en")
    for heard, typed in [*identifiers(sentences, prose), *symbols(sentences, prose)]:
        decided_steps(segment_of(heard), style, Teacher(typed, notes))
    style = replace(style, programs=installed_programs())
    for heard, typed in terminal_lines(prose):
        decided_steps(segment_of(heard), style, Teacher(typed, notes))
    write_weights(notes, COSTS)


if __name__ == "__main__":
    main()
