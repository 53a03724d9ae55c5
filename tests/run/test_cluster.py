"""Parts on a real Dask scheduler and worker processes, all on 127.0.0.1."""

import gzip
import json
import subprocess
import sys
import time
from contextlib import suppress
from random import Random

import psutil
import pytest
from distributed import Client

import fastsearch
from tests import layouts
from tests.run.test_parts import WORDS, collection, contents, joined, single_report, wait_for

DASK = [sys.executable, "-m", "dask"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder):
        self.folder, file = folder, folder / "scheduler.json"
        command = [*DASK, "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", file]
        self.processes = [subprocess.Popen(command, cwd=folder, **QUIET)]
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)

    def have_workers(self, count):
        """They start in another folder than the client's, as on another machine."""
        command = [*DASK, "worker", self.address, *LOOPBACK, "--nthreads", "1", "--no-nanny"]
        while sum(process.poll() is None for process in self.processes[1:]) < count:
            self.processes.append(subprocess.Popen(command, cwd=self.folder, **QUIET))
        wait_for(lambda: len(self.client.nthreads()) == count)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        started.have_workers(2)
        yield started
    finally:
        started.client.close()
        for process in started.processes:
            process.kill()
            process.wait()


def test_every_kind_of_input_gives_the_parts_of_a_local_run(cluster, tmp_path):
    (tmp_path / "in").mkdir()
    for seed, write in enumerate([layouts.puzzle, layouts.sized, layouts.judge, layouts.json_text] * 2):
        random = Random(seed)
        (tmp_path / f"in/{seed}").write_text(write(layouts.random_samples(random, 30, True), random))
    (tmp_path / "in/large grid").write_text(
        f"{collection(30)}\n{'ABCDEFGH' * 9}\n" + f"{'ABCDEFGH' * 9}\n" * 90 + "\nAB\nCD\n"
    )
    (tmp_path / "in/packed.gz").write_bytes(gzip.compress(collection(200).encode()))
    for words in (WORDS, None):
        here, there = tmp_path / f"here{bool(words)}", tmp_path / f"there{bool(words)}"
        local = fastsearch.solve_parts(tmp_path / "in", here, words, part_size=0.002)
        assert fastsearch.solve_parts(tmp_path / "in", there, words, part_size=0.002, client=cluster.client) == local
        assert contents(there) == contents(here)
    for path in sorted(there.glob("part-*"))[::3]:
        path.unlink()
    assert fastsearch.solve_parts(tmp_path / "in", there, part_size=0.002, client=cluster.client).written < local.parts
    assert contents(there) == contents(here)


def test_a_worker_of_another_version_is_refused(cluster, tmp_path):
    (tmp_path / "g").write_text("CAT")
    worker = [next(iter(cluster.client.nthreads()))]

    def set_version(version):
        __import__("fastsearch").__version__ = version

    cluster.client.run(set_version, "0.0.1", workers=worker)
    try:
        with pytest.raises(fastsearch.UsageError, match=f"{worker[0]} has fastsearch 0.0.1"):
            fastsearch.solve_parts(tmp_path / "g", tmp_path / "parts", WORDS, client=cluster.client)
    finally:
        cluster.client.run(set_version, fastsearch.__version__, workers=worker)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a path that differs for each process")
def test_a_worker_that_cannot_see_the_files_is_refused(cluster, tmp_path, monkeypatch):
    (tmp_path / "g").write_text("CAT")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(fastsearch.UsageError, match="cannot see /proc/self/cwd/g"):
        fastsearch.solve_parts("/proc/self/cwd/g", "parts", WORDS, client=cluster.client)


def test_nothing_is_lost_or_doubled_when_a_worker_is_killed(cluster, tmp_path, monkeypatch):
    (tmp_path / "g").write_text(collection(6000))
    monkeypatch.chdir(tmp_path)
    command = [
        "solve",
        "g",
        *(f"--word={word}" for word in WORDS),
        "--parts",
        "parts",
        "--part-size",
        "0.004",
    ]
    run = subprocess.Popen([sys.executable, "-m", "fastsearch", *command, "--scheduler", cluster.address], **QUIET)
    wait_for((tmp_path / "parts/part-00003.jsonl").exists)
    cluster.processes[-1].kill()
    cluster.processes[-1].wait()
    assert not json.loads((tmp_path / "parts/_manifest.json").read_text())["complete"]
    cluster.have_workers(2)
    assert run.wait(100) == 2
    assert joined(tmp_path / "parts") == single_report("g", WORDS, tmp_path / "single")


def test_a_local_cluster_listens_on_loopback_only(tmp_path):
    (tmp_path / "g").write_text(collection(500))
    command = [
        "solve",
        "g",
        "--word",
        "cab",
        "--parts",
        "parts",
        "--part-size",
        "0.002",
        "--scheduler",
        "local",
        "-j2",
    ]
    run, addresses = (
        subprocess.Popen([sys.executable, "-m", "fastsearch", *command], cwd=tmp_path, **QUIET),
        set(),
    )
    while run.poll() is None:
        with suppress(psutil.Error):
            for process in (psutil.Process(run.pid), *psutil.Process(run.pid).children(recursive=True)):
                addresses |= {link.laddr.ip for link in process.net_connections() if link.status == "LISTEN"}
        time.sleep(0.05)
    assert addresses == {"127.0.0.1"}
    assert joined(tmp_path / "parts").count(b"\n") == 500
