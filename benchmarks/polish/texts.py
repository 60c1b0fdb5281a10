"""The measures that need no sound, for the held-out examples. Those are never shown."""

import random
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import jiwer
import numpy as np
import psutil

from benchmarks.polish import data, examples
from benchmarks.polish.data import LANGUAGES, Example, rows_of
from benchmarks.polish.dictating import segment_of, style_for, typed
from benchmarks.polish.values import Verdict, judge
from benchmarks.tables import heading, row
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.text.steps import steps_of
from dictation.text.style import Part

PROSE_SENTENCES = 5000
QUESTIONS = 1000

Show = Callable[..., None]


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def _without_style(text: str) -> str:
    """Capitals, spaces and the last stop are left out."""
    return re.sub(r"[^\S\n]", "", text.lower()).rstrip(".")


def is_changed(text: str, language: str) -> bool:
    """Whether a fluent text loses a word, or a value that it has in figures or in a name.

    Number words may become figures and units their signs, so words are counted with written forms
    off. With them on, the figures must stay, and no address may appear.
    """
    plain = typed(text, language, parts=frozenset(Part) - {Part.WRITTEN_FORMS})
    if Counter(_words(text).split()) - Counter(_words(plain).split()):
        return True
    written = typed(text, language)
    # "7.30 pm" is a time in any style.
    figures = r"\d+(?:[.,:]\d+)*+(?! ?[aApP]\.?[mM]\b)"
    said, kept = (Counter(re.findall(figures, each)) for each in (text, written))
    is_lost = any(re.sub(r"\D", "", each) not in re.sub(r"\D", "", written) for each in said)
    is_time = written.count(":") > text.count(":") and bool(said - kept)
    joins = (len(re.findall(r"@|[^\W\d]{2}\.[^\W\d]", each)) for each in (text, written))
    return is_lost or is_time or next(joins) < next(joins)


def fluent_text(show: Show, held_out: bool) -> None:
    heading("Fluent sentences that change", "Language", "Risky", "Change", "Prose", "Change")
    for language in LANGUAGES:
        cells = []
        prose = data.prose(language, held_out=held_out)[:PROSE_SENTENCES]
        for texts in (data.risky(language, held_out=held_out), prose):
            fluent = [text for text in texts if not _has_filler(text, language)]
            changed = [text for text in fluent if is_changed(text, language)]
            cells += [len(fluent), len(changed)]
            for text in changed:
                show(text, typed(text, language))
        row(language, *cells)


def unseen_text() -> None:
    heading("Unseen risky sentences that change", "Language", "Sentences", "Change")
    for language in LANGUAGES:
        texts = data.unseen(language)
        row(language, len(texts), sum(is_changed(text, language) for text in texts))


def _has_filler(text: str, language: str) -> bool:
    """The transcribed visits to a doctor have some, and so are not fluent."""
    fillers = style_for(language).decider().language.fillers
    words = re.findall(r"\w+", text[0].lower() + text[1:])
    return not (fillers.always - {"er"}).isdisjoint(words) or any(
        f", {each}," in text for each in fillers.between_commas
    )


def _share_right(pairs: Sequence[Example], language: str, show: Show) -> str:
    wrong = 0
    for heard, wanted in pairs:
        text = typed(heard, language, line_breaks=True)
        if _without_style(text) not in map(
            _without_style, (wanted, typed(wanted, language, line_breaks=True))
        ):
            wrong += 1
            show(heard, text)
    return f"{1 - wrong / len(pairs):.1%} of {len(pairs)}"


def edits(show: Show, held_out: bool) -> None:
    columns = ("Marks at the end", "Marks inside", "Stutters", "Corrections", "Model-written")
    heading("Edits that are made rightly", "Language", *columns)
    for language in LANGUAGES:
        prose = data.prose(language, held_out=held_out)
        marks = list(examples.marks(prose, language, 60))
        sets = [[example for is_last, example in marks if is_last == last] for last in (1, 0)]
        sets.append(list(examples.stutters(prose, language, 100)))
        sets.append(list(examples.corrections(prose, language, 100)))
        sets.append(data.dictated(language, held_out=held_out))
        row(language, *(_share_right(each, language, show) for each in sets))


