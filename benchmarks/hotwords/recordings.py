"""What hotwords mend and what they break in recorded speech, beside the two usual methods."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import jiwer

from benchmarks.contestants import faster_whisper_base, load, options_for
from benchmarks.corpus import normalise, word_list
from benchmarks.engines import flatly_boosted, remembering, tokens_of
from benchmarks.hotwords.samples import Sample, distractors
from benchmarks.tables import heading, row
from dictation import Hotword
from dictation.letters import fold
from dictation.pipeline.recording import transcribe_blocks

NONE = "none"
# So that at most half of a list of 1,000 is said.
_CLIPS_PER_LIST = 200


def padded(samples: Sequence[Sample], length: int, *, said: bool = True) -> list[str]:
    """Their rare words, if `said`, and distractors that none of them says."""
    language = samples[0].language
    terms = list(dict.fromkeys(term for each in samples for term in each.terms)) * said
    spoken = {word for each in samples for word in words_of(each.text, language)}
    others = distractors(language, 11_000, held_out=True)
    if language == "en":  # the field's own, before any others
        others = random.Random(0).sample(word_list("distractors.txt"), 10_000) + others
    unsaid = (word for word in others if fold(word) not in spoken)
    return [*terms, *unsaid][:length]


def words_of(text: str, language: str) -> list[str]:
    return (
        re.findall(r"[\w']+", normalise(text))
        if language == "en"
        else re.findall(r"\w+", fold(text))
    )


def count_errors(sample: Sample, text: str, terms: Sequence[str]) -> Counter[str]:
    """An error belongs to the word that was said, and an insertion to the word that was written."""
    said, written = (words_of(each, sample.language) for each in (sample.text, text))
    rare = set(words_of(" ".join(sample.terms), sample.language))
    counts = Counter("rare words" if word in rare else "other words" for word in said)
    for chunk in jiwer.process_words(" ".join(said), " ".join(written)).alignments[0]:
        if chunk.type == "insert":
            wrong = written[chunk.hyp_start_idx : chunk.hyp_end_idx]
        else:
            wrong = said[chunk.ref_start_idx : chunk.ref_end_idx] if chunk.type != "equal" else []
        counts.update("rare errors" if word in rare else "other errors" for word in wrong)
    listed, unsaid = set(map(fold, terms)), Counter(written) - Counter(said)
    counts["false"] = sum(count for word, count in unsaid.items() if word in listed)
    return counts


def print_rows(model: str, totals: dict[str, Counter[str]]) -> None:
    def error_rate(counts: Counter[str]) -> float:
        errors = counts["rare errors"] + counts["other errors"]
        return 100 * errors / (counts["rare words"] + counts["other words"])

    for name, counts in totals.items():
        right = counts["rare words"] - counts["rare errors"]
        precision, recall = right / (right + counts["false"]), right / counts["rare words"]
        row(
            model,
            name,
            f"{counts['rare errors']} of {counts['rare words']}",
            f"{1 - counts['rare errors'] / totals[NONE]['rare errors']:.0%}",
            counts["false"],
            *(f"{each:.3f}" for each in (precision, recall, 2 / (1 / precision + 1 / recall))),
            f"{error_rate(counts) - error_rate(totals[NONE]):+.2f}",
        )


def run_ours(model: str, samples: Sequence[Sample], *, flat_too: bool) -> None:
    engine, boosted = remembering(load(model)), list[int]()
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for group in _groups(samples):
        lists = {
            NONE: [],
            "1,000": padded(group, 1000),
            "10,000": padded(group, 10_000),
            "10,000 unsaid": padded(group, 10_000, said=False),
        }
        plain = options_for(engine, group[0].language)
        listed = {name: plain.with_hotwords(map(Hotword, terms)) for name, terms in lists.items()}
        if flat_too:
            lists[name := "100, flat token boost"] = []
            listed[name] = options_for(
                flatly_boosted(engine, boosted), plain.language, beam_width=1
            )
        for sample in group:
            audio = sample.audio()
            if flat_too:
                lists["100, flat token boost"] = own = own_and_others(
                    sample, lists["10,000 unsaid"]
                )
                boosted[:] = tokens_of(own, model)
            for name, options in listed.items():
                text = transcribe_blocks([audio], options, "silero").text
                totals[name] += count_errors(sample, text, lists[name])
    print_rows(model, totals)


def run_prompt(samples: Sequence[Sample]) -> None:
    peer, unsaid = faster_whisper_base(), padded(samples, 10_000, said=False)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for sample in samples:
        for name, terms in ((NONE, []), ("100, as a prompt", own_and_others(sample, unsaid))):
            totals[name] += count_errors(sample, peer(sample.audio(), terms), terms)
    print_rows("faster-whisper base", totals)


def own_and_others(sample: Sample, unsaid: list[str]) -> list[str]:
    chance = random.Random(sample.name)
    terms = [*sample.terms, *chance.sample(unsaid, 100)]
    return chance.sample(terms, len(terms))


def _groups(samples: Sequence[Sample]) -> list[list[Sample]]:
    by_language = defaultdict(list)
    for sample in samples:
        by_language[sample.language].append(sample)
    starts = (
        (own, at) for own in by_language.values() for at in range(0, len(own), _CLIPS_PER_LIST)
    )
    return [own[at : at + _CLIPS_PER_LIST] for own, at in starts]


def main(title: str, samples: Sequence[Sample], models: list[str], *, peers: bool) -> None:
    heading(
        f"{len(samples)} clips of {title}",
        *("Model", "List", "Errors on rare words", "Removed", "False terms"),
        *("Precision", "Recall", "F", "Points of errors added"),
    )
    for model in models:
        run_ours(model, samples, flat_too=peers)
    if peers and samples[0].language == "en":
        run_prompt(samples)
