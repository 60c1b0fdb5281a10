"""What a Moonshine model cannot tell about an utterance, however it is run."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class MonolingualEncoding:
    language: str

    def language_log_probs(self) -> Mapping[str, float]:
        return {self.language: 0.0}

    def no_speech(self) -> float:
        return 0.0