def disfluent_questions(show: Show, held_out: bool) -> None:
    pairs = data.disfluent(held_out=held_out)[-QUESTIONS:]
    fluent = [_words(pair.typed) for pair in pairs]
    said, polished = ([_words(write(pair.heard)) for pair in pairs] for write in (str, typed))
    for pair, text, wanted in zip(pairs, polished, fluent, strict=True):
        if text != wanted:
            show(pair.heard, text, pair.typed)
    alone, errors = jiwer.wer(fluent, said), jiwer.wer(fluent, polished)
    heading("Word errors on Disfl-QA", "Rows", "Left alone", "Polished", "Fewer")
    row(len(pairs), f"{alone:.1%}", f"{errors:.1%}", f"{1 - errors / alone:.1%}")


def written_forms(show: Show) -> None:
    heading("Written forms", "Language", "Right", "Wrong value")
    for language in LANGUAGES:
        verdicts = []
        for pair in rows_of(f"itn-{language}.tsv"):
            text = typed(pair["spoken"], language)
            verdicts.append(judge(text, pair["spoken"], pair["written"], pair["class"], language))
            if verdicts[-1] is not Verdict.RIGHT:
                show(verdicts[-1].name, pair["spoken"], text, pair["written"])
        counts = (verdicts.count(verdict) for verdict in (Verdict.RIGHT, Verdict.WRONG))
        row(language, *(f"{count / len(verdicts):.1%}" for count in counts))


def cost() -> None:
    """With a judge of its own, which has read none of the sentences as a partial."""
    usual, prose = style_for("en"), data.prose("en", held_out=True)[:1000]  # these are not counted
    size = psutil.Process().memory_info().rss
    model, calls = Library().load_judge(Watcher()), []
    style = replace(usual, judge=lambda texts: calls.append(texts) or model(texts))

    def seconds(text: str) -> float:
        start = time.process_time()
        steps_of(segment_of(text), style)
        return time.process_time() - start

    doubtful = [pair.heard for pair in data.dictated("en", held_out=True)]
    doubtful += data.risky("en", held_out=True)
    times: dict[str, list[float]] = {"In no doubt": [], "In doubt": []}
    in_doubt = []
    for text in prose + doubtful:
        calls.clear()
        taken = seconds(text)
        times["In doubt" if calls else "In no doubt"].append(taken)
        in_doubt.append(bool(calls))
    heading("Processor time for a sentence, in ms", "", "Median", "95th percentile")
    for name, each in times.items():
        row(name, *(f"{1000 * value:.1f}" for value in np.percentile(each, (50, 95))))
    grown = (psutil.Process().memory_info().rss - size) / 1e6
    print(f"\n{np.mean(in_doubt[: len(prose)]):.1%} of prose is in doubt. Memory: {grown:.0f} MB.")
    words = " ".join(random.Random(0).sample(prose, 200)).split()[:1000]
    heading("Words at once", "Words", "ms")
    for count in (1, 10):
        row(f"{1000 * count:,}", f"{1000 * seconds(' '.join(words * count)):.0f}")


def main(measures: Sequence[str], *, misses: bool) -> None:
    """With `misses`, it measures and lists the examples that are not held out."""

    def show(*cells: object) -> None:
        if misses:
            print("   ", *(str(cell).replace("\n", "⏎") for cell in cells), sep="  ¦ ")

    for name, measure in MEASURES.items():
        if name in measures:
            measure(show, not misses)


MEASURES: dict[str, Callable[[Show, bool], None]] = {
    "cost": lambda *_: cost(),
    "fluent": fluent_text,
    "unseen": lambda *_: unseen_text(),
    "edits": edits,
    "questions": disfluent_questions,
    "forms": lambda show, _: written_forms(show),
}
