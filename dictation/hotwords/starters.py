"""Lists that come with the app. assets/README.md has their sources."""

from pathlib import Path

from dictation.hotwords.lists import parse_hotwords
from dictation.hotwords.term import Hotword

TERMS = Path(__file__).parents[1] / "assets" / "terms"
STARTER_LISTS = {"Medicines": TERMS / "medicines.txt", "Software": TERMS / "software.txt"}


def starter_list(name: str) -> tuple[Hotword, ...]:
    return parse_hotwords(STARTER_LISTS[name].read_text("utf-8"))
