"""The speech on which hotwords are fitted and measured. No speaker or term is in both parts.

Real speech is from DICTATION_SPEECH and from Common Voice (Mozilla, CC0), given as a folder of
folders, each with validated.tsv and clips/. Ours are parts that GitHub has: `en-13` and `en-18`, of
those releases' delta segments, from korliu/whisper and shubhra-cv/18; and one for each other
language, rows 31 to 100 of omnilingo/rsample-100-cv-corpus-6.1-2020-12-11.
"""

import csv
import hashlib
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import soxr
from rapidfuzz.distance import Levenshtein
from wordfreq import iter_wordlist, zipf_frequency

from benchmarks.contestants import CACHE
from benchmarks.corpus import clips, word_list
from benchmarks.voices import VOICES, speak
from dictation.audio.files import read_file
from dictation.hotwords.rivals import common_medicines
from dictation.hotwords.sounds.dictionaries import commonness
from dictation.transcript import SAMPLE_RATE, Floats

TEST_LANGUAGES = ("de", "fr", "es")
TRAINING_LANGUAGES = ("it", "nl", "pt", "pl", "sv-SE", "cs", "ru", "ja", "zh-CN")
UNSPACED = ("ja", "zh")
UNSEEN_VOICE = VOICES[1]

_RARE = 3.5  # on the Zipf scale
_CLIPS_PER_SPEAKER = 40
_HELD_OUT_PAIRS = 100
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_ABOUT_NAMES = (
    "Please send the notes to {} before lunch, and copy {} in.",
    "I asked about {} on Monday, but we talked about {} for an hour.",
    "The next one on my list is {}, and the last is {}.",
    "Do you know if {} is ready for the call with {}?",
    "{} was mentioned twice, and so was {}.",
    "We heard from {} today that {} will be late.",
    "Could you look up {} and tell me more about {}?",
)
_ABOUT_DRUGS = (
    "She takes {} twice a day, and {} at night.",
    "We started him on {} last week and stopped the {}.",
    "The patient is allergic to {}, so give {} instead.",
    "Continue {} for now, and review the {} in a month.",
    "{} was held because of the dose of {}.",
)


@dataclass(frozen=True)
class Sample:
    name: str
    kind: str
    """"real", "name" or "drug"."""
    text: str
    terms: tuple[str, ...]
    """The rare words in it."""
    speaker: str
    audio: Callable[[], Floats]
    language: str = "en"


def is_held_out(key: str, share: float) -> bool:
    return hashlib.sha256(key.lower().encode()).digest()[0] < 256 * share


def shared(folder: str) -> list[Sample]:
    rare = {word.lower(): word for word in word_list(f"{folder}/rare_words.txt")}
    return [
        Sample(
            clip.path.stem,
            "real",
            clip.text,
            tuple(rare[w] for w in re.findall(r"[\w']+", clip.text.lower()) if w in rare),
            clip.path.stem.partition("-")[0],
            partial(_read, clip.path),
        )
        for clip in clips(folder)
    ]


