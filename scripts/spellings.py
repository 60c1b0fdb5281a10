"""Makes assets/languages/en/spellings.txt from VarCon. Usage: spellings.py VARCON_TXT

Each line of it has an American spelling and the British one. A word is left out if either
spelling is right in both varieties for some meaning, as "check" and "program" are.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from dictation.text.polishing.spelling import PAIRS

# VarCon's levels go from 10, for the commonest words, to 95. It has checked few of the rare ones.
RAREST_LEVEL, RAREST_CHECKED_LEVEL = 50, 70
# Pairs that differ in other ways are said differently ("learned" and "learnt"), or are both in use.
DIFFERENCES = (
    ("z", "s"),
    ("ou", "o"),
    ("[ao]e", "e"),
    ("ll", "l"),
    ("pp", "p"),
    ("nc(?=e)", "ns"),
    ("(?<=[btgchv])e?re?", "r"),
    ("ogue?", "og"),
    ("oge", "og"),
    ("(?<=[gkvs])e(?=ment|ing|able)", ""),
    ("gre?a?y", "gry"),
    ("^scep", "skep"),
    ("^artef", "artif"),
    ("^sulph", "sulf"),
    ("plogh", "plow"),
    ("^py(?=jama)", "pa"),
    ("^mos(?=tache)", "mus"),
    ("lery$", "lry"),
    ("(?<=practi)c", "s"),
)


def normalised(word: str) -> str:
    for spelling, plain in DIFFERENCES:
        word = re.sub(spelling, plain, word)
    return word


def lines(varcon: str) -> Iterator[tuple[bool, str, str]]:
    """Whether the line can be trusted, and its preferred American and British spellings."""
    is_trusted = False
    for line in varcon.splitlines():
        if found := re.match(r"# .*\(level (\d+)\)", line):
            rarest = RAREST_CHECKED_LEVEL if "<verified>" in line else RAREST_LEVEL
            is_trusted = int(found[1]) <= rarest
        spellings, _, usage = line.partition("#")[0].partition(" | ")
        entries = [each.strip().split(": ") for each in spellings.split(" / ") if ": " in each]
        preferred = {tag: word for tags, word in reversed(entries) for tag in tags.split()}
        if {"A", "B"} <= preferred.keys() and "(-)" not in usage:  # that marks an archaic use
            yield is_trusted, preferred["A"], preferred["B"]


def main(varcon: str) -> None:
    every = list(lines(Path(varcon).read_text("latin-1")))
    shared = {american for _, american, british in every if american == british}
    pairs = {
        (american, british)
        for is_trusted, american, british in every
        if is_trusted and shared.isdisjoint((american, british))
        if re.fullmatch("[a-z]+", american + british)
        and normalised(american) == normalised(british)
    }
    counts = Counter(word for pair in pairs for word in pair)
    kept = sorted(" ".join(pair) for pair in pairs if all(counts[word] == 1 for word in pair))
    PAIRS.write_text("\n".join(kept) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
