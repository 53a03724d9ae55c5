import compileall
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from fastsearch.kernels import Kernel, calling

ROOT = Path(__file__).parent.parent


def pytest_sessionstart():
    """Where Python is told to write no bytecode, each of hundreds of commands would compile the package again."""
    compileall.compile_dir(ROOT / "fastsearch", quiet=2)


class Run:
    """What one run of the command did."""

    def __init__(self, process):
        self.status, self.bytes = process.returncode, process.stdout
        self.out, self.err = process.stdout.decode(errors="replace"), process.stderr.decode(errors="replace")
        assert "Traceback" not in self.err, self.err

    @property
    def records(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


@pytest.fixture
def use_kernels(monkeypatch):
    """use_kernels(True) takes the compiled path wherever there is a choice, and use_kernels(False) the plain one."""
    monkeypatch.setattr(calling, "_WORTH_LOADING", 0)
    return lambda compiled: monkeypatch.setattr(Kernel, "pays", lambda *_: compiled)


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in a temporary folder: cli("solve", "g.txt", files={"g.txt": "CAT"})."""

    def run(*arguments, files=None, stdin="", env=None, **options):
        for name, content in (files or {}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        process = subprocess.run(
            [sys.executable, "-m", "fastsearch", *map(str, arguments)],
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            capture_output=True,
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            timeout=120,
            **options,
        )
        return Run(process)

    return run
