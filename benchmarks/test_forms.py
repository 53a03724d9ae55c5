"""One collection of 15x15 puzzles, saved in many forms and solved as a whole process. The unit of work is a puzzle."""

import csv
import io
import json
import shutil
import zipfile
from functools import partial
from string import ascii_uppercase

import pyarrow.parquet
import pytest

from benchmarks.processes import FASTSEARCH, run, totals, write_words
from benchmarks.workloads import own_lists, some_words
from fastsearch import Solver

PUZZLES, FILES, DIFFERENT = 200_000, 20_000, 2000
SPANISH, RUSSIAN = str.maketrans("W", "Ñ"), str.maketrans(ascii_uppercase, "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЭЮ")


def grid(rows, words, gap=""):
    return "".join(f"{gap.join(row)}\n" for row in rows) + "\n"


def book(rows, words):
    return "Daily puzzle\n\n" + grid(rows, words, " ") + "Words:\n" + "\n".join(words) + "\n\n"


def words_first(rows, words):
    return ", ".join(words) + "\n\n" + grid(rows, words, "\t")


def case(rows, words):
    return "\n".join(["\n15 15", *rows, str(len(words)), *words, ""])


def record(rows, words, row=str):
    return json.dumps({"grid": list(map(row, rows)), "words": words}, ensure_ascii=False) + "\n"


def table_row(rows, words):
    text = io.StringIO()
    csv.writer(text).writerow(["/".join(rows), ", ".join(words)])
    return text.getvalue()


def text(spell, head="", letters=None, ending="\n"):
    def write(path, puzzles, copies):
        some = "".join(spell(*puzzle) for puzzle in puzzles).translate(letters or {}).replace("\n", ending)
        path.write_bytes(head.format(len(puzzles) * copies).encode() + some.encode() * copies)

    return write


def parquet(path, puzzles, copies):
    grids, lists = zip(*puzzles * copies, strict=True)
    pyarrow.parquet.write_table(pyarrow.table({"grid": grids, "words": lists}), path, row_group_size=20_000)


def folder(spell):
    def write(path, puzzles, copies):
        path.mkdir()
        for number, puzzle in enumerate(puzzles * copies):
            (path / f"{number:06}.txt").write_text(spell(*puzzle))

    return write


def archive(path, puzzles, copies):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for number, puzzle in enumerate(puzzles * copies):
            file.writestr(f"{number:06}.txt", book(*puzzle))


# For each group: its puzzles, and each form's writer, with the letters of the shared list if there is one.
GROUPS = {
    "one list of 1,000 words": (
        PUZZLES,
        {
            "ASCII grids": (text(grid), {}),
            "with a Ñ": (text(grid, letters=SPANISH), SPANISH),
            "Cyrillic": (text(grid, letters=RUSSIAN), RUSSIAN),
            "commas and CRLF": (text(partial(grid, gap=","), ending="\r\n"), {}),
        },
    ),
    "20 words in each": (
        PUZZLES,
        {
            "JSON Lines": (text(record), None),
            "JSON Lines, lists of cells": (text(partial(record, row=list)), None),
            "JSON Lines, Cyrillic": (text(record, letters=RUSSIAN), None),
            "judge input": (text(case, "{}\n"), None),
            "a text book": (text(book), None),
            "a text book, Cyrillic": (text(book, letters=RUSSIAN), None),
            "words first, tabs": (text(words_first), None),
            "Parquet": (parquet, None),
            "a CSV table": (text(table_row, "grid,words\n"), None),
        },
    ),
    "a file for each": (
        FILES,
        {
            "a folder of grids, one list": (folder(grid), {}),
            "a folder of puzzles": (folder(book), None),
            "a zip archive of puzzles": (archive, None),
        },
    ),
}


@pytest.mark.parametrize("group", GROUPS)
def test_forms(group, in_turns, scale, tmp_path):
    (count, forms), shared = GROUPS[group], some_words(1000)
    grids, lists = own_lists(max(2, int(DIFFERENT * scale)))
    puzzles = [([row.tobytes().decode() for row in one], words) for one, words in zip(grids, lists, strict=True)]
    copies, runs, reports, expected = count // DIFFERENT if scale == 1 else 1, {}, {}, {}
    for number, (name, (write, letters)) in enumerate(forms.items()):
        write(tmp_path / f"{number}", puzzles, copies)
        reports[name] = tmp_path / f"{number}.jsonl"
        command = [*FASTSEARCH, "solve", tmp_path / f"{number}", "--no-missing", "-o", reports[name]]
        if letters is None:
            found = Solver(engine="aho-corasick").search(grids, lists)
        else:
            command += ["-w", write_words(tmp_path / f"{number}.words", [word.translate(letters) for word in shared])]
            found = Solver(shared, engine="aho-corasick").search(grids)
        runs[name], expected[name] = partial(run, *command), (copies * len(grids), copies * len(found))
        runs[name]()
    in_turns(f"forms: {group}", runs, copies * len(grids), 3, lambda name: reports[name].unlink())
    assert {name: totals(report) for name, report in reports.items()} == expected
    shutil.rmtree(tmp_path)
