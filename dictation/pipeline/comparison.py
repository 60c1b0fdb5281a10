"""Shows what the hotwords change."""

from collections.abc import Callable
from dataclasses import dataclass

from dictation.audio.utterance import Utterance
from dictation.engines.protocols import Engine
from dictation.pipeline.recognizer import Options, Recognizer
from dictation.transcript import Segment


@dataclass(frozen=True)
class Comparison:
    without_hotwords: Segment | None
    with_hotwords: Segment | None


class ComparingRecognizer(Recognizer):
    """Also reads each final without hotwords."""

    def __init__(
        self, engine: Engine, options: Options, on_comparison: Callable[[Comparison], None]
    ) -> None:
        self._plain = Recognizer(engine, options)
        self._on_comparison = on_comparison
        super().__init__(engine, options)

    def set_language(self, asked: str | None, *, translate: bool = False) -> None:
        super().set_language(asked, translate=translate)
        self._plain.set_language(asked, translate=translate)

    def final(self, utterance: Utterance) -> Segment | None:
        comparison = Comparison(self._plain.final(utterance), super().final(utterance))
        if comparison.without_hotwords or comparison.with_hotwords:
            self._on_comparison(comparison)
        return comparison.with_hotwords
