"""How terms and texts sound in English speech, and which of them sound alike."""

from dictation.hotwords.sounds.index import SoundIndex

__all__ = ["SoundIndex"]
