"""The judge, as the library of models sees it."""

from pathlib import Path
from typing import TYPE_CHECKING

from dictation.engines.family import Convertible
from dictation.judge.model import CONFIG, TOKENIZER, WEIGHTS

if TYPE_CHECKING:
    from dictation.engines.building.builder import Plan


class JudgeFamily(Convertible):
    name = "SmolLM2"
    graph_version = 1
    converter = "dictation.judge"

    def files(self, folder: Path) -> list[Path]:
        return [folder / name for name in (WEIGHTS, CONFIG, TOKENIZER)]

    def is_only_for_building(self, file: str) -> bool:
        return file == WEIGHTS

    def plan(self, folder: Path) -> "Plan":
        from dictation.judge.graphs import plan

        return plan(folder)
