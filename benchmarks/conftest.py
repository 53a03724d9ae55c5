"""Times work through pytest-benchmark, and ends with each group's ratios."""

import compileall
import time
from collections import defaultdict
from pathlib import Path

import pytest

import fastsearch

SECONDS = defaultdict(dict)
REMARKS = []


def pytest_addoption(parser):
    parser.addoption("--tiny", action="store_true", help="run each benchmark once at a tiny size, as a check")


@pytest.fixture(scope="session", autouse=True)
def _bytecode():
    """As after an install, even where Python is told not to write it."""
    compileall.compile_dir(Path(fastsearch.__file__).parent, quiet=1)


@pytest.fixture(scope="session")
def scale(request):
    return 0.001 if request.config.getoption("--tiny") else 1.0


@pytest.fixture
def timed(benchmark, scale):
    """timed(group, name, function, work): the function's result. Its best time for a unit of work is kept."""

    def run(group, name, function, work, rounds=3, setup=None):
        benchmark.group, benchmark.extra_info["work"] = group, work
        result = benchmark.pedantic(function, setup=setup, rounds=rounds if scale == 1 else 1)
        SECONDS[group][name] = benchmark.stats.stats.min / work, benchmark.stats.stats.min
        return result

    return run


@pytest.fixture
def in_turns(benchmark, scale):
    """in_turns(group, functions by name, work, rounds): each one's result.

    For close rivals. They take turns, so that a slow spell of the machine does not fall on one alone.
    """

    def run(group, functions, work, rounds):
        results, times = {}, defaultdict(list)

        def one_round():
            for name, function in functions.items():
                started = time.perf_counter()
                results[name] = function()
                times[name].append(time.perf_counter() - started)

        benchmark.group = group
        benchmark.pedantic(one_round, rounds=rounds if scale == 1 else 1)
        benchmark.extra_info.update(work=work, seconds=times)
        SECONDS[group].update((name, (min(each) / work, min(each))) for name, each in times.items())
        return results

    return run


@pytest.fixture
def remark():
    """Adds a figure that is not a time to the summary."""
    return REMARKS.append


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("best times, and each one's cost for a unit of work against its group's fastest")
    for group, times in SECONDS.items():
        terminalreporter.write_line(group, bold=True)
        fastest = min(times.values())[0]
        for name, (each, whole) in sorted(times.items(), key=lambda item: item[1]):
            terminalreporter.write_line(f"  {name:44}{whole:10.4f} s{1 / each:18,.1f} /s{each / fastest:11,.2f}x")
    for line in REMARKS:
        terminalreporter.write_line(line)
