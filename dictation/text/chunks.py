"""The pieces of a segment between which a line may break."""

import re
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from dictation.letters import is_unspaced
from dictation.text.spacing import gap
from dictation.transcript import Segment

_KANA = re.compile("[\u3040-\u30ff]")
_THAI = re.compile("[\u0e00-\u0e7f]")


class Chunk(NamedTuple):
    text: str
    start: float
    end: float
    gap: str = " "
    """What separates it from the chunk before, on the same line."""


def chunks_of(segment: Segment) -> list[Chunk]:
    """The segment's words. In a script without spaces, BudouX groups the letters into words."""
    pieces: list[Chunk] = []
    place = 0
    for word in segment.words:
        found = segment.text.find(word.text, place)
        before = pieces[-1].text if pieces and found != place else ""
        pieces.append(Chunk(word.text, word.start, word.end, gap(before, word.text)))
        place = max(place, found + len(word.text))
    text = "".join(piece.gap + piece.text for piece in pieces)
    if not any(map(is_unspaced, text)):
        return pieces
    script = "thai" if _THAI.search(text) else "simplified_chinese"
    if segment.language == "ja" or _KANA.search(text):
        script = "japanese"
    breaks = set(accumulate(map(len, _parser(script).parse(text))))
    chunks: list[Chunk] = []
    place = 0
    for piece in pieces:
        if not chunks or piece.gap or place in breaks or not chunks[-1].text[-1].isalnum():
            chunks.append(piece)
        else:
            chunks[-1] = chunks[-1]._replace(text=chunks[-1].text + piece.text, end=piece.end)
        place += len(piece.gap + piece.text)
    return chunks


@cache
def _parser(script: str) -> Any:
    import budoux  # late: most text has spaces

    return getattr(budoux, f"load_default_{script}_parser")()
