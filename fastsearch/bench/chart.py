"""Charts of measurements, drawn with matplotlib."""

from __future__ import annotations

import io
import zlib
from collections.abc import Callable
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from fastsearch.bench.results import Measurements, Run, Sweep, Timing
from fastsearch.bench.rounds import Figure
from fastsearch.bench.table import described, held_fixed
from fastsearch.support.errors import UsageError, import_extra
from fastsearch.support.terminal import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

# An entrant's look depends on its name alone, so it is the same in every chart. The engines have Okabe and Ito's
# colours, which colour-blind readers can tell apart, and markers and dashes serve black and white.
_LOOKS = {
    "per-cell": ("#0072b2", "o", "-"),
    "aho-corasick-jit": ("#d55e00", "s", "-"),
    "aho-corasick": ("#009e73", "^", "-"),
    "naive": ("#666666", "D", "-"),
    "auto": ("#000000", "v", "-"),
    "hyperscan": ("#cc79a7", "P", "-"),
    "ahocorasick-rs": ("#e69f00", "X", "-"),
    "daachorse": ("#56b4e9", "h", "-"),
}
_COLOURS = ("#332288", "#882255", "#999933", "#aa4499", "#117733", "#ee3377", "#8c510a", "#33a8a0", "#cc1111")
_MARKERS, _DASHES = "os^Dv<>p", ("--", "-.", ":")
_AXES = {"words": "words in the list", "side": "side of the grid", "jobs": "threads"}
# By format, what would make two drawings of one report differ.
_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "png": {}, "pdf": {"CreationDate": None}}
_SETTINGS: Any = {
    "font.size": 8.5,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "lines.linewidth": 1.2,
    "lines.markersize": 4.5,
    "grid.color": "#e3e3e3",
    "text.parse_math": False,
    # Publishers refuse the default, Type 3 fonts.
    "pdf.fonttype": 42,
    "svg.hashsalt": "fastsearch",
}


def chart_format(path: str) -> str:
    """The format that the path asks for. Fails before any timing if the chart could not be drawn."""
    format = PurePath(path).suffix.lower().removeprefix(".")
    if format not in _UNDATED:
        raise UsageError(f"--chart: {path} must end in .svg, .png or .pdf")
    import_extra("matplotlib", "chart", "--chart")
    return format


class _Quantity(NamedTuple):
    title: str
    unit: str
    of: Callable[[Run, Timing], Figure | None]


_SPEED = _Quantity("cells a second", "", Run.speed)
_MEMORY = _Quantity("memory added", "B", lambda _, one: Figure.of([one.peak_bytes]) if one.peak_bytes else None)


def draw(measured: Measurements, format: str) -> bytes:
    """Speed and memory, each with a panel for each sweep. Without sweeps, the engines one above another."""
    import matplotlib.figure

    sweeps = [sweep for sweep in measured.sweeps if sweep.engines]
    runs = [run for sweep in sweeps for run in sweep.runs.values()] or [measured.run]
    timings = [(run, timing) for run in runs for timing in run.timings.values()]
    labels = {timing.engine: printable(measured.label(timing.engine)) for _, timing in timings}
    quantities = [_SPEED, _MEMORY] if any(timing.peak_bytes for _, timing in timings) else [_SPEED]
    if sweeps:
        size = 2.6 + 3 * len(sweeps), 0.9 + 2.4 * len(quantities)
    else:
        size = 2.6 + 3 * len(quantities), 1.4 + 0.28 * len(labels)
    with matplotlib.rc_context(_SETTINGS):
        figure = matplotlib.figure.Figure(figsize=size, dpi=300, layout="constrained")
        if sweeps:
            rows = figure.subplots(len(quantities), len(sweeps), sharex="col", sharey="row", squeeze=False)
            for panels, quantity in zip(rows, quantities, strict=True):
                for axes, sweep in zip(panels, sweeps, strict=True):
                    _draw_sweep(axes, sweep, quantity)
                    axes.set_title(held_fixed(sweep) if quantity is _SPEED else "")
                    axes.set_xlabel(_AXES[sweep.axis] if quantity is quantities[-1] else "")
                _scale(panels[0], "y", quantity, timings)
            _add_legend(rows[0][-1], labels)
        else:
            panels = figure.subplots(1, len(quantities), sharey=True, squeeze=False)[0]
            for axes, quantity in zip(panels, quantities, strict=True):
                _draw_run(axes, measured.run, quantity, labels)
                _scale(axes, "x", quantity, timings)
            figure.suptitle(described(measured.run.workload), fontsize=8.5)
        figure.supxlabel(_caption(measured, timings), fontsize=7, color="#555555")
        picture = io.BytesIO()
        figure.savefig(picture, format=format, metadata=_UNDATED[format], bbox_inches="tight")
    return picture.getvalue()


