"""`fastsearch bench`."""

from contextlib import ExitStack
from typing import Annotated

from typer import Argument, Option

from fastsearch.cli.options import InputOptions, OutputPath, RuleFlags, WordOptions
from fastsearch.support.errors import UsageError, excerpt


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
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="Stop a strategy whose build or search takes longer.")
    ] = 60,
    seed: Annotated[int, Option(metavar="N", help="The seed of the built-in grids and words.")] = 0,
    jobs: Annotated[int, Option("--jobs", "-j", metavar="N", help="Worker threads.")] = 1,
    compare: Annotated[
        str | None, Option(metavar="OLD.json", help="Say how each engine has changed, and whether that is noise.")
    ] = None,
    saved: Annotated[
        str | None, Option("--from", metavar="SAVED.json", help="Print or chart a saved run, without timing.")
    ] = None,
    label: Annotated[
        list[str] | None,
        Option(metavar="NAME=LABEL", help="Show an engine under another name. May be repeated."),
    ] = None,
    format: Annotated[
        str | None,
        Option("--format", "-f", metavar="text|json|csv", help="By default, from the output's ending."),
    ] = None,
    output: OutputPath = None,
    chart: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="Also draw speed and memory, by default on two seeded sweeps: svg, png or pdf.",
        ),
    ] = None,
) -> int:
    """Time engines and your own strategies side by side, and check that they agree."""
    from fastsearch.bench.api import Benchmark, rendered
    from fastsearch.bench.chart import chart_format
    from fastsearch.bench.experiment import Experiment
    from fastsearch.bench.workload import Workload
    from fastsearch.cli.command import FAILED
    from fastsearch.cli.formats import choose_format
    from fastsearch.cli.job import Job, given_words, output_to
    from fastsearch.cli.progress import progress

    formats = {output: choose_format(format, output, ("text", "json", "csv"), {".json": "json", ".csv": "csv"})}
    if chart is not None:
        if chart == output:
            raise UsageError("--chart and --output name the same file")
        formats[chart] = chart_format(chart)
    old, paths = compare and Benchmark.load(compare), list(words.word_files or ())
    if saved:
        if inputs or engine or sweep or any(vars(group) != vars(type(group)()) for group in (words, reading, flags)):
            raise UsageError("--from times nothing, so it takes no grids, words, rules, --engine or --sweep")
        results = Benchmark.load(saved)
        labels = _labels(label, [one["engine"] for one in results.to_dict()["engines"]])
    else:
        experiment = Experiment(engine, flags.rules(), seconds, timeout, jobs, seed, sweep or (), bool(chart))
        labels = _labels(label, [entrant.name for entrant in experiment.entrants])
        if inputs or reading.grid is not None:
            job = Job(inputs or [], reading, words, flags.rules(), jobs=1)
            workload = Workload.opening_of(job.batches(), job.words, flags.rules())
            paths[:0] = job.collection.paths
        else:
            workload = Workload.seeded(seed, given_words(words))
    with ExitStack() as stack:
        read = [*paths, *filter(None, (compare, saved)), *(name.rpartition(":")[0] for name in engine or ())]
        outputs = [(stack.enter_context(output_to(path, read)), format) for path, format in formats.items()]
        if not saved:
            with progress(experiment.progress):
                results = Benchmark(experiment.run(workload, paths))
        results = results.labelled(labels)
        if old:
            results = results.compare(old)
        for out, format in outputs:
            if format == "text":
                out.text(str(results))
            else:
                out.write(rendered(results, format))
    return FAILED if not saved and (results.errors or workload.has_bad_puzzles) else 0


def _labels(pairs: list[str] | None, names: list[str]) -> dict[str, str]:
    """Both a name and a label may hold an = sign."""
    labels = {}
    for pair in pairs or ():
        name = max((name for name in names if pair.startswith(f"{name}=")), key=len, default="")
        if not name or pair == f"{name}=":
            raise UsageError(f"--label: {excerpt(pair)} is not NAME=LABEL, with one of {', '.join(names)}")
        labels[name] = pair[len(name) + 1 :]
    return labels
