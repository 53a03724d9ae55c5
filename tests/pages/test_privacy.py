"""Reading sends nothing, and stores nothing outside our own cache."""

import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.pages.drawn import WORDS, grid_with, picture, saved

# Imported first by each process, workers too. It stops onnxruntime from ever loading with its telemetry on.
GUARD = """
import os, sys

def guard(event, arguments):
    is_telling = event == "import" and arguments[0].startswith("onnxruntime") and os.environ.get("ORT_DISABLE_TELEMETRY") != "1"
    if is_telling or event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        os.write(2, f"refused: {event} {arguments[:2]}".encode())
        os._exit(99)

class Finder:
    def find_spec(name, *_):
        guard("import", [name])

sys.addaudithook(guard)
sys.meta_path.insert(0, Finder)
"""


def without_network():
    """Where the system allows it. The guard cannot see what a library's machine code does."""
    command = ["unshare", "--map-root-user", "--net"]
    try:
        return command if subprocess.run([*command, "true"], capture_output=True).returncode == 0 else []
    except OSError:
        return []


@pytest.mark.skipif(sys.platform != "linux", reason="the cache is found by XDG_CACHE_HOME")
def test_reading_a_picture_stores_and_sends_nothing(tmp_path):
    home = tmp_path / "home"
    (home / "tmp").mkdir(parents=True)
    (tmp_path / "sitecustomize.py").write_text(GUARD)
    (tmp_path / "p.png").write_bytes(saved(picture(grid_with(rows=4, columns=5), WORDS)))
    env = {f"XDG_{kind}_HOME": home / kind for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
    env |= {"HOME": home, "TMPDIR": home / "tmp", "PATH": os.environ["PATH"], "PYTHONPATH": f"{tmp_path}:{ROOT}"}
    command = [*without_network(), sys.executable, "-m", "fastsearch", "solve", "../p.png", "--count", "-f", "jsonl"]
    done = subprocess.run(command, env=env, cwd=home, capture_output=True, text=True)
    assert done.returncode == 0 and '"count":4' in done.stdout, done.stderr
    ours = home / "CACHE" / "fastsearch"
    assert {path for path in home.rglob("*") if not path.is_relative_to(ours)} <= {home / "tmp", ours.parent}


def test_only_the_folder_that_switches_the_telemetry_off_loads_onnxruntime():
    naming = [path for path in (ROOT / "fastsearch").rglob("*.py") if b"onnxruntime" in path.read_bytes()]
    assert {path.parent.name for path in naming} == {"pages"}
