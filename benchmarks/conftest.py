"""Times work through pytest-benchmark, and ends with each group's medians and ratios."""

import compileall
from collections import defaultdict
from pathlib import Path

import pytest

import fastsearch
from benchmarks.earlier import Earlier, SelfTimed
from fastsearch.bench.rounds import Figure, clocked, digits, turns

# By group and name: the units of work, and the seconds of each round.
ROUNDS = defaultdict(dict)
REMARKS = []


def pytest_configure(config):
    config.addinivalue_line("markers", "headline: the figures that the README gives")


def pytest_addoption(parser):
    parser.addoption("--tiny", action="store_true", help="run each benchmark once at a tiny size, as a check")
    parser.addoption("--against", action="append", default=[], metavar="COMMIT", help="also time an earlier commit")


@pytest.fixture(scope="session", autouse=True)
def _bytecode():
    """As after an install, even where Python is told not to write it."""
    compileall.compile_dir(Path(fastsearch.__file__).parent, quiet=1)


@pytest.fixture(scope="session")
def scale(request):
    return 0.001 if request.config.getoption("--tiny") else 1.0


@pytest.fixture
def earlier(request):
    """An `Earlier` for each --against, so by default an empty list."""
    commits = [Earlier(name, request.config.cache) for name in request.config.getoption("--against")]
    yield commits
    for commit in commits:
        commit.close()


@pytest.fixture
def timed(benchmark, scale):
    """timed(group, name, function, work): the function's result. For work without a rival; see `in_turns`."""

    def run(group, name, function, work, rounds=3, setup=None):
        benchmark.group, benchmark.extra_info["work"] = group, work
        result = benchmark.pedantic(function, setup=setup, rounds=rounds if scale == 1 else 1)
        ROUNDS[group][name] = work, benchmark.stats.stats.data
        return result

    return run


@pytest.fixture
def in_turns(benchmark, scale):
    """in_turns(group, functions by name, work, rounds): each one's result.

    Rivals get the same rounds and take turns, so that a slow spell of the machine does not fall on one alone. `work`
    is one number, or one for each name. `setup(name)` runs before each turn, off the clock.
    """

    def run(group, functions, work, rounds, setup=None):
        results, times = dict.fromkeys(functions), {name: [] for name in functions}
        numbers = iter(range(rounds))

        def one_round():
            for name in turns(list(functions), next(numbers)):
                # Freeing the last result is no part of the work.
                results[name] = None
                if setup:
                    setup(name)
                result, (seconds, _) = clocked(functions[name])
                results[name], seconds = result if isinstance(result, SelfTimed) else (result, seconds)
                times[name].append(seconds)
                del result

        benchmark.group = group
        benchmark.pedantic(one_round, rounds=rounds if scale == 1 else 1)
        benchmark.extra_info.update(work=work, seconds=times)
        ROUNDS[group].update((name, (work[name] if isinstance(work, dict) else work, times[name])) for name in times)
        return results

    return run


@pytest.fixture
def remark():
    """Adds a figure that is not a time to the summary."""
    return REMARKS.append


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("median, spread, rounds, units of work a second, and cost against the group's fastest")
    for group, rivals in ROUNDS.items():
        terminalreporter.write_line(group, bold=True)
        figures = {name: (work, Figure.of(seconds)) for name, (work, seconds) in rivals.items()}
        ranked = sorted((time.median / work, time.spread, name) for name, (work, time) in figures.items())
        least_cost, least_spread, _ = ranked[0]
        for cost, spread, name in ranked:
            time, ratio = figures[name][1], digits(cost / least_cost, max(spread, least_spread))
            terminalreporter.write_line(
                f"  {name:44}{time!s:>10} s {time.plus_or_minus:>5}{time.rounds:4}"
                f"{digits(1 / cost, spread):>16} /s{ratio:>11}x"
            )
    for line in REMARKS:
        terminalreporter.write_line(line)
