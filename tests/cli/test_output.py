"""Where output goes, in which encoding, and what happens when it cannot."""

import errno
import gzip
import os
import pty
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from fastsearch.cli.app import COMMANDS, build_app
from fastsearch.support import output
from fastsearch.support.errors import UsageError
from tests.cli.test_cli import COMMAND


def write(path, data=b"new"):
    with output.open_output(str(path)) as out:
        out.write(data)


def test_what_is_not_a_terminal_gets_utf8(cli):
    made = cli("generate", "--word", "γάτα", "--size", 6, env={"PYTHONIOENCODING": "cp1252"})
    (record,) = cli("solve", "p", "-f", "jsonl", files={"p": made.bytes}).records
    assert (record["columns"], record["count"]) == (6, 1)


def test_a_terminal_that_is_not_utf8_gets_escapes(tmp_path):
    (tmp_path / "g").write_bytes("КОТ".encode())
    ours, theirs = pty.openpty()
    env = {**os.environ, "PYTHONIOENCODING": "ascii"}
    subprocess.run([*COMMAND, "solve", "g", "--word", "кот"], cwd=tmp_path, stdout=theirs, env=env, check=True)
    assert b"\\u043a" in os.read(ours, 4096)


@pytest.mark.parametrize("name", ["/dev/fd/{}", "/proc/self/fd/{}", "link"])
def test_a_name_for_an_open_file_shares_its_position(tmp_path, name):
    with (tmp_path / "f").open("wb", buffering=0) as file:
        (tmp_path / "link").symlink_to(f"/dev/fd/{file.fileno()}")
        file.write(b"a ")
        write(tmp_path / name.format(file.fileno()))
        file.write(b" b")
    assert (tmp_path / "f").read_bytes() == b"a new b"


@pytest.mark.parametrize("name", ["new/", "new/.", "."])
def test_a_folder_is_not_taken_for_a_file(tmp_path, name):
    with pytest.raises(UsageError, match="names a folder"):
        write(f"{tmp_path}/{name}")
    assert not list(tmp_path.iterdir())


def test_a_replaced_file_keeps_its_owner_and_loses_its_setuid_bit(tmp_path):
    path, owner = tmp_path / "f", (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    path.write_text("old")
    os.chown(path, *owner)
    path.chmod(0o4750)
    write(path)
    assert (path.read_text(), path.stat().st_uid, path.stat().st_gid) == ("new", *owner)
    assert path.stat().st_mode & 0o7777 == 0o750


def test_compressed_output_is_the_same_every_time(tmp_path):
    write(tmp_path / "a.gz")
    write(tmp_path / "b.gz")
    packed = (tmp_path / "a.gz").read_bytes()
    assert (gzip.decompress(packed), packed[4:8], packed) == (b"new", bytes(4), (tmp_path / "b.gz").read_bytes())


def test_files_of_a_drive_that_numbers_them_all_zero_are_told_apart(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", lambda *_, **__: SimpleNamespace(st_ino=0, st_dev=7))
        answers = output.same_file("a", "b"), output.same_file("a", "./a")
    assert answers == (False, True)


def test_windows_calls_a_closed_pipe_an_invalid_argument(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(BrokenPipeError), output.writing("standard output"):
        patch.setattr(sys, "platform", "win32")
        raise OSError(errno.EINVAL, "Invalid argument")


@pytest.mark.parametrize("arguments", [["--help"], ["solve", "--help"], ["--version"]])
def test_help_into_a_full_disk_or_a_closed_pipe(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    closed = subprocess.run([*COMMAND, *arguments], stdout=writing, stderr=subprocess.PIPE)
    full = subprocess.run([*COMMAND, *arguments], stdout=os.open("/dev/full", os.O_WRONLY), stderr=subprocess.PIPE)
    assert (closed.returncode, closed.stderr) == (141, b"")
    assert (full.returncode, full.stderr) == (
        2,
        b"error: standard output: cannot be written: No space left on device\n",
    )


@pytest.mark.parametrize("name", COMMANDS)
def test_help_is_grouped_and_ends_with_an_example_of_real_options(name, monkeypatch):
    shown = []
    monkeypatch.setattr("fastsearch.cli.help.show", lambda text: sys.exit(shown.append(text)))
    CliRunner().invoke(build_app(name), [name, "--help"])
    *groups, example = shown[0].split("\n\n")
    assert example.startswith(f"Example:\n  fastsearch {name}")
    assert all(f" {flag} " in "".join(groups).replace(",", " ") for flag in re.findall(r" (-[-\w]+)", example))
    assert max(group.count("\n  -") for group in groups) <= 12
    assert "<" not in shown[0]


def test_the_summaries_of_the_commands_are_whole(cli):
    assert "..." not in cli("--help").out.partition("Commands:")[2]
