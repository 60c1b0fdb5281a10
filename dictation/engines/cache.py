"""Key-value caches, which have a row for each hypothesis."""

from collections.abc import Sequence

from dictation.runtime import Tensor


def reorder(cache: dict[str, Tensor], parents: Sequence[int]) -> dict[str, Tensor]:
    rows = list(parents)
    if rows == list(range(len(next(iter(cache.values()))))):
        return cache
    return {name: tensor[rows] for name, tensor in cache.items()}
