"""Measures polishing. Name any of texts, pauses and voices to run only those."""

import argparse

from benchmarks.polish import pauses, texts, voices

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("measures", nargs="*", default=["texts", "pauses", "voices"])
parser.add_argument("--model", default="parakeet-v3")
parser.add_argument("--misses", action="store_true", help="list them, but not the held-out ones")
arguments = parser.parse_args()
if "texts" in arguments.measures:
    texts.main(misses=arguments.misses)
if "pauses" in arguments.measures:
    pauses.main(arguments.model)
if "voices" in arguments.measures:
    voices.main(arguments.model, misses=arguments.misses)
