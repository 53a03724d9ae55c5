"""Reports in parts: equal to the single report, whatever breaks on the way."""

import errno
import fcntl
import gzip
import json
import os
import resource
import signal
import subprocess
import sys
import time
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

import pytest

import fastsearch
from fastsearch.puzzle.rules import Rules
from fastsearch.reports import report_class
from fastsearch.reports.base import ReportOptions
from fastsearch.run.parts.lock import locked
from fastsearch.run.running import Writing
from fastsearch.run.searcher import Searcher
from fastsearch.support.notes import held
from fastsearch.support.output import Output
from tests import layouts

WORDS = ["ab", "cab", "bad", "ae"]


def collection(size, seed=0):
    """Grids of several sizes, one in fifty ragged."""
    random = Random(seed)

    def grid():
        width = random.choice([6, 6, 6, 9])
        rows = ["".join(random.choices("ABCDEFGH", k=width)) for _ in range(6)]
        return "\n".join(rows) + "X" * (random.random() < 0.02)

    return "\n\n".join(grid() for _ in range(size)) + "\n"


def single_report(inputs, words, path):
    """Of the lazy reading, which is never cut."""
    searcher, make = Searcher(words, Rules.of()), partial(report_class("jsonl"), options=ReportOptions())
    with path.open("wb") as file, held():
        Writing(fastsearch.read(inputs).batches(words is not None), searcher, make, Output(file, "report")).do()
    return path.read_bytes()


def joined(folder):
    return b"".join(path.read_bytes() for path in sorted(folder.glob("part-*")))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def wait_for(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize("write", [layouts.grids, layouts.puzzle, layouts.sized, layouts.judge, layouts.json_text])
def test_parts_hold_the_single_report_and_any_of_them_can_be_made_again(tmp_path, write):
    for seed in range(8):
        random, folder = Random(seed), tmp_path / f"parts{seed}"
        words = WORDS if write is layouts.grids else None
        text = write(layouts.random_samples(random, 40, words is None), random)
        (tmp_path / "in").write_bytes(layouts.saved(text, random))
        summary = fastsearch.solve_parts(tmp_path / "in", folder, words, part_size=0.001)
        assert joined(folder) == single_report(tmp_path / "in", words, tmp_path / "single"), seed
        assert (summary.puzzles, summary.failed) == (40, 0)
        whole, lost = contents(folder), sorted(folder.glob("part-*"))[1::2]
        for path in lost:
            path.unlink()
        assert fastsearch.solve_parts(tmp_path / "in", folder, words, part_size=0.001).written == len(lost)
        assert contents(folder) == whole, seed


def test_small_files_share_a_part_and_an_archive_is_cut_by_what_it_holds(tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(30):
        (tmp_path / f"in/{number:02}.txt").write_text(collection(5, number))
    (tmp_path / "in/y.gz").write_bytes(gzip.compress(collection(400).encode()))
    (tmp_path / "in/z.zip").write_bytes(layouts.zipped({f"{n:03}": collection(1, n) for n in range(300)}))
    expected = single_report(tmp_path / "in", WORDS, tmp_path / "single")
    for written in (True, False):
        summary = fastsearch.solve_parts(tmp_path / "in", tmp_path / "in/parts", WORDS, part_size=0.004)
        assert joined(tmp_path / "in/parts") == expected
        assert 10 <= summary.parts <= 14
        assert summary.written == summary.parts * written


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"words": ["ab"]}, "words"),
        ({"wrap": "both"}, r"rules.*\(--wrap\)"),
        ({"base": 1}, "options"),
        ({}, "inputs"),
    ],
)
def test_a_changed_job_is_refused_and_the_folder_is_untouched(tmp_path, change, named):
    (tmp_path / "in").write_text(collection(50))
    fastsearch.solve_parts(tmp_path / "in", tmp_path / "parts", WORDS)
    before = contents(tmp_path / "parts")
    if not change:
        (tmp_path / "in").write_text(collection(50).replace("A", "B", 1))
    with pytest.raises(fastsearch.UsageError, match=f"the {named}"):
        fastsearch.solve_parts(tmp_path / "in", tmp_path / "parts", **{"words": WORDS, **change})
    assert contents(tmp_path / "parts") == before


def test_two_runs_cannot_share_a_folder(cli, tmp_path):
    with locked(tmp_path / "parts"):
        run = cli("solve", "g", "--word", "cat", "--parts", "parts", files={"g": "CAT"})
    assert (run.status, "another run" in run.err) == (2, True)
    assert not list((tmp_path / "parts").iterdir())


@pytest.mark.parametrize(
    ("files", "said"),
    [({"parts/part-00000.jsonl": ""}, "no _manifest"), ({"parts/_manifest.json": "{"}, "damaged")],
)
def test_a_foreign_folder_is_refused(cli, files, said):
    run = cli("solve", "g", "--word", "cat", "--parts", "parts", files={"g": "CAT", **files})
    assert (run.status, said in run.err) == (2, True)


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_a_killed_run_resumes_to_the_same_bytes(cli, tmp_path, format):
    arguments = ["solve", "g", "--word", "cab", "-f", format, "--part-size", "0.002", "--parts"]
    unbroken = cli(*arguments, "unbroken", files={"g": collection(3000)})
    for parts in (1, 20):
        process = subprocess.Popen([sys.executable, "-m", "fastsearch", *arguments, "broken"], cwd=tmp_path)
        wait_for((tmp_path / f"broken/part-{parts:05}.{format}").exists)
        process.kill()
        assert process.wait() == -signal.SIGKILL
    resumed = cli(*arguments, "broken")
    assert "done before" in resumed.err
    assert resumed.status == unbroken.status == 2
    assert contents(tmp_path / "broken") == contents(tmp_path / "unbroken")


