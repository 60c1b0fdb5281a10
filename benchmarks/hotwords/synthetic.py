"""Hard names and look-alike drugs, in three synthetic voices. The sound is kept in .cache."""

import re
from collections import Counter
from collections.abc import Sequence

from benchmarks.contestants import load, options_for
from benchmarks.engines import remembering
from benchmarks.hotwords.samples import UNSEEN_VOICE, Sample, held_out_drugs, held_out_names
from benchmarks.tables import heading, row
from dictation import Hotword
from dictation.pipeline.options import Options
from dictation.pipeline.recording import transcribe_blocks
from dictation.transcript import Floats

_COLUMNS = ("name", "drug", "swap")


def _terms(samples: Sequence[Sample]) -> list[str]:
    return sorted({term for each in samples for term in each.terms})


def _written(options: Options, sound: Floats, terms: Sequence[str]) -> int:
    words = re.findall(r"\w+", transcribe_blocks([sound], options, "silero").text.lower())
    return len({term.lower() for term in terms}.intersection(words))


def _measure(model: str, every: int) -> None:
    plain = options_for(remembering(load(model)))
    names, (first, second) = held_out_names(), held_out_drugs()
    counts: dict[str, Counter[str]] = {"All three": Counter(), "The one not fitted on": Counter()}
    for kind, samples, others in (
        ("name", names, []),
        ("drug", first, second),
        ("drug", second, first),
    ):
        own, look_alikes = (plain.with_hotwords(map(Hotword, _terms(e))) for e in (samples, others))
        for sample in samples[::every]:
            sound, found = sample.audio(), Counter({f"{kind}s": len(sample.terms)})
            found[f"{kind}, no list"] = _written(plain, sound, sample.terms)
            found[kind] = _written(own, sound, sample.terms)
            if others:
                found["swaps"] = len(sample.terms)
                found["swap, no list"] = _written(plain, sound, _terms(others))
                found["swap"] = _written(look_alikes, sound, _terms(others))
            for voices in list(counts)[: 1 + (sample.speaker == UNSEEN_VOICE)]:
                counts[voices] += found
    for voices, found in counts.items():
        shares = (
            " to ".join(
                f"{found[key] / found[f'{kind}s']:.1%}" for key in (f"{kind}, no list", kind)
            )
            + f" of {found[f'{kind}s']}"
            for kind in _COLUMNS
        )
        row(model, voices, *shares)


def main(models: list[str], every: int) -> None:
    titles = ("Model", "Voices", "Names right", "Listed drugs right", "Unlisted drugs swapped")
    heading("With no list, and with one", *titles)
    for model in models:
        _measure(model, every)
