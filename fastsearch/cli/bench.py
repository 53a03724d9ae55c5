"""`fastsearch bench`."""

from contextlib import ExitStack
from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from fastsearch.cli.options import InputOptions, OutputPath, RuleFlags, WordOptions
from fastsearch.puzzle.rules import require_choice
from fastsearch.support.errors import UsageError


def bench(
    words: WordOptions,
    reading: InputOptions,
    flags: RuleFlags,
    inputs: Annotated[
        list[str] | None,
        Argument(metavar="INPUT", help="Your grids. By default, 10,000 seeded ones.", show_default=False),
    ] = None,
    engine: Annotated[
        list[str] | None, Option(metavar="NAME", help="An engine to time. May be repeated; by default, all.")
    ] = None,
    seconds: Annotated[
        float, Option(metavar="S", help="The time for each engine's searches. A slow one gets a sample.")
    ] = 2,
    seed: Annotated[int, Option(metavar="N", help="The seed of the built-in grids and words.")] = 0,
    jobs: Annotated[int, Option("--jobs", "-j", metavar="N", help="Worker threads.")] = 1,
    format: Annotated[
        str | None,
        Option("--format", "-f", metavar="text|json", help="By default, from the output's ending."),
    ] = None,
    output: OutputPath = None,
    chart: Annotated[
        str | None,
        Option(metavar="FILE", help="Also draw how the engines scale with words and grid size: svg, png or pdf."),
    ] = None,
) -> int:
    """Time the engines side by side, and check that they agree."""
    from fastsearch.bench import scaling, table
    from fastsearch.bench.chart import chart_format, draw
    from fastsearch.bench.timing import Refusal, Stopwatch, Timing
    from fastsearch.cli.bench_input import load_workload
    from fastsearch.cli.job import choose_format, output_to
    from fastsearch.cli.progress import progress
    from fastsearch.search.engines.choose import ENGINES, check_engine
    from fastsearch.support.threads import worker_count

    stopwatch, engines = (
        Stopwatch(flags.rules(), seconds, worker_count(jobs)),
        list(dict.fromkeys(engine or ENGINES)),
    )
    for name in engine or ():
        require_choice("--engine", name, ENGINES)
        check_engine(name, stopwatch.rules)
    if not 0 < seconds <= 3600:
        raise UsageError("--seconds must be more than 0, and at most 3600")
    if seed < 0:
        raise UsageError("--seed cannot be negative")
    format = choose_format(format, output, ("text", "json"), {".json": "json"})
    picture_format = chart and chart_format(chart)
    if chart is not None and chart == output:
        raise UsageError("--chart and --output name the same file")
    workload, paths, status = load_workload(inputs, reading, words, stopwatch.rules, seed)
    outcomes: list[Timing | Refusal] = []
    sizes: list[list[scaling.Point]] = []
    steps = len(engines) + len(scaling.SIZES) * bool(chart)
    with ExitStack() as stack:
        out = stack.enter_context(output_to(output, paths))
        picture = chart and stack.enter_context(output_to(chart, paths))
        stack.enter_context(progress(lambda: ("timing", len(outcomes) + len(sizes), steps)))
        outcomes.extend(stopwatch.compare(workload, engines))
        if chart:
            sizes.extend(scaling.measure(replace(stopwatch, seconds=seconds / 4), engines, seed))
        points = [point for size in sizes for point in size]
        if picture and picture_format:
            picture.write(draw(points, picture_format))
        if format == "json":
            out.text(table.as_json(workload, outcomes, stopwatch.jobs, points))
        else:
            out.text(table.as_text(workload, outcomes, stopwatch.jobs))
    return status
