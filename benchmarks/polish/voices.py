"""From sound to typed text: sentences with numbers and addresses, in three synthetic voices.

The sentences are drawn with a fixed seed, and the held-out ones with another. What the model heard
is kept in .cache; delete polish-heard-*.json there after a change to recognition.
"""

import json
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.contestants import CACHE, options_for
from benchmarks.polish.dictating import typed
from benchmarks.tables import heading, row
from benchmarks.voices import VOICES, speak
from dictation.pipeline.recognizer import Recognizer
from dictation.pipeline.recording import finals_of
from dictation.text.polishing.number_words import in_words
from dictation.text.polishing.sums import with_sums_as_spoken
from dictation.text.spacing import join

SENTENCES = 200

Pair = tuple[str, str]
"""As it is said, and as it is typed."""


def _number(draw: random.Random) -> Pair:
    whole, tenth = draw.randrange(11, 99), draw.randrange(1, 10)
    large = draw.choice([draw.randrange(101, 999), draw.randrange(10_000, 99_999)])
    return draw.choice(
        [
            (f"{in_words(large)} copies", f"{large:,} copies"),
            (f"{in_words(whole)} boxes", f"{whole} boxes"),
            (f"{in_words(whole)} percent", f"{whole}%"),
            (f"{in_words(whole)} point {in_words(tenth)} kilograms", f"{whole}.{tenth} kg"),
            (f"zero point {in_words(tenth)} milligrams", f"0.{tenth} mg"),
        ]
    )


def _time(draw: random.Random) -> Pair:
    hour, minute = draw.randrange(1, 13), draw.randrange(10, 60, 5)
    said, written = draw.choice([(" A.M.", " a.m."), (" P.M.", " p.m."), ("", "")])
    return f"{in_words(hour)} {in_words(minute)}{said}", f"{hour}:{minute}{written}"


def _sum(draw: random.Random) -> Pair:
    dollars, cents = draw.choice([draw.randrange(2, 99), draw.randrange(101, 5000)]), 0
    if dollars < 100:
        cents = draw.randrange(10, 99)
    said = f"{in_words(dollars)} dollars" + f" and {in_words(cents)} cents" * bool(cents)
    return said, f"${dollars:,}" + f".{cents}" * bool(cents)


def _phone(draw: random.Random) -> Pair:
    groups = [str(draw.randrange(201, 990)), "555", f"{draw.randrange(10_000):04}"]
    said = [" ".join(in_words(int(digit)) for digit in group) for group in groups]
    return draw.choice([", ", " "]).join(said), "-".join(groups)


def _address(draw: random.Random) -> Pair:
    name = draw.choice(["info", "support", "sales", "david", "maria", "john.smith", "peter.brown"])
    host = draw.choice(["example.com", "example.org", "company.net", "outlook.com", "garden.org"])
    address = f"{name}@{host}"
    return address.replace("@", " at ").replace(".", " dot "), address


_KINDS: dict[str, tuple[Callable[[random.Random], Pair], tuple[str, ...]]] = {
    "Numbers": (_number, ("We need {} by Friday.", "The report says {}.", "They added {} today.")),
    "Times": (_time, ("The train leaves at {}.", "Call me at {} tomorrow.", "We open from {}.")),
    "Sums": (_sum, ("The total is {}.", "She paid {} for it.", "It costs {} a month.")),
    "Phone numbers": (_phone, ("My number is {}.", "Please call {} today.")),
    "Addresses": (_address, ("Write to {}.", "My address is {}.", "Send it to {} today.")),
}


def sentences(seed: int) -> Iterator[tuple[str, str, str]]:
    """The kind, what is said and what should be typed."""
    draw = random.Random(seed)
    for kind, (make, frames) in _KINDS.items():
        for _ in range(SENTENCES // len(_KINDS)):
            frame = draw.choice(frames)
            said, written = (frame.format(each).replace("..", ".") for each in make(draw))
            yield kind, said, written


def heard(model: str, seed: int) -> dict[str, str]:
    """By what was said. The voices take turns, two sentences each."""
    path = CACHE / f"polish-heard-{model}-{seed}.json"
    texts: dict[str, str] = json.loads(path.read_text("utf-8")) if path.exists() else {}
    options = None
    for index, (_, said, _) in enumerate(sentences(seed)):
        if said not in texts:
            options = options or options_for(model)
            audio = speak(said, VOICES[index // 2 % len(VOICES)])
            finals = finals_of([audio], options, "silero", Recognizer())
            texts[said] = join(with_sums_as_spoken(f.segment, f.score).text for f in finals)
            path.write_text(json.dumps(texts), "utf-8")
    return texts


def _has(text: str, sentence: str) -> bool:
    """Whether the number or address is there exactly. The words around it are the model's."""
    form = re.search(r"\S*[\d@]\S*(?: (?:[ap]\.m\.|[km]g))?", sentence)
    assert form
    return bool(re.search(rf"(?<!\S){re.escape(form[0].rstrip('.'))}[.,]?(?!\S)", text))


def main(model: str, *, misses: bool) -> None:
    seed = 0 if misses else 1
    texts = heard(model, seed)
    results: dict[str, list[list[bool]]] = defaultdict(list)
    for kind, said, wanted in sentences(seed):
        text = typed(texts[said])
        result = [_has(texts[said], wanted), _has(text, wanted), text == wanted]
        results[kind].append(result)
        if misses and text != wanted:
            print("   ", texts[said], text, wanted, sep="  ¦ ")
    results["All"] = [result for each in results.values() for result in each]
    heading(f"Exactly right, with {model}", "", "As heard", "Polished", "The whole sentence")
    for kind, each in results.items():
        row(kind, *(f"{share:.1%}" for share in np.mean(each, axis=0)))
