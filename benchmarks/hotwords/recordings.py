"""What hotwords mend and what they break in recorded speech, beside the two usual methods."""

import random
import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import median

import jiwer

from benchmarks.contestants import faster_whisper_base, load, options_for
from benchmarks.corpus import Clip, clips, normalise, word_list
from benchmarks.engines import flatly_boosted, remembering, tokens_of
from benchmarks.tables import heading, row
from dictation import Hotword
from dictation.pipeline.options import Options
from dictation.pipeline.recording import transcribe_blocks

NONE, OWN, FOLDER, HUGE = "none", "clip + 100", "folder, 1,000", "folder, 10,000"
UNSAID, HUGE_UNSAID = "1,000 unsaid", "10,000 unsaid"


@dataclass(frozen=True)
class Lists:
    rare: frozenset[str]
    fixed: dict[str, list[str]]
    unsaid: list[str]

    def terms(self, name: str, clip: Clip) -> list[str]:
        if name != OWN:
            return self.fixed[name]
        chance = random.Random(clip.path.name)
        terms = sorted(self.rare & set(words_of(clip.text))) + chance.sample(self.unsaid, 100)
        chance.shuffle(terms)
        return terms


def make_lists(folder: str) -> Lists:
    rare, distractors = word_list(f"{folder}/rare_words.txt"), word_list("distractors.txt")
    said = {word for clip in clips(folder) for word in words_of(clip.text)}
    unsaid = [word for word in distractors if word not in said]
    chance = random.Random(0)
    fixed = {
        NONE: [],
        FOLDER: rare + chance.sample(unsaid, 1000 - len(rare)),
        UNSAID: chance.sample(unsaid, 1000),
        HUGE: (rare + unsaid + distractors)[:10_000],
        HUGE_UNSAID: unsaid,
    }
    return Lists(frozenset(map(str.lower, rare)), fixed, unsaid)


def words_of(text: str) -> list[str]:
    return re.findall(r"[a-z0-9']+", normalise(text))


def count_errors(clip: Clip, text: str, rare: frozenset[str], terms: list[str]) -> Counter[str]:
    """An error belongs to the word that was said, and an insertion to the word that was written."""
    said, written = words_of(clip.text), words_of(text)
    counts = Counter("rare words" if word in rare else "other words" for word in said)
    for chunk in jiwer.process_words(" ".join(said), " ".join(written)).alignments[0]:
        if chunk.type == "insert":
            wrong = written[chunk.hyp_start_idx : chunk.hyp_end_idx]
        else:
            wrong = said[chunk.ref_start_idx : chunk.ref_end_idx] if chunk.type != "equal" else []
        counts.update("rare errors" if word in rare else "other errors" for word in wrong)
    listed = set(map(str.lower, terms))
    counts["false"] = sum(n for w, n in (Counter(written) - Counter(said)).items() if w in listed)
    return counts


def print_rows(model: str, totals: dict[str, Counter[str]]) -> None:
    before = totals[NONE]["rare errors"]
    for name, counts in totals.items():
        rare, other = counts["rare errors"], counts["other errors"]
        row(
            model,
            name,
            f"{rare} of {counts['rare words']}",
            f"{(rare - before) / before:+.0%}",
            f"{100 * other / counts['other words']:.2f}",
            f"{100 * (rare + other) / (counts['rare words'] + counts['other words']):.2f}",
            counts["false"],
        )


def install_time(options: Options, terms: list[str]) -> float:
    started = time.perf_counter()
    options.with_hotwords(map(Hotword, terms))
    return time.perf_counter() - started


def run_ours(model: str, sentences: list[Clip], lists: Lists, *, flat_too: bool) -> str:
    """Prints the rows, and gives a line about speed."""
    engine = remembering(load(model))
    plain = options_for(engine)
    installs = [install_time(plain, lists.fixed[HUGE]) for _ in range(3)]
    listed = {name: plain.with_hotwords(map(Hotword, each)) for name, each in lists.fixed.items()}
    boosted: list[int] = []
    flat = options_for(flatly_boosted(engine, boosted), beam_width=1)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for clip in sentences:
        own = lists.terms(OWN, clip)
        listed[OWN] = plain.with_hotwords(map(Hotword, own))
        for name, options in listed.items():
            text = transcribe_blocks([clip.audio], options, "silero").text
            totals[name] += count_errors(clip, text, lists.rare, lists.terms(name, clip))
        if flat_too:
            boosted[:] = tokens_of(own, model)
            text = transcribe_blocks([clip.audio], flat, "silero").text
            totals[f"{OWN}, flat token boost"] += count_errors(clip, text, lists.rare, own)
    print_rows(model, totals)
    return f"{model}: 10,000 terms install in {median(installs):.2f} s."


def run_prompt(sentences: list[Clip], lists: Lists) -> None:
    peer = faster_whisper_base()
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for clip in sentences:
        for title, name in ((NONE, NONE), (f"{OWN}, as a prompt", OWN)):
            terms = lists.terms(name, clip)
            totals[title] += count_errors(clip, peer(clip.audio, terms), lists.rare, terms)
    print_rows("faster-whisper base", totals)


def main(folder: str, every: int, models: list[str], *, peers: bool) -> None:
    sentences, lists = clips(folder)[::every], make_lists(folder)
    heading(
        f"{len(sentences)} clips of {folder}",
        "Model",
        "List",
        "Errors on rare words",
        "Change",
        "Other words, errors %",
        "All, %",
        "False terms",
    )
    speeds = [run_ours(model, sentences, lists, flat_too=peers) for model in models]
    if peers:
        run_prompt(sentences, lists)
    print("", *speeds, sep="\n")