def common_voice(root: Path, folder: str) -> list[Sample]:
    language, samples = folder[:2], []
    with (root / folder / "validated.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            if (path := root / folder / "clips" / row["path"]).exists():
                text, audio = row["sentence"], partial(_read, path)
                terms = _rare_words(text, language)
                samples.append(
                    Sample(path.stem, "real", text, terms, row["client_id"], audio, language)
                )
    return samples


def english_voices(root: Path, *, held_out: bool) -> list[Sample]:
    """Common Voice's English clips that have a rare word."""
    taken: Counter[str] = Counter()
    samples = []
    for sample in [*common_voice(root, "en-13"), *common_voice(root, "en-18")]:
        if sample.terms and taken[sample.speaker] < _CLIPS_PER_SPEAKER:
            taken[sample.speaker] += 1
            samples.append(sample)
    return [each for each in samples if is_held_out(each.speaker, 1 / 3) == held_out]


def held_out_names() -> list[Sample]:
    names = [pair for pair in _lines("more-names.txt") if is_held_out(pair[0], 1 / 2)]
    return list(_spoken("name", _as_phonemes(names), _ABOUT_NAMES, VOICES))


def held_out_drugs() -> tuple[list[Sample], list[Sample]]:
    """The first and the second of each pair of look-alikes."""
    first, second = (
        list(_spoken("drug", {drug: drug for drug in side}, _ABOUT_DRUGS, VOICES))
        for side in zip(*_drug_pairs(), strict=True)
    )
    return first, second


def training_samples(root: Path) -> list[Sample]:
    """Without any that has a term of the held-out part."""
    tested = [*shared("english-extra"), *english_voices(root, held_out=True)]
    names = dict(map(tuple, [*_lines("names.txt"), *_lines("more-names.txt")]))
    tested_terms = {term.lower() for each in tested for term in each.terms}
    tested_terms |= {term.lower() for each in held_out_names() for term in each.terms}
    tested_terms |= {drug.lower() for pair in _drug_pairs() for drug in pair}
    said = _as_phonemes([pair for pair in names.items() if pair[0].lower() not in tested_terms])
    drugs = {drug: drug for drug in sorted(common_medicines()) if drug not in tested_terms}
    voices = [voice for voice in VOICES if voice != UNSEEN_VOICE]
    spoken = list(_spoken("name", said, _ABOUT_NAMES, voices))
    real = [*shared("english"), *shared("modern"), *english_voices(root, held_out=False)]
    return [
        *(each for each in real if not _has_name_among(each, tested_terms)),
        *(each for folder in TRAINING_LANGUAGES for each in common_voice(root, folder)),
        *spoken,
        *map(_in_another_voice, spoken),
        *(
            _in_another_voice(each) if number % 2 else each
            for number, each in enumerate(_spoken("drug", drugs, _ABOUT_DRUGS, voices[:1]))
        ),
    ]


def distractors(language: str, count: int, *, held_out: bool) -> list[str]:
    """Rare words to pad a list with, in a fixed order. English has LibriSpeech's too."""
    rare = [
        word.capitalize() if is_held_out(word[::-1], 1 / 2) else word
        for word in iter_wordlist(language)
        if word.isalpha() and len(word) > (1 if language in UNSPACED else 3)
        if commonness(word, language) < _RARE and is_held_out(word, 1 / 2) == held_out
    ]
    chance = random.Random(language)
    # Half from the commoner end, or nearly all would be words that nobody says.
    words = chance.sample(rare[: 3 * count], min(count // 2, len(rare)))
    if language == "en":
        rare = [w for w in word_list("distractors.txt") if is_held_out(w, 1 / 2) == held_out]
    words = list(dict.fromkeys(words + chance.sample(rare, min(count - len(words), len(rare)))))
    return chance.sample(words, len(words))


def _has_name_among(sample: Sample, terms: set[str]) -> bool:
    """A book's "rare" words include such as "analysis", which no model needs to be told."""
    return any(
        each.lower() in terms and zipf_frequency(each, "en") < _RARE for each in sample.terms
    )


def _rare_words(text: str, language: str) -> tuple[str, ...]:
    if language in UNSPACED:
        runs = re.findall("[\u4e00-\u9fff]{2}|[\u30a1-\u30fc]{3,}", text)
        return tuple(
            run for run in dict.fromkeys(runs) if 0 < commonness(run, language) < _RARE + 1.5
        )
    words = (word for word in _WORD.findall(re.sub(r"\w+n['’]t\b", "", text)) if len(word) > 3)
    return tuple(dict.fromkeys(word for word in words if zipf_frequency(word, language) < _RARE))


def _read(path: Path) -> Floats:
    return np.concatenate(list(read_file(path)))


def _lines(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def _as_phonemes(names: Sequence[Sequence[str]]) -> dict[str, str]:
    return {name: f"[[{phonemes}]]" for name, phonemes in names}


def _drug_pairs() -> list[list[str]]:
    """Those that are known to be confused, and the most alike among a third of the others."""
    known = _lines("drugs.txt")
    taken = {drug.lower() for pair in known for drug in pair}
    free = [
        drug
        for drug in sorted(common_medicines())
        if is_held_out(drug, 1 / 3) and drug not in taken
    ]
    pairs: list[list[str]] = []
    for pair in sorted(combinations(free, 2), key=lambda p: Levenshtein.normalized_distance(*p)):
        if len(pairs) < _HELD_OUT_PAIRS and taken.isdisjoint(pair):
            pairs.append(list(pair))
            taken.update(pair)
    return known + pairs


def _spoken(
    kind: str, said: dict[str, str], sentences: Sequence[str], voices: Sequence[str]
) -> Iterator[Sample]:
    """Each term once in each voice, two to a sentence."""
    for voice in voices:
        chance = random.Random(voice)
        terms = chance.sample(sorted(said), len(said))
        for pair in zip(terms[::2], terms[1::2], strict=False):
            sentence = chance.choice(sentences)
            script = re.sub(r"\]\]([.,?])", r"]] \1", sentence.format(*map(said.get, pair)))
            name = hashlib.sha256((voice + script).encode()).hexdigest()[:16]
            audio = partial(_speech, script, voice, CACHE / "said" / f"{name}.npy")
            yield Sample(name, kind, sentence.format(*pair), pair, voice, audio)


def _speech(script: str, voice: str, path: Path) -> Floats:
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        np.save(path, speak(script, voice).astype(np.float16))
    return np.load(path).astype(np.float32)


def _in_another_voice(sample: Sample) -> Sample:
    """Deeper or higher, and with some noise."""

    def audio() -> Floats:
        chance = np.random.default_rng(int(sample.name, 16))
        sound = soxr.resample(sample.audio(), SAMPLE_RATE, SAMPLE_RATE * chance.uniform(0.9, 1.25))
        noise = chance.normal(0, sound.std() * 10 ** -chance.uniform(0.9, 1.8), len(sound))
        return (sound + noise).astype(np.float32)

    return replace(sample, name=f"{sample.name}-varied", audio=audio)
