"""Prints results as Markdown."""

from collections.abc import Iterable, Sequence

import numpy as np


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def milliseconds(seconds: Sequence[float]) -> Iterable[str]:
    """The median and the 95th percentile."""
    return (f"{1000 * value:.0f}" for value in np.percentile(seconds, (50, 95)))
