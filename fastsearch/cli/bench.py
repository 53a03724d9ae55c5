"""`fastsearch bench`."""

import sys
from contextlib import ExitStack, redirect_stdout
from typing import Annotated

from typer import Argument, Option

from fastsearch.cli.options import InputOptions, OutputPath, RuleFlags, WordOptions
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
        list[str] | None,
        Option(
            metavar="NAME",
            help="What to time: an engine, auto, a peer (hyperscan, ahocorasick-rs, daachorse), or your own strategy "
            "as FILE.py:NAME or module:NAME. May be repeated; by default, the four engines.",
        ),
    ] = None,
    sweep: Annotated[
        list[str] | None,
        Option(metavar="AXIS=N,N,...", help="Repeat the run along words, side or jobs. May be repeated."),
    ] = None,
    seconds: Annotated[
        float, Option(metavar="S", help="The time for each engine's searches. A slow one gets a sample.")
    ] = 2,
    seed: Annotated[int, Option(metavar="N", help="The seed of the built-in grids and words.")] = 0,
    jobs: Annotated[int, Option("--jobs", "-j", metavar="N", help="Worker threads.")] = 1,
    compare: Annotated[
        str | None, Option(metavar="OLD.json", help="Say how each engine has changed, and whether that is noise.")
    ] = None,
    saved: Annotated[
        str | None, Option("--from", metavar="SAVED.json", help="Print or chart a saved run, without timing.")
    ] = None,
    format: Annotated[
        str | None,
        Option("--format", "-f", metavar="text|json", help="By default, from the output's ending."),
    ] = None,
    output: OutputPath = None,
    chart: Annotated[
        str | None,
        Option(metavar="FILE", help="Also draw the sweeps, by default two seeded ones: svg, png or pdf."),
    ] = None,
) -> int:
    """Time engines and your own strategies side by side, and check that they agree."""
    from fastsearch.bench.chart import chart_format
    from fastsearch.bench.experiment import Experiment
    from fastsearch.bench.laboratory import Benchmark, rendered
    from fastsearch.cli.bench_input import load_workload
    from fastsearch.cli.command import FAILED
    from fastsearch.cli.formats import choose_format
    from fastsearch.cli.job import output_to
    from fastsearch.cli.progress import progress

    formats = {output: choose_format(format, output, ("text", "json"), {".json": "json"})}
    if chart is not None:
        if chart == output:
            raise UsageError("--chart and --output name the same file")
        formats[chart] = chart_format(chart)
    has_options = any(vars(group) != vars(type(group)()) for group in (words, reading, flags))
    if saved and (inputs or engine or sweep or has_options):
        raise UsageError("--from times nothing, so it takes no grids, words, rules, --engine or --sweep")
    old, status = compare and Benchmark.load(compare), 0
    paths: list[str] = []
    if not saved:
        # What a strategy prints is no part of the report.
        with redirect_stdout(sys.stderr):
            experiment = Experiment(engine, flags.rules(), seconds, jobs, seed, sweep or (), bool(chart))
        workload, paths, status = load_workload(inputs, reading, words, flags.rules(), seed)
    with ExitStack() as stack:
        read = [*paths, *filter(None, (compare, saved))]
        outputs = [(stack.enter_context(output_to(path, read)), format) for path, format in formats.items()]
        if saved:
            results = Benchmark.load(saved)
        else:
            with progress(experiment.progress), redirect_stdout(sys.stderr):
                results = Benchmark(experiment.run(workload, paths))
        if old:
            results = results.compare(old)
        for out, format in outputs:
            if format == "text":
                out.text(str(results))
            else:
                out.write(rendered(results, format))
    return FAILED if results.errors and not saved else status
