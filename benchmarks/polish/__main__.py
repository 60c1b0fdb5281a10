"""Measures polishing.

Name any of cost, fluent, unseen, edits, questions, forms, pauses and voices.
"""

import argparse

from benchmarks.polish import pauses, texts, voices

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("measures", nargs="*", default=[*texts.MEASURES, "pauses", "voices"])
parser.add_argument("--model", default="parakeet-v3")
parser.add_argument("--misses", action="store_true", help="list those that are not held out")
arguments = parser.parse_args()
texts.main(arguments.measures, misses=arguments.misses)
if "pauses" in arguments.measures:
    pauses.main(arguments.model)
if "voices" in arguments.measures:
    voices.main(arguments.model, misses=arguments.misses)
