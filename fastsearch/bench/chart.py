"""Charts of measurements, drawn with matplotlib."""

from __future__ import annotations

import io
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from fastsearch.bench.results import Measurements, Run, Sweep
from fastsearch.bench.table import described, held_fixed
from fastsearch.support.errors import UsageError, import_extra
from fastsearch.support.terminal import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

# Okabe and Ito's colours, which colour-blind readers can tell apart, and markers for black and white.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#666666", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "os^DvPX*<>h"
# These keep their styles from chart to chart.
_FIXED = ("per-cell", "aho-corasick-jit", "aho-corasick", "naive")
_AXES = {"words": "words in the list", "side": "side of the grid", "jobs": "threads"}
# By format, what would make two drawings of one report differ.
_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "png": {}, "pdf": {"CreationDate": None}}
_SETTINGS: Any = {
    "font.size": 8.5,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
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


def draw(measured: Measurements, format: str) -> bytes:
    """A panel for each sweep. Without any, the engines of the main run one above another."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    sweeps = [sweep for sweep in measured.sweeps if sweep.engines]
    runs = [run for sweep in sweeps for run in sweep.runs.values()] or [measured.run]
    styles = _styles(list(dict.fromkeys(engine for run in runs for engine in run.timings)))
    speeds = [run.speed(timing) for run in runs for timing in run.timings.values()]
    span = min((speed.low for speed in speeds), default=1), max((speed.high for speed in speeds), default=1)
    size = (2.6 + 3 * len(sweeps), 3.3) if sweeps else (5.6, 1.3 + 0.28 * len(styles))
    with rc_context(_SETTINGS):
        figure = Figure(figsize=size, dpi=300, layout="constrained")
        panels = figure.subplots(1, len(sweeps) or 1, sharey=True, squeeze=False)[0]
        for axes, sweep in zip(panels, sweeps, strict=False):
            _draw_sweep(axes, sweep, styles)
        if sweeps:
            _scale_speeds(panels[0], "y", *span)
            _add_legend(panels[-1], styles)
        else:
            _draw_run(panels[0], measured.run, styles)
            _scale_speeds(panels[0], "x", *span)
        figure.supxlabel(_caption(measured, runs), fontsize=7, color="#555555")
        picture = io.BytesIO()
        figure.savefig(picture, format=format, metadata=_UNDATED[format], bbox_inches="tight")
    return picture.getvalue()


def _styles(engines: list[str]) -> dict[str, dict[str, Any]]:
    places = {engine: _FIXED.index(engine) for engine in engines if engine in _FIXED}
    # The others take the unused colours of the fixed ones last.
    spare = [*range(len(_FIXED), len(_COLOURS)), *range(len(_FIXED)), *range(len(_COLOURS), len(engines))]
    free = (place for place in spare if place not in [*places.values()])
    order = {engine: places[engine] if engine in places else next(free) for engine in engines}
    return {
        engine: {"color": _COLOURS[place % len(_COLOURS)], "marker": _MARKERS[place % len(_MARKERS)], "markersize": 4.5}
        for engine, place in order.items()
    }


def _draw_sweep(axes: Axes, sweep: Sweep, styles: dict[str, dict[str, Any]]) -> None:
    for engine in sweep.engines:
        runs = {value: run for value, run in sweep.runs.items() if engine in run.timings}
        speeds, style = [run.speed(run.timings[engine]) for run in runs.values()], styles[engine]
        lows, highs = [speed.low for speed in speeds], [speed.high for speed in speeds]
        axes.fill_between(list(runs), lows, highs, color=style["color"], alpha=0.22, linewidth=0)
        axes.plot(list(runs), [speed.median for speed in speeds], color=style["color"], linewidth=1.2)
        for (value, run), speed in zip(runs.items(), speeds, strict=True):
            axes.plot(value, speed.median, markerfacecolor=_face(run, engine), zorder=3, **style)
    values = list(sweep.runs)
    axes.set(title=held_fixed(sweep), xlabel=_AXES[sweep.axis])
    axes.set_xscale("log" if max(values) > 10 * min(values) else "linear")
    axes.set_xticks(values, [f"{value:,}" for value in values], rotation=45 * (len(values) > 7))
    axes.set_xticks([], minor=True)
    axes.grid()


def _draw_run(axes: Axes, run: Run, styles: dict[str, dict[str, Any]]) -> None:
    ranked = sorted(run.timings.values(), key=lambda timing: run.speed(timing).median)
    for place, timing in enumerate(ranked):
        speed, engine = run.speed(timing), timing.engine
        band = [[speed.median - speed.low], [speed.high - speed.median]]
        axes.errorbar(speed.median, place, xerr=band, capsize=3, markerfacecolor=_face(run, engine), **styles[engine])
    axes.set_yticks(range(len(ranked)), [printable(timing.engine) for timing in ranked])
    axes.set(title=described(run.workload), ylim=(-0.6, len(ranked) - 0.4))
    axes.grid()


def _face(run: Run, engine: str) -> str | None:
    return "white" if run.timings[engine].sampled else None


def _scale_speeds(axes: Axes, which: str, lowest: float, highest: float) -> None:
    """From zero if the speeds are close, so that a small gap looks small."""
    from matplotlib.ticker import EngFormatter, LogLocator, NullLocator

    axis: Axis = getattr(axes, f"{which}axis")
    if highest < 10 * lowest:
        axes.set(**{f"{which}lim": (0, highest * 1.08)})
    else:
        axes.set(**{f"{which}scale": "log"})
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if highest < 300 * lowest else (1,), numticks=15))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(EngFormatter())
    axis.set_label_text("cells a second")


def _add_legend(axes: Axes, styles: dict[str, dict[str, Any]]) -> None:
    from matplotlib.lines import Line2D

    lines = [Line2D([], [], linewidth=1.2, **style) for style in styles.values()]
    axes.legend(lines, list(map(printable, styles)), loc="upper left", bbox_to_anchor=(1.02, 1), frameon=False)


def _caption(measured: Measurements, runs: list[Run]) -> str:
    timings = [timing for run in runs for timing in run.timings.values()]
    parts = ["Medians, with quartiles." if any(len(timing.rounds) > 1 for timing in timings) else "Best times."]
    if any(timing.sampled for timing in timings):
        parts.append("Hollow markers are from a sample.")
    if environment := measured.setting.environment:
        parts.append(f"{printable(environment.processor)}.")
    return " ".join(parts)
