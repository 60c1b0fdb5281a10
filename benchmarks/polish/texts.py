"""The measures that need no sound, over the pairs of text in DICTATION_TEXT.

Every sixth row of the corrections was held out while the rules were written, and is reported apart.
"""

import csv
import os
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import jiwer

from benchmarks.corpus import clips, speech_folder
from benchmarks.polish.dictating import style_for, typed
from benchmarks.polish.values import Verdict, judge
from benchmarks.tables import heading, row
from dictation.text.steps import steps_of, text_of
from dictation.text.style import Part, Style
from dictation.transcript import Segment

TEXT_VARIABLE = "DICTATION_TEXT"
LANGUAGES = ("en", "de", "fr", "es")

T = TypeVar("T")
Show = Callable[..., None]


def rows_of(name: str) -> list[dict[str, str]]:
    if not os.environ.get(TEXT_VARIABLE):
        raise SystemExit(f"Set {TEXT_VARIABLE} to the pairs of text; see docs/polishing.md.")
    with (Path(os.environ[TEXT_VARIABLE]) / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def held_out(items: Sequence[T]) -> Sequence[T]:
    return items[4::6]


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def written_forms(show: Show) -> None:
    heading("Written forms", "Language", "Right", "Wrong value")
    for language in LANGUAGES:
        verdicts = []
        for pair in rows_of(f"itn-{language}.tsv"):
            text = typed(pair["spoken"], language)
            verdicts.append(judge(text, pair["spoken"], pair["written"], pair["class"], language))
            if verdicts[-1] is not Verdict.RIGHT:
                show(0, verdicts[-1].name, pair["spoken"], text, pair["written"])
        counts = (verdicts.count(verdict) for verdict in (Verdict.RIGHT, Verdict.WRONG))
        row(language, *(f"{count / len(verdicts):.1%}" for count in counts))


def corrections(show: Show) -> None:
    texts = []
    for index, pair in enumerate(rows_of("disfluent-en.tsv")):
        fluent, said = pair["fluent"], pair["disfluent"]
        texts.append((_words(fluent), _words(said), _words(typed(said))))
        if texts[-1][2] != texts[-1][0]:
            show(index, said, typed(said), fluent)
    heading("Word errors on Disfl-QA", "Rows", "Left alone", "Polished", "Fewer")
    for name, part in (("All", texts), ("Held out", held_out(texts))):
        fluent, *others = map(list, zip(*part, strict=True))
        alone, polished = (jiwer.wer(fluent, each) for each in others)
        row(name, f"{alone:.1%}", f"{polished:.1%}", f"{1 - polished / alone:.1%}")


def fluent_sentences() -> Iterator[tuple[str, str, str]]:
    """The set, the language and the text."""
    yield from (("Disfl-QA", "en", pair["fluent"]) for pair in rows_of("disfluent-en.tsv"))
    for manifest in sorted(speech_folder().glob("*/manifest.tsv")):
        if (folder := manifest.parent.name) != "references":
            yield from (("Recordings", c.language, c.text) for c in clips(folder) if c.text)


def lost_words(show: Show) -> None:
    """Written forms are off, since they rightly turn several words into one."""
    counts: Counter[str] = Counter()
    losses: Counter[str] = Counter()
    for name, language, text in fluent_sentences():
        commands, parts = style_for(language).commands, frozenset(Part) - {Part.WRITTEN_FORMS}
        style = Style(language=language, commands=commands, parts=parts)
        segment = Segment(text=text, start=0, end=0, language=language, words=())
        polished = text_of(steps_of(segment, style), style)
        if {"um", "uh"} & set(_words(text).split()) and language == "en":
            continue  # it is not fluent
        counts[name] += 1
        if lost := Counter(_words(text).split()) - Counter(_words(polished).split()):
            losses[name] += 1
            show(0, list(lost), text, polished)
    heading("Fluent sentences that lose a word", "Set", "Sentences", "That lose one")
    for name, count in counts.items():
        row(name, count, losses[name])


def twice_and_time() -> None:
    texts = [(text, language) for _, language, text in fluent_sentences()]
    texts += [(pair["disfluent"], "en") for pair in rows_of("disfluent-en.tsv")]
    texts += [(pair["spoken"], each) for each in LANGUAGES for pair in rows_of(f"itn-{each}.tsv")]
    once = [(typed(*text), text[1]) for text in texts]
    heading("Polishing twice", "Texts", "That change again")
    row(len(once), sum(typed(text, language) != text for text, language in once))
    sentences = [text for text, language in texts if language == "en" and 8 <= text.count(" ") < 30]
    seconds = sorted(map(_seconds, sentences))
    heading("Processor time", "Text", "ms")
    row("A sentence, median", f"{1000 * seconds[len(seconds) // 2]:.1f}")
    row("A sentence, 99th percentile", f"{1000 * seconds[len(seconds) * 99 // 100]:.1f}")
    english = [text for text, language in texts if language == "en"]
    words = " ".join(random.Random(0).sample(english, 200)).split()[:1000]
    for times in (1, 10, 50):
        row(f"{1000 * times:,} words at once", f"{1000 * _seconds(' '.join(words * times)):.0f}")


def _seconds(text: str) -> float:
    start = time.process_time()
    typed(text)
    return time.process_time() - start


def main(*, misses: bool) -> None:
    def show(index: int, *cells: object) -> None:
        if misses and index % 6 != 4:
            print("   ", *cells, sep="  ¦ ")

    written_forms(show)
    corrections(show)
    lost_words(show)
    twice_and_time()
