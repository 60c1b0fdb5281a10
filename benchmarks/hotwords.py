"""What hotwords mend and what they break, beside the two usual methods."""

import argparse
import random
import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import median

import jiwer

from benchmarks.contestants import faster_whisper_base, machine, model_path
from benchmarks.corpus import Clip, clips, normalise, word_list
from benchmarks.engines import FlatlyBoosted, RememberingEngine, tokens_of
from dictation import Hotword
from dictation.audio.utterance import Utterance
from dictation.hotword import DEFAULT_BOOST, HIGHEST_BOOST
from dictation.models.library import Library
from dictation.models.progress import Watcher
from dictation.pipeline.recognizer import Options, Recognizer
from dictation.pipeline.recording import transcribe_blocks
from dictation.transcript import Segment

NONE, OWN, FOLDER, UNSAID, HUGE = "none", "clip + 100", "folder, 500", "1,000 unsaid", "10,000"


@dataclass(frozen=True)
class Lists:
    rare: frozenset[str]
    fixed: dict[str, list[str]]
    unsaid: list[str]

    def terms(self, name: str, clip: Clip) -> list[str]:
        if name != OWN:
            return self.fixed[name]
        chance = random.Random(clip.path.name)
        terms = sorted(self.rare & set(clip.text.split())) + chance.sample(self.unsaid, 100)
        chance.shuffle(terms)
        return terms


def make_lists(folder: str) -> Lists:
    rare, distractors = word_list(f"{folder}/rare_words.txt"), word_list("distractors.txt")
    said = {word for clip in clips(folder) for word in clip.text.split()}
    unsaid = [word for word in distractors if word not in said]
    chance = random.Random(0)
    fixed = {
        NONE: [],
        FOLDER: rare + chance.sample(unsaid, 500 - len(rare)),
        UNSAID: chance.sample(unsaid, 1000),
        HUGE: (rare + unsaid + distractors)[:10_000],
    }
    return Lists(frozenset(rare), fixed, unsaid)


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
    listed = set(terms)
    counts["false"] = sum(n for w, n in (Counter(written) - Counter(said)).items() if w in listed)
    return counts


def print_rows(name: str, totals: dict[str, Counter[str]]) -> None:
    before = totals[NONE]["rare errors"]
    for row, counts in totals.items():
        change = 100 * (counts["rare errors"] - before) / before
        print(
            f"| {name} | {row} | {counts['rare errors']} of {counts['rare words']} "
            f"| {change:+.0f}% | {100 * counts['other errors'] / counts['other words']:.2f} "
            f"| {counts['false']} |",
            flush=True,
        )


class TimedRecognizer(Recognizer):
    """Counts the time in the search and its guards, without the voice detector's."""

    spent_s = 0.0

    def final(self, utterance: Utterance) -> Segment | None:
        started = time.perf_counter()
        segment = super().final(utterance)
        self.spent_s += time.perf_counter() - started
        return segment


def install_time(recognizer: Recognizer, terms: list[str]) -> float:
    started = time.perf_counter()
    recognizer.set_hotwords(map(Hotword, terms))
    return time.perf_counter() - started


def run_ours(model: str, sentences: list[Clip], lists: Lists) -> str:
    """Prints the rows, and gives a line about speed."""
    engine = RememberingEngine(Library().load(model_path(model), Watcher()))
    rows = {name: (name, DEFAULT_BOOST) for name in (NONE, OWN, FOLDER, UNSAID, HUGE)}
    rows[f"{FOLDER}, highest boost"] = (FOLDER, HIGHEST_BOOST)
    recognizers = {row: TimedRecognizer(engine, Options(language="en")) for row in rows}
    installs = [install_time(recognizers[HUGE], lists.fixed[HUGE]) for _ in range(5)]
    for row, (name, boost) in rows.items():
        recognizers[row].set_hotwords(map(Hotword, lists.fixed.get(name, [])), boost)
    flat = FlatlyBoosted(engine)
    flat_recognizer = Recognizer(flat, Options(language="en", beam_width=1))
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for clip in sentences:
        own = lists.terms(OWN, clip)
        recognizers[OWN].set_hotwords(map(Hotword, own))
        flat.boosted = tokens_of(own, model)
        engine.forget()
        # This reading comes first, and so pays for the encoder.
        flat_text = transcribe_blocks([clip.audio], flat_recognizer, "silero").text
        for row, (name, _) in rows.items():
            text = transcribe_blocks([clip.audio], recognizers[row], "silero").text
            totals[row] += count_errors(clip, text, lists.rare, lists.terms(name, clip))
        totals[f"{OWN}, flat token boost"] += count_errors(clip, flat_text, lists.rare, own)
    print_rows(model, totals)
    spent = {row: recognizer.spent_s for row, recognizer in recognizers.items()}
    slower = {row: f"{100 * (spent[row] / spent[NONE] - 1):+.0f}%" for row in (OWN, HUGE)}
    return (
        f"{model}: 10,000 terms install in {median(installs):.2f} s; "
        f"decoding time {slower[OWN]} with 100 terms and {slower[HUGE]} with 10,000."
    )


def run_prompt(sentences: list[Clip], lists: Lists) -> None:
    peer = faster_whisper_base()
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for clip in sentences:
        for row, name in ((NONE, NONE), (f"{OWN}, as a prompt", OWN)):
            terms = lists.terms(name, clip)
            totals[row] += count_errors(clip, peer(clip.audio, terms), lists.rare, terms)
    print_rows("faster-whisper base", totals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", default="english-extra")
    parser.add_argument("--every", type=int, default=1, help="use only every nth clip")
    parser.add_argument(
        "--models", nargs="+", default=["parakeet-v3", "whisper-base", "moonshine-tiny"]
    )
    parser.add_argument("--no-peer", action="store_true", help="leave out the prompt method")
    arguments = parser.parse_args()
    sentences, lists = clips(arguments.folder)[:: arguments.every], make_lists(arguments.folder)
    print(f"{len(sentences)} clips of {arguments.folder}; {machine()}\n")
    print("| Model | List | Errors on rare words | Change | Other words, WER % | False terms |")
    print("|---|---|---|---|---|---|")
    speeds = [run_ours(model, sentences, lists) for model in arguments.models]
    if not arguments.no_peer:
        run_prompt(sentences, lists)
    print("", *speeds, sep="\n")


if __name__ == "__main__":
    main()
