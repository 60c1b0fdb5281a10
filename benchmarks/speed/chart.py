"""The README's chart."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

_OURS, _PEERS, _INK = "#3b5bdb", "#a6abb5", "#1b1e24"


def draw_waits(waits: Mapping[str, Sequence[float]], ours: Collection[str], path: Path) -> None:
    names = sorted(waits, key=lambda name: -np.median(waits[name]))
    medians, slow = 1000 * np.array([np.percentile(waits[name], (50, 95)) for name in names]).T
    figure = Figure(figsize=(8, 1 + 0.38 * len(names)), layout="constrained")
    axes = figure.subplots()
    labels = [f"Dictation, {name}" if name in ours else name for name in names]
    axes.barh(labels, medians, height=0.62, color=[_OURS if n in ours else _PEERS for n in names])
    axes.hlines(labels, medians, slow, color=_INK, linewidth=1)
    for label, middle, end in zip(labels, medians, slow, strict=True):
        axes.annotate(
            f"{middle:,.0f} ms", (end, label), (6, 0), textcoords="offset points", va="center"
        )
    axes.set_xlim(0, 1.14 * slow.max())
    axes.set_title("From letting go of the key to the text", loc="left", fontweight="bold")
    axes.set_xlabel("Median milliseconds on two CPU cores. Lines reach the 95th percentile.")
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
    with rc_context({"svg.hashsalt": "dictation"}):
        figure.savefig(path, metadata={"Date": None})
