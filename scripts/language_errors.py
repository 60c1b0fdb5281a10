"""Measures each model in each language, and writes dictation/models/errors.toml.

The corpus is laid out as Common Voice's is: a folder for each language, with validated.tsv and
clips/. Ours is github.com/omnilingo/rsample-100-cv-corpus-6.1-2020-12-11 (CC0).
"""

import argparse
import csv
import json
import unicodedata
from pathlib import Path

import jiwer
import tomlkit
from whisper_normalizer.english import EnglishTextNormalizer

from dictation import DictationError, Transcriber

TABLE = Path(__file__).parent.parent / "dictation" / "models" / "errors.toml"
HELD_OUT_ROWS = 30
WITHOUT_SPACES = ("ja", "th", "zh")
MODELS = ("parakeet-v3", "whisper-base", "whisper-small", "whisper-tiny", "moonshine-tiny")

normalise_english = EnglishTextNormalizer()


def units(text: str, language: str) -> str:
    """What is compared: words without case or punctuation, or else characters."""
    if language == "en":
        return normalise_english(text)
    letters = unicodedata.normalize("NFKC", text).casefold()
    plain = "".join(" " if unicodedata.category(each)[0] in "PS" else each for each in letters)
    return " ".join("".join(plain.split()) if language in WITHOUT_SPACES else plain.split())


def sentences(folder: Path) -> dict[Path, str]:
    with (folder / "validated.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    return {folder / "clips" / row["path"]: row["sentence"] for row in rows[HELD_OUT_ROWS:]}


def error_rate(model: str, folder: Path, language: str, cache: Path) -> float | None:
    """In percent. None if the model does not know the language."""
    said = sentences(folder)
    saved = cache / f"{model}-{language}.json"
    if not saved.exists():
        try:
            transcriber = Transcriber(model, language=language)
        except DictationError as error:
            print(model, language, error.cause, flush=True)
            return None
        saved.write_text(json.dumps([transcriber.transcribe(clip).text for clip in said]))
    heard = json.loads(saved.read_text())
    references, texts = (
        [units(text, language) for text in each] for each in (said.values(), heard)
    )
    return round(100 * jiwer.wer(references, texts), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("cache", type=Path, help="keeps the texts, so that a run can be resumed")
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--languages", nargs="+", help="by default, all in the corpus")
    parser.add_argument("--table", type=Path, default=TABLE)
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    # Of zh-CN, zh-HK and zh-TW, the first stands for Chinese.
    folders = {path.name.split("-")[0]: path for path in sorted(arguments.corpus.glob("*/"))[::-1]}
    table = tomlkit.parse(arguments.table.read_text("utf-8"))
    for model in arguments.models:
        for language in arguments.languages or sorted(folders):
            rate = error_rate(model, folders[language], language, arguments.cache)
            if rate is not None:
                print(model, language, rate, flush=True)
                table.setdefault(model, {})[language] = rate
                arguments.table.write_text(tomlkit.dumps(table), "utf-8")


if __name__ == "__main__":
    main()
