"""No command writes a file whose ending belies its content."""

import pytest

from fastsearch.cli.formats import choose_format
from fastsearch.support.errors import UsageError

FORMATS, ENDINGS = ("text", "jsonl", "png"), {".jsonl": "jsonl", ".png": "png", ".csv": "csv"}


@pytest.mark.parametrize(
    ("named", "path", "format"),
    [(None, None, "text"), (None, "a.JSONL.gz", "jsonl"), (None, "a.dat", "text"), ("jsonl", "a.json", "jsonl")],
)
def test_the_format_comes_from_the_option_and_then_from_the_ending(named, path, format):
    assert choose_format(named, path, FORMATS, ENDINGS) == format


@pytest.mark.parametrize(
    ("named", "path"),
    [(None, "a.PDF"), (None, "a.xlsx.gz"), (None, "a.csv"), (None, "a.html"), (None, "a.jsonl.zst"), ("png", "a.jpg")],
)
def test_the_ending_of_another_format_is_refused(named, path):
    with pytest.raises(UsageError, match=rf"{path}: this command does not write .* \.txt, \.jsonl, \.png"):
        choose_format(named, path, FORMATS, ENDINGS)


@pytest.mark.parametrize(
    "command",
    [
        "solve --grid CAT --word cat -o found.xlsx",
        "check --grid CAT --word cat -o ring.jpg",
        "convert --grid CAT --word cat -o book.docx",
        "generate --word cat -o book.pdf",
        "generate --word cat --puzzles 2 -o book.json",
        "render --grid CAT --word cat -f svg -o page.png",
        "render --grid CAT --word cat -f html -o page.pdf",
        "solve --grid CAT --word cat -f csv -o found.parquet",
        "bench -o times.xlsx",
    ],
)
def test_every_command_refuses_before_it_writes(call, tmp_path, command):
    run = call(*command.split())
    assert run.status == 2 and command.split()[-1] in run.err and not list(tmp_path.iterdir())
