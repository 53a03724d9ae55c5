"""The manual's examples run, and print what it says they print."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fastsearch
from tests.conftest import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def pattern_of(shown):
    """A line of `...` stands for any lines, and ` ...` for the rest of one."""
    lines = (
        r"(?:.*\n)*" if line == "..." else re.sub(r"\\ \\.\\.\\.$", ".*", re.escape(line)) + r"\n"
        for line in shown.splitlines()
    )
    return "".join(lines)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, folder):
    """The commands go first, since Python may read their files. Its examples assert their own results."""
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, shown = example.split("\n", 1)
        run = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
        printed = re.sub("note: compiling kernels.*\n", "", run.stdout)
        assert re.fullmatch(pattern_of(shown), printed), f"{command}\n{printed}"
    if code := "".join(blocks(page, "python")):
        assert "assert" in code
        exec(code, {})


@pytest.mark.parametrize("layout", ["grids", "puzzle", "sized", "judge", "sheet", "json", "table"])
def test_the_example_of_each_layout(layout, cli):
    (example,) = blocks(ROOT / "docs" / ("records.md" if layout in ("json", "table") else "input.md"), layout)
    words = ["--word", "cat", "--word", "dog"] if layout == "grids" else []
    run = cli("solve", "p", *words, "--stats", "-f", "jsonl", files={"p": example})
    assert f"layout: {layout}" in run.err
    assert {tuple(match["word"] for match in record["matches"]) for record in run.records} == {("cat", "dog")}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_public_name_is_described():
    """As code in the prose, not merely somewhere in an example or inside a longer word."""
    page = re.sub("```.*?```", "", (ROOT / "docs/python.md").read_text(encoding="utf-8"), flags=re.DOTALL)
    assert [name for name in fastsearch.__all__ if not re.search(rf"`(fastsearch\.)?{name}[`(]", page)] == [
        "__version__"
    ]
