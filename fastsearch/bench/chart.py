"""The scaling chart, drawn with matplotlib."""

from __future__ import annotations

import io
from collections.abc import Sequence
from operator import attrgetter
from pathlib import PurePath

from fastsearch.bench.scaling import SIDE, WORDS, Point
from fastsearch.support.errors import UsageError, import_extra

# A marker as well as a colour, so that the chart reads in black and white.
_STYLES = {
    "per-cell": ("#0072b2", "o"),
    "aho-corasick-jit": ("#d55e00", "s"),
    "aho-corasick": ("#009e73", "^"),
    "naive": ("#666666", "D"),
}


def chart_format(path: str) -> str:
    """The format that the path asks for. Fails before any timing if the chart could not be drawn."""
    format = PurePath(path).suffix.lower().removeprefix(".")
    if format not in ("svg", "png", "pdf"):
        raise UsageError(f"--chart: {path} must end in .svg, .png or .pdf")
    import_extra("matplotlib", "chart", "--chart")
    return format


def draw(points: Sequence[Point], format: str) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter

    figure = Figure(figsize=(9.5, 4.4), dpi=110, layout="constrained")
    by_words, by_side = figure.subplots(1, 2, sharey=True)
    by_words.set(title=f"{SIDE}x{SIDE} grids", xlabel="words in the list", ylabel="cells a second")
    by_side.set(title=f"{WORDS:,} words", xlabel="side of the grid")
    panels = (
        (by_words, attrgetter("words"), [point for point in points if point.side == SIDE]),
        (by_side, attrgetter("side"), [point for point in points if point.words == WORDS]),
    )
    for axes, size_of, shown in panels:
        for engine, (colour, marker) in _STYLES.items():
            if line := sorted((point for point in shown if point.engine == engine), key=size_of):
                speeds = [point.cells_per_second for point in line]
                axes.loglog(list(map(size_of, line)), speeds, color=colour, marker=marker, label=engine)
        sizes = sorted(set(map(size_of, shown)))
        axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
        axes.yaxis.set_major_formatter(EngFormatter())
        axes.minorticks_off()
        axes.grid(color="#dddddd")
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle("Search speed on seeded random grids and words")
    figure.legend(*by_words.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format=format)
    return picture.getvalue()
