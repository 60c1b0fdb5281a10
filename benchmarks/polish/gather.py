"""Cuts public texts into the sentences on which polishing is fitted and measured.

Usage: python -m benchmarks.polish.gather SOURCES

SOURCES holds a checkout of each repository that docs/development/polishing.md names, and in
`debian` the unpacked Debian packages. The files are written into DICTATION_TEXT.
"""

import csv
import json
import random
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from bs4 import BeautifulSoup

from benchmarks.polish.data import text_folder
from dictation.storage.commands import read_commands
from dictation.text.commands import key
from dictation.text.everyday import everyday_ranks
from dictation.text.sentences import ends_sentence, split_sentences

MOST_PER_SOURCE = 10_000
MOST_PER_PATTERN = 500
_RARE_IN_ENGLISH = [
    r"\d:[0-5]\d",
    r"\w@\w",
    r"\w pounds",
    r"\b(?:no|sorry|rather|I mean|make that)\b.*\?",
    r"\$\d",
    r" at \w+\.(?:com|org|net)",
]
_PLAIN = re.compile(r"[¿¡]?[A-ZÀ-Þ](?:[^\W_]|[ ,.;:!?¿¡'’\"“”„«»()%$€£@/–-])+")


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8", errors="replace").splitlines()


def _mail(path: Path) -> list[str]:
    return path.read_text("utf-8", errors="replace").partition("@subject")[0].splitlines()


def _fortunes(path: Path) -> list[str]:
    return re.sub(r"\n\s+--.*", "", path.read_text("utf-8", errors="replace")).split("\n%\n")


def _novel(path: Path) -> list[str]:
    paragraphs = re.findall(r"(?s)<p>([^<]*)</p>", path.read_text("utf-8"))
    return [paragraph.lstrip("—–- \xa0") for paragraph in paragraphs[::2]]


def _handbook(path: Path) -> list[str]:
    return [each.text for each in BeautifulSoup(path.read_bytes(), "html.parser").select(".para")]


def _squad(path: Path) -> Iterator[str]:
    for article in json.loads(path.read_bytes())["data"]:
        for paragraph in article["paragraphs"]:
            yield from (paragraph["context"], *(each["question"] for each in paragraph["qas"]))


def _visits(path: Path) -> Iterator[str]:
    for visit in csv.DictReader(_lines(path)):
        yield from (visit["section_text"], *re.split(r"(?:Doctor|Patient): ", visit["dialogue"]))


_NEWS, _WMT = "NTREX/NTREX-128/newstest2019-{}.txt", "wmt22-news-systems/txt/*/*[.-]{}"
_HANDBOOK = "debian/usr/share/doc/debian-handbook/html/{}/*.html"
_FORTUNES = "debian/usr/share/games/fortunes/{}/*.u8"
SOURCES: dict[str, dict[str, Callable]] = {
    "en": {
        _NEWS.format("src.eng"): _lines,
        _WMT.format("en"): _lines,
        _HANDBOOK.format("en-US"): _handbook,
        "xquad/xquad.en.json": _squad,
        "AESLC/enron_subject_line/*/*": _mail,
        "MTS-Dialog/Main-Dataset/*.csv": _visits,
    },
    "de": {
        _NEWS.format("ref.deu"): _lines,
        _WMT.format("de"): _lines,
        _HANDBOOK.format("de-DE"): _handbook,
        _FORTUNES.format("de"): _fortunes,
        "xquad/xquad.de.json": _squad,
    },
    "fr": {
        _NEWS.format("ref.fra"): _lines,
        _WMT.format("fr"): _lines,
        _HANDBOOK.format("fr-FR"): _handbook,
        "ELTeC-fra/level1/*.xml": _novel,
    },
    "es": {
        _NEWS.format("ref.spa"): _lines,
        _HANDBOOK.format("es-ES"): _handbook,
        _FORTUNES.format("es"): _fortunes,
        "xquad/xquad.es.json": _squad,
        "ELTeC-spa/level1/*.xml": _novel,
    },
}


def _is_sentence(text: str, language: str) -> bool:
    """Not a heading, code, or a paragraph that was left untranslated."""
    words = re.findall(r"\w+", text.lower())
    known = sum(word in everyday_ranks(language) for word in words)
    is_whole = _PLAIN.fullmatch(text) and ends_sentence(text)
    return bool(is_whole) and 3 <= len(words) <= 35 and known > 0.6 * len(words)


def _picked(sentences: list[str], language: str) -> set[str]:
    """Those with what is too rare in a sample: a mark's name as a word, a repeat, a time."""
    commands = read_commands()[language]
    articles = "".join(rf"(?<!\b{re.escape(each)})" for each in sorted(commands.articles))
    names = (phrase for phrase in commands.phrases if key(phrase) in commands.marks)
    patterns = [rf"(?i)(?= {name}{end}){articles}" for name in names for end in (r"\b", r" ?[.?!]")]
    patterns += _RARE_IN_ENGLISH if language == "en" else []
    picked: set[str] = set()
    for pattern in [*patterns, r"\b([^\W\d]+),? \1\b"]:
        found = list(filter(re.compile(pattern).search, sentences))
        picked.update(random.Random(0).sample(found, min(len(found), MOST_PER_PATTERN)))
    return picked


def main(sources: Path) -> None:
    for language, readers in SOURCES.items():
        kept: set[str] = set()
        every: set[str] = set()
        for pattern, read in readers.items():
            texts = (
                " ".join(text.split()) for path in sources.glob(pattern) for text in read(path)
            )
            found = {each.strip() for text in texts for each in split_sentences(text, language)}
            sentences = sorted(each for each in found if _is_sentence(each, language))
            every.update(sentences)
            print(language, len(sentences), pattern)
            kept.update(random.Random(0).sample(sentences, min(len(sentences), MOST_PER_SOURCE)))
        (text_folder() / f"prose-{language}.txt").write_text("\n".join(sorted(kept)), "utf-8")
        picked = "\n".join(sorted(_picked(sorted(every), language)))
        (text_folder() / f"picked-{language}.txt").write_text(picked, "utf-8")
    for split in ("train", "test"):
        pairs = json.loads((sources / "Disfl-QA" / f"{split}.json").read_bytes()).values()
        rows = ("\t".join(" ".join(p[k].split()) for k in ("disfluent", "original")) for p in pairs)
        text = "\n".join(["disfluent\tfluent", *rows])
        (text_folder() / f"disfluent-{split}.tsv").write_text(text, "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
