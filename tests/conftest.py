import compileall
import io
import json
import os
import subprocess
import sys
import tempfile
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


def write_files(folder, files):
    for name, content in (files or {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in a temporary folder: cli("solve", "g.txt", files={"g.txt": "CAT"})."""

    def run(*arguments, files=None, stdin="", env=None, **options):
        write_files(tmp_path, files)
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


@pytest.fixture
def call(tmp_path, monkeypatch, capfdbinary):
    """As `cli`, but in this process, which saves half a second where starting up is not the subject."""
    from fastsearch.cli import app, command

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(command, "_end_soon_after_ctrl_c", lambda: None)
    for name in ("handlers", "propagate"):
        monkeypatch.setattr(command.logger, name, getattr(command.logger, name))

    def run(*arguments, files=None, stdin=""):
        write_files(tmp_path, files)
        keyboard = os.dup(0)
        with tempfile.TemporaryFile() as typed, monkeypatch.context() as patch:
            typed.write(stdin if isinstance(stdin, bytes) else stdin.encode())
            typed.seek(0)
            os.dup2(typed.fileno(), 0)
            patch.setattr(sys, "stdin", io.TextIOWrapper(typed, "utf-8"))
            try:
                with pytest.raises(SystemExit) as ended:
                    app.build_app(arguments[0])(list(map(str, arguments)), prog_name="fastsearch")
            finally:
                os.dup2(keyboard, 0)
                os.close(keyboard)
        return Run(subprocess.CompletedProcess(arguments, ended.value.code, *capfdbinary.readouterr()))

    return run