def look_of(engine: str) -> dict[str, Any]:
    code = zlib.crc32(engine.encode(errors="replace"))
    own = _COLOURS[code % len(_COLOURS)], _MARKERS[code % len(_MARKERS)], _DASHES[(code >> 16) % len(_DASHES)]
    return dict(zip(("color", "marker", "linestyle"), _LOOKS.get(engine, own), strict=True))


def _draw_sweep(axes: Axes, sweep: Sweep, quantity: _Quantity) -> None:
    for engine in sweep.engines:
        runs = {value: run for value, run in sweep.runs.items() if engine in run.timings}
        points = {value: point for value, run in runs.items() if (point := quantity.of(run, run.timings[engine]))}
        lows, highs = [point.low for point in points.values()], [point.high for point in points.values()]
        axes.fill_between(list(points), lows, highs, color=look_of(engine)["color"], alpha=0.22, linewidth=0)
        axes.plot(list(points), [point.median for point in points.values()], markersize=0, **look_of(engine))
        for value, point in points.items():
            _mark(axes, (value, point.median), runs[value], engine, quantity)
    axes.set_xscale("log")
    axes.set_xticks(list(sweep.runs), [f"{value:,}" for value in sweep.runs], rotation=45 * (len(sweep.runs) > 7))
    axes.set_xticks([], minor=True)
    axes.grid()


def _draw_run(axes: Axes, run: Run, quantity: _Quantity, labels: dict[str, str]) -> None:
    ranked = sorted(run.timings, key=lambda engine: run.speed(run.timings[engine]).median)
    for place, engine in enumerate(ranked):
        if point := quantity.of(run, run.timings[engine]):
            axes.plot([point.low, point.high], [place, place], color=look_of(engine)["color"])
            _mark(axes, (point.median, place), run, engine, quantity)
    axes.set_yticks(range(len(ranked)), [labels[engine] for engine in ranked])
    axes.set_ylim(-0.6, len(ranked) - 0.4)
    axes.grid()


def _mark(axes: Axes, place: tuple[float, float], run: Run, engine: str, quantity: _Quantity) -> None:
    timing, look = run.timings[engine], look_of(engine)
    axes.plot(*place, markerfacecolor="white" if timing.sampled else None, zorder=3, **look)
    if quantity is _SPEED and run.doubts(timing):
        axes.annotate("?", place, (3, 3), textcoords="offset points", color=look["color"], fontweight="bold")


def _scale(axes: Axes, which: str, quantity: _Quantity, timings: list[tuple[Run, Timing]]) -> None:
    """Logarithmic, and over at least a factor of ten, so that a small gap looks small."""
    from matplotlib.ticker import EngFormatter, LogLocator, NullLocator

    points = [point for run, timing in timings if (point := quantity.of(run, timing))]
    lowest, highest = min((one.low for one in points), default=1), max((one.high for one in points), default=1)
    margin = max((highest / lowest) ** 0.08, (10 * lowest / highest) ** 0.5)
    axes.set(**{f"{which}scale": "log", f"{which}lim": (lowest / margin, highest * margin)})
    axis: Axis = getattr(axes, f"{which}axis")
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if highest < 30 * lowest else (1,), numticks=9))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(EngFormatter(quantity.unit))
    axis.set_label_text(quantity.title)


def _add_legend(axes: Axes, labels: dict[str, str]) -> None:
    from matplotlib.lines import Line2D

    lines = [Line2D([], [], **look_of(engine)) for engine in labels]
    axes.legend(lines, labels.values(), loc="upper left", bbox_to_anchor=(1.02, 1), frameon=False, handlelength=3)


def _caption(measured: Measurements, timings: list[tuple[Run, Timing]]) -> str:
    parts = ["Medians, with quartiles." if any(len(one.rounds) > 1 for _, one in timings) else "Best times."]
    if any(timing.sampled for _, timing in timings):
        parts.append("Hollow markers are from a sample.")
    if any(run.doubts(timing) for run, timing in timings):
        parts.append("? marks an unreliable figure.")
    environment = measured.setting.environment
    return " ".join(parts) + (f"\n{printable(environment.processor)}" if environment else "")
