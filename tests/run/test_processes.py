"""The command with a pool of processes, and with a pipe: it ends promptly, loses nothing and leaves nothing behind."""

import json
import os
import resource
import select
import signal
import subprocess
import sys

import psutil
import pytest

import fastsearch
from tests.run.test_parts import WORDS, collection, wait_for
from tests.run.test_shares import records

# The command, with shares so small that a small input starts a pool.
SCRIPT = """
import multiprocessing, sys
from fastsearch.cli import main
from fastsearch.support import limits
limits.FIRST_SHARE = limits.SMALLEST_SHARE = limits.LARGEST_SHARE = 4000
multiprocessing.set_start_method(sys.argv.pop(1))
main()
"""
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture
def start(tmp_path):
    runs = []

    def started(*arguments, method="fork", **options):
        command = [sys.executable, "-c", SCRIPT, method, *arguments]
        runs.append(subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **PIPES, **options))
        return runs[-1]

    yield started
    for run in runs:
        run.kill()
        run.wait()


def workers_of(run):
    """Not the processes that compile kernels, whose death does no harm."""
    parent = psutil.Process(run.pid)
    return [child for child in parent.children() if child.status() != "zombie" and child.cmdline() == parent.cmdline()]


def test_spawned_workers_write_the_same_report(start, tmp_path):
    (tmp_path / "in").write_text(records(150))
    runs = [start("solve", "in", "-j", jobs, "-o", f"{jobs}.json", "--stats", method="spawn") for jobs in "12"]
    said = [run.communicate(timeout=100)[1].decode() for run in runs]
    assert (tmp_path / "1.json").read_bytes() == (tmp_path / "2.json").read_bytes()
    assert ("by 1 worker" in said[0], "by 2 workers" in said[1]) == (True, True)


@pytest.mark.parametrize(
    ("ending", "status", "said"),
    [
        ("ctrl-c", 130, ""),
        ("a killed worker", 2, "error: a worker process ended without warning"),
        ("a killed parent", -signal.SIGKILL, ""),
    ],
)
def test_a_run_that_waits_for_its_input_still_ends(start, tmp_path, ending, status, said):
    (tmp_path / "r.json").write_text("earlier")
    run = start("solve", "-", "-j2", "-o", "r.json")
    run.stdin.write(b'{"grid": ["CAT"], "words": ["cat"], "pad": "%b"}\n' % (b"x" * 20_000) * 120)
    run.stdin.flush()
    wait_for(lambda: len(workers_of(run)) >= 2)
    workers = workers_of(run)
    if ending == "ctrl-c":
        os.killpg(run.pid, signal.SIGINT)
    else:
        (workers[-1] if "worker" in ending else run).kill()
    assert run.wait(30) == status
    wait_for(lambda: not any(one.is_running() and one.status() != "zombie" for one in workers))
    errors = [line for line in run.stderr.read().decode().splitlines() if not line.startswith("note")]
    assert [line[: len(said)] for line in errors] == [said] * bool(said)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_closed_pipe_ends_the_pool(start, tmp_path):
    (tmp_path / "in").write_text(records(40) * 200)
    run = start("solve", "in", "-j2", "-f", "jsonl")
    run.stdout.read(100_000)
    workers = psutil.Process(run.pid).children()
    run.stdout.close()
    assert (run.wait(30), len(workers) >= 2, any(one.is_running() for one in workers)) == (141, True, False)


def test_a_full_disk_ends_the_pool(start, tmp_path):
    (tmp_path / "in").write_text(records(40) * 20)
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))  # noqa: E731
    run = start("solve", "in", "-j2", "-o", "r.json", preexec_fn=limit)
    assert (b"r.json: cannot be written" in run.communicate(timeout=60)[1], run.returncode) == (True, 2)
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


@pytest.mark.parametrize("arguments", [["solve", "-f", "jsonl"], ["check", "-f", "jsonl"], ["solve", "--count"]])
def test_each_record_of_a_pipe_is_answered_before_the_next(start, arguments):
    run = start(*arguments, "-", "-j2", bufsize=0)
    for number in range(4):
        line = json.dumps({"id": f"p{number}", "grid": ["CAT", "XYZW"[number] * 3], "words": ["cat"]}).encode() + b"\n"
        # A record may come in pieces.
        for piece in (line[:-5], line[-5:]):
            assert not select.select([run.stdout], [], [], 0.02)[0]
            run.stdin.write(piece)
        assert select.select([run.stdout], [], [], 60)[0]
        assert f"p{number}".encode() in run.stdout.readline()
    assert (run.communicate(timeout=30)[1], run.returncode) == (b"", 0)


def test_a_fast_pipe_gives_what_the_file_does(start, tmp_path):
    (tmp_path / "-#").write_text(text := records(150) * 3)
    piped = start("solve", "-", "-j2", "-f", "csv").communicate(text.encode(), timeout=60)[0]
    assert piped == start("solve", "./-#", "-f", "csv").communicate(timeout=60)[0].replace(b"./-##", b"'-#")


def test_a_small_job_and_a_library_call_start_no_process(cli, tmp_path, monkeypatch):
    (tmp_path / "in").write_text(collection(300))
    assert "by 1 worker" in cli("solve", "in", "--word", "cab", "-j4", "--stats").err
    monkeypatch.setattr("multiprocessing.process.BaseProcess.start", None)
    monkeypatch.setattr("fastsearch.run.parts.running._SMALL_JOB", 0)
    assert fastsearch.solve_parts(tmp_path / "in", tmp_path / "parts", WORDS, part_size=0.002, jobs=3).puzzles == 300
