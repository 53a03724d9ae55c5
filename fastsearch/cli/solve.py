"""`fastsearch solve`."""

from fastsearch.cli.options import EngineName, Inputs, Jobs, Layout, OutputPath, RuleFlags, WordOptions


def solve(
    inputs: Inputs,
    words: WordOptions,
    rules: RuleFlags,
    layout: Layout = "auto",
    output: OutputPath = None,
    engine: EngineName = "auto",
    jobs: Jobs = None,
) -> int:
    """Find every occurrence of the words in the grids."""
    from fastsearch.cli.job import Job

    job = Job(inputs, layout, words, rules.rules(), engine, jobs)
    with job.output(output) as out, job.progress():
        for solved in job.solved("paths"):
            for result in solved.results():
                out.text(f"{result}\n")
    return job.status