def test_a_run_that_cannot_write_resumes(cli, tmp_path):
    arguments = ["solve", "g", "--word", "ab", "--part-size", "0.01", "--parts"]
    cli(*arguments, "unbroken", files={"g": "XXXX\nXXXX\n\n" * 1000 + "ABAB\nABAB\n\n" * 2000})
    full = cli(*arguments, "broken", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000,) * 2))
    assert (full.status, "part-00001.jsonl: cannot be written" in full.err) == (2, True)
    assert sorted(contents(tmp_path / "broken")) == ["_manifest.json", "part-00000.jsonl"]
    assert cli(*arguments, "broken").status == 0
    assert contents(tmp_path / "broken") == contents(tmp_path / "unbroken")


def test_a_part_that_is_damaged_but_keeps_its_size_is_written_again(tmp_path, caplog):
    (tmp_path / "in").write_text(collection(60))
    fastsearch.solve_parts(tmp_path / "in", tmp_path / "parts", WORDS, part_size=0.001)
    whole, part = contents(tmp_path / "parts"), tmp_path / "parts/part-00001.jsonl"
    part.write_bytes(part.read_bytes().replace(b'"row":1', b'"row":2', 1))
    assert fastsearch.solve_parts(tmp_path / "in", tmp_path / "parts", WORDS, part_size=0.001).written == 1
    assert contents(tmp_path / "parts") == whole
    assert "part-00001.jsonl is not as it was written" in caplog.text


@pytest.mark.parametrize("fault", [errno.ESTALE, errno.ENOENT])
def test_a_manifest_that_is_stale_for_a_moment_ends_no_run(tmp_path, monkeypatch, fault):
    (tmp_path / "in").write_text(collection(60))
    read_bytes, turns = Path.read_bytes, count()

    def stale_every_other_time(path):
        if path.name == "_manifest.json" and next(turns) % 2 == 0:
            raise OSError(fault, os.strerror(fault))
        return read_bytes(path)

    monkeypatch.setattr(Path, "read_bytes", stale_every_other_time)
    assert fastsearch.solve_parts(tmp_path / "in", tmp_path / "parts", WORDS, part_size=0.001).puzzles == 60
    assert next(turns) > 4


@pytest.mark.parametrize("fault", [errno.ENOLCK, errno.ENOSYS])
def test_without_locks_the_run_goes_on_with_a_note(tmp_path, monkeypatch, caplog, fault):
    def refuse(*_):
        raise OSError(fault, os.strerror(fault))

    monkeypatch.setattr(fcntl, "flock", refuse)
    (tmp_path / "in").write_text("CAB")
    assert fastsearch.solve_parts(tmp_path / "in", tmp_path / "parts", WORDS).puzzles == 1
    assert "has no locks" in caplog.text
    assert sorted(contents(tmp_path / "parts")) == ["_manifest.json", "part-00000.jsonl"]


def test_parts_keep_fields_choose_puzzles_and_tell_of_repeated_ids(tmp_path, caplog):
    records = [{"id": n % 90, "grid": ["CAB" if n % 2 else "XXX"], "level": n} for n in range(100)]
    (tmp_path / "in").write_text("".join(f"{json.dumps(record)}\n" for record in records))
    fastsearch.solve_parts(tmp_path / "in", tmp_path / "parts", WORDS, part_size=0.001, keep="level", only="found")
    kept = [json.loads(line)["meta"]["level"] for line in joined(tmp_path / "parts").splitlines()]
    assert kept == list(range(1, 100, 2))
    assert "10 puzzles have the id of an earlier one" in caplog.text
    with pytest.raises(fastsearch.UsageError, match="--per word sums up the whole run"):
        fastsearch.solve_parts(tmp_path / "in", tmp_path / "words", WORDS, format="parquet", per="word")


def test_a_mistyped_input_leaves_no_folder_and_a_stray_part_is_told(cli, tmp_path):
    arguments = ["--word", "cat", "--parts", "out"]
    assert (cli("solve", "typo", *arguments).status, (tmp_path / "out").exists()) == (2, False)
    assert cli("solve", "g", *arguments, files={"g": "CAT"}).status == 0
    assert "part-00009.jsonl is not a part" in cli("solve", "g", *arguments, files={"out/part-00009.jsonl": ""}).err


def test_a_changed_list_of_one_file_is_refused(cli):
    files = {"set/a.grid.txt": "CATX\nXDOG\n", "set/a.words.txt": "cat\n"}
    command = "solve", "set", "-w", "{stem}.words.txt", "--parts", "out"
    assert "1 occurrence" in cli(*command, files=files).err
    assert "1 done before" in cli(*command).err
    assert "the words have changed" in cli(*command, files={"set/a.words.txt": "dog\n"}).err
