"""Joins utterances."""

from collections.abc import Iterable

from dictation.letters import is_unspaced


def gap(before: str, after: str) -> str:
    """What goes between two texts: a space, unless there is one or the script uses none."""
    if not before or not after or before[-1].isspace() or after[0].isspace():
        return ""
    return "" if is_unspaced(before[-1]) and is_unspaced(after[0]) else " "


def join(texts: Iterable[str]) -> str:
    parts: list[str] = []
    for text in filter(None, texts):
        parts.append(gap(parts[-1], text) + text if parts else text)
    return "".join(parts)
