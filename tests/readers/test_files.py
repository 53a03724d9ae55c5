"""Folders, archives, encodings and open files; inputs that change; and which files are left out."""

import bz2
import gzip
import io
import json
import lzma
import os
import random
import stat
import subprocess
import sys
import tarfile
import zipfile
from itertools import chain, product

import pytest

import fastsearch
from fastsearch.readers.files import sources, stream
from fastsearch.readers.reader import Reader
from fastsearch.readers.reading import Reading
from fastsearch.support import limits
from tests.layouts import xlsx, zipped
from tests.readers.saved import PUZZLE, ROWS, WORDS, puzzles_in, read_saved, save

DATA = PUZZLE.encode()
MANY = b"CATS\nXDOG\n\n" * 300


def tarred(members, format=tarfile.PAX_FORMAT):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w", format=format) as archive:
        for name, content in members.items():
            header = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                (header.type, header.linkname), content = content, b""
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
    return data.getvalue()


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 85]) + data[place + 1 :]


def ids_in(source, **options):
    return [puzzle.id for puzzle in fastsearch.read(source, **options)]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


PACKED = {
    "bzip2": bz2.compress(DATA),
    "xz": lzma.compress(DATA),
    "two bzip2 streams": bz2.compress(DATA[:20]) + bz2.compress(DATA[20:]),
    "two xz streams, padded": lzma.compress(DATA[:20]) + bytes(4) + lzma.compress(DATA[20:]) + bytes(8),
    "tar": tarred({"./d": (tarfile.DIRTYPE, ""), "./d/p": DATA, "./d/._p": b"\0"}),
    "a long name in tar": tarred({"ñ" * 200: DATA}, tarfile.GNU_FORMAT),
    "three levels": gzip.compress(tarred({"a": lzma.compress(tarred({"b": zipped({"c": DATA})}))})),
    "a workbook in tar": tarred({"a": xlsx({"A": [*map(list, ROWS), [], *([word] for word in WORDS)]})}),
    "backslashes": zipped({"d\\": "", "d\\desktop.ini": "x", "d\\p": DATA}),
    "UTF-16": PUZZLE.encode("utf-16"),
    "UTF-16, high byte first": f"\ufeff{PUZZLE}".encode("utf-16-be"),
    "UTF-32": PUZZLE.encode("utf-32"),
}


@pytest.mark.parametrize("name", PACKED)
def test_files_are_unpacked_by_their_content(tmp_path, caplog, name):
    assert read_saved(tmp_path, "p", PACKED[name]) == [(ROWS, WORDS)]
    assert [puzzle.words for puzzle in puzzles_in(io.BytesIO(PACKED[name]))] == [WORDS]
    assert not caplog.text


@pytest.mark.parametrize("rows", [["BZh9X", "ABCDE"], ["PAR1", "ABCD"], ["x" * 256 + "mustard"] * 2])
def test_a_grid_may_spell_the_mark_of_another_format(tmp_path, rows):
    assert read_saved(tmp_path, "p", "\n".join(rows), True) == [(rows, None)]


THREE = tarred(dict.fromkeys("abc", DATA), tarfile.USTAR_FORMAT)
BROKEN = {
    "bzip2 cut off": (bz2.compress(DATA)[:-9], "cut off"),
    "xz cut off": (lzma.compress(DATA)[:-9], "cut off"),
    "a later stream damaged": (bz2.compress(MANY) + flipped(bz2.compress(MANY), 5), "damaged"),
    "tar cut in a member": (THREE[:1600], "cut off"),
    "tar cut in a header": (THREE[:1100], "cut off"),
    "tar cut between members": (THREE[:2048], "cut off"),
    "a header damaged": (flipped(THREE, 1030), "damaged"),
    "a header wiped": (THREE[:1024] + bytes(512) + THREE[1536:], "goes on after"),
    "two archives joined": (THREE + THREE, "goes on after"),
    "a wrong checksum": (flipped(gzip.compress(THREE), -6), "damaged"),
    "four levels": (gzip.compress(bz2.compress(lzma.compress(tarred({"a": zipped({"b": DATA})})))), "nested past"),
    "an empty tar archive": (tarred({".a": DATA}), "holds no files"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_archive_never_ends_in_silence(tmp_path, name):
    content, message = BROKEN[name]
    assert message in read_saved(tmp_path, "p", content, True)[-1]


@pytest.mark.parametrize(
    "pack", [bz2.compress, lzma.compress, lambda data: gzip.compress(tarred({".a": data})), lambda data: zipped({"a": data})]
)  # fmt: skip
def test_expansion_is_limited(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR", 1000)
    assert "expands past the limit" in read_saved(tmp_path, "p", pack(b"A" * 500_000), True)[-1]


def test_links_in_archives_are_skipped_with_a_note(tmp_path, caplog):
    link = zipfile.ZipInfo("b")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    links = {"b": (tarfile.SYMTYPE, "../secret"), "c": (tarfile.LNKTYPE, "a")}
    save(tmp_path, {"z": zipped({"a": DATA, link: "secret"}), "t": tarred({"a": DATA, **links}), "secret": DATA})
    assert ids_in(["z", "t"]) == ["z/a#1", "t/a#1"]
    assert [message.partition(": this is a link")[0] for message in caplog.messages] == ["z/b", "t/b", "t/c"]


@pytest.mark.parametrize("source", ["old", "old.zip", "old.tar"])
@pytest.mark.parametrize(
    ("exclude", "left"),
    [
        ("*.md", ["a", "x/a", "x/y/b"]),
        ("a", ["b.md", "x/y/b"]),
        (["y/", "b.*"], ["a", "x/a"]),
        ("x/*", ["a", "b.md"]),
        ("old*/x/a", ["a", "b.md", "x/y/b"]),
        ("old*", ["a", "b.md", "x/a", "x/y/b"]),
    ],
)
def test_exclude(tmp_path, source, exclude, left):
    files = dict.fromkeys(["a", "b.md", "x/a", "x/y/b"], DATA)
    save(tmp_path / "old", files)
    save(tmp_path, {"old.zip": zipped(files), "old.tar": tarred(files)})
    assert ids_in(source, exclude=exclude) == [f"{source}/{name}#1" for name in left]


def test_open_files_are_read_from_where_they_stand_and_left_open(tmp_path):
    save(tmp_path, {"p": "skip me\nNIÑO\nXXXX\n".encode("cp1252")})
    with (tmp_path / "p").open(encoding="cp1252") as file:
        file.readline()
        collection = fastsearch.read(
            [file, io.StringIO("ÄB\nCD"), io.BytesIO("ΑΒ\nΓΔ".encode("cp1253"))], encoding="cp1253"
        )
        for _ in range(2):
            assert [puzzle.grid for puzzle in collection] == [("NIÑO", "XXXX"), ("ÄB", "CD"), ("ΑΒ", "ΓΔ")]
    assert "closed file" in next(iter(collection)).error
    with (tmp_path / "p").open(encoding="utf-8") as file:
        assert "can't decode" in next(iter(fastsearch.read(file))).error
    with pytest.raises(fastsearch.UsageError, match="paths and open files"):
        fastsearch.read(DATA)


def replace_file(path):
    path.with_name("new").write_bytes(path.read_bytes())
    path.with_name("new").replace(path)


def append(path):
    with path.open("ab") as file:
        file.write(MANY)


@pytest.mark.parametrize("change", [lambda path: os.truncate(path, 11), append, replace_file, os.remove])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped(dict.fromkeys("ab", data)), lambda data: tarred({"a": data})])  # fmt: skip
def test_a_file_that_changes_while_it_is_read_is_an_error(tmp_path, monkeypatch, change, pack):
    monkeypatch.setattr("fastsearch.readers.files.document.SMALL", 8)
    save(tmp_path, {"p": pack(MANY[:55])})
    documents = sources.InputFile("p").documents()
    first = next(documents)
    change(tmp_path / "p")
    *_, last = Reader(Reading()).batches(chain([first], documents))
    assert last.errors[len(last) - 1].endswith(": this file changed while it was being read")


def test_nothing_is_read_from_a_file_after_it_has_changed(tmp_path):
    line = json.dumps({"grid": ["CATS"], "pad": "x" * 100_000}) + "\n"
    save(tmp_path, {"p": line * 50})
    puzzles = iter(fastsearch.read("p"))
    next(puzzles)
    with (tmp_path / "p").open("r+") as file:
        file.write(line.replace("CATS", "DOGS") * 51)
    *before, last = puzzles
    assert {puzzle.grid for puzzle in before} <= {("CATS",), ()}
    assert "changed while it was being read" in last.error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_where_the_pieces_end_changes_nothing(tmp_path, monkeypatch, encoding):
    chance = random.Random(1)
    lines = ["".join(chance.choices("AÑЖ\u2020", k=chance.randint(1, 5))) for _ in range(200)]
    save(
        tmp_path,
        {"p": "".join(line + chance.choice(["\n", "\r\n", "\r", "\x85", "\u2028"]) for line in lines).encode(encoding)},
    )
    monkeypatch.setattr("fastsearch.readers.files.document.SMALL", 8)
    for size in (1, 2, 3, 7):
        monkeypatch.setattr(sources, "PIECE", size)
        documents = sources.InputFile("p").documents()
        text = stream.TextStream(next(documents), fastsearch.read([]).reading)
        assert [line.decode().strip() for line in iter(text.readline, None)] == lines


def _marked_zip(place, value):
    """With a field of its index changed."""
    data = bytearray(zipped({"a.txt": PUZZLE}))
    data[data.rindex(b"PK\1\2") + place] = value
    return bytes(data)


LONG_ROW = "A" * 300_000
REFUSALS = {
    "this file is encrypted": (_marked_zip(8, 1), {}),
    "not stored or deflated": (_marked_zip(10, zipfile.ZIP_BZIP2), {}),
    "this is a rich text file": (r"{\rtf1 CAT}", {}),
    "--layout page reads PDF": (PUZZLE, {"layout": "page"}),
    "not valid utf-16": ("CAT".encode("utf-16-le"), {"encoding": "utf-16"}),
    ":2: this line is not UTF-8": ('{"grid":\n["ÑA"]}'.encode("cp1252"), {}),
    ":1: this line is not UTF-8": ("grid,año\nABCD/EFGH/IJKL/MNOP,1".encode("cp1252"), {}),
    "past the limit of 1,000 items": (json.dumps({"grid": [["A"] * 40] * 40}, indent=1), {}),
    "nested past the limit": ('{"a":' * 70 + "1" + "}" * 70, {}),
    ":1: this JSON is nested": ("[" * 70, {}),
    "this JSON value is past the limit of 0 MB": (json.dumps({"grid": [LONG_ROW] * 9}, indent=1), {}),
    ":2: this line is past the limit": ('{"grid": ["AB"]}\n' + json.dumps({"grid": [LONG_ROW] * 19}), {}),
    "this row is past the limit": ("grid,words\nAB/CD,x\n" + f'"{"A" * 999}\n",' * 1200, {"layout": "table"}),
    "the blank space here is past the limit": ("\n" * 2000, {"layout": "json"}),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_its_cause(tmp_path, monkeypatch, cause):
    for name in ("JSON_ITEMS", "LINE_BYTES", "BLANK_BYTES"):
        monkeypatch.setattr(limits, name, 1000)
    content, options = REFUSALS[cause]
    assert cause in read_saved(tmp_path, "p", content, **options)[-1]


def test_no_odd_entry_of_a_folder_costs_the_others(tmp_path):
    table = f"grid,words\n{'/'.join(ROWS)},maple\n"
    save(tmp_path, {"a.csv": table, "b.csv": table, "c.csv": b"\xff\xfe\0\xd8"})
    for name, target in {"d": tmp_path, "e": "e", "f": "gone"}.items():
        (tmp_path / name).symlink_to(target)
    assert [bool(puzzle.error) for puzzle in fastsearch.read(tmp_path)] == [False, False, True, True, True]


def test_a_run_does_not_read_its_own_output(tmp_path):
    save(tmp_path, {"a": "CAT", "old.jsonl": '{"id":"./a#1","rows":1,"columns":3,"count":1}\n'})
    command = [sys.executable, "-m", "fastsearch", "solve", ".", "--word", "cat", "-f", "jsonl", "-o", "old.jsonl"]
    with (tmp_path / "out").open("w") as out, (tmp_path / "err").open("w") as err:
        assert subprocess.run(command, stdout=out, stderr=err).returncode == 0
    assert json.loads((tmp_path / "old.jsonl").read_text())["id"] == "./a#1"


def test_only_what_is_no_puzzle_is_left_out(tmp_path, caplog):
    save(tmp_path, {"d/a": DATA, "d/b": DATA, "d/w": "cat\nhorse", "d/v": "cat\nhorse"})
    collection = fastsearch.read(["d", "./d/v"])
    collection.leave_out(["d/../d/w", "d/v"], output="d/b")
    assert collection.paths == ["d/a", "d/b", "./d/v"]
    assert "d/w is the word list" in caplog.text


PAIRS = {
    "1.grid.txt": b"CAT",
    "1.words.txt": b"cat",
    "x/2.grid.txt": MANY,
    "x/2.words.txt": b"dog\nemu",
    "x/3.txt": b"OX",
}


@pytest.mark.parametrize("source", ["d", "d.zip", "d.tar"])
def test_each_file_may_have_its_own_list(tmp_path, source):
    save(tmp_path / "d", PAIRS)
    save(tmp_path, {"d.zip": zipped(PAIRS), "d.tar": tarred(PAIRS)})
    collection = fastsearch.read(source)
    collection.pair_with(["{stem}.words.txt"], ["ox"])
    *results, last = fastsearch.Solver().solve_many(collection)
    assert [result.missing for result in results] == [["ox"], *[["emu", "ox"]] * 300]
    assert last.error.startswith(f"{source}/x/3.txt: its word list {source}/x/3.words.txt: cannot be read")


def test_lists_may_lie_elsewhere_and_serve_a_whole_archive(tmp_path):
    save(
        tmp_path,
        {"d/a.txt": "CAT", "d/b.zip": zipped({"1": "DOG", "2": "GOD"}), "d/w/a.txt": "cat", "d/w/b.txt": "dog"},
    )
    collection = fastsearch.read("d")
    collection.pair_with(["d/w/{stem}.txt"])
    assert [puzzle.words for puzzle in collection] == [["cat"], ["dog"], ["dog"]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        *product([PUZZLE * 3, "\n".join([*ROWS, "", *ROWS[::-1], "", *WORDS])], [None, ["maple", "oak"]]),
        ("\n".join([*ROWS, "", "MAPLE", "BIRCH", "CEDAR"]), None),
        ("\n".join([*ROWS, "", "QQQQQ", "XXXXZ", "XOAKX"]), ["maple", "oak"]),
    ],
)
def test_a_list_of_the_puzzles_solves_as_the_lazy_form_does(tmp_path, text, words):
    save(tmp_path, {"p": text})
    solver, puzzles = fastsearch.Solver(words), fastsearch.read("p")
    lazy, listed = (
        [(one.id, one.matches, one.missing, one.error) for one in solver.solve_many(form)]
        for form in (puzzles, list(puzzles))
    )
    assert listed == lazy


def small_files(chance):
    def text(number):
        rows = ["".join(chance.choices("QXZJV", k=7)) for _ in range(4)] + [ROWS[0], ROWS[2]]
        if number // 60 % 2:
            return json.dumps(
                {"grid": rows, "words": WORDS, **({"id": number} if number % 7 else {})}, indent=1
            ).encode()
        return "\n".join([f"Puzzle {number}", "", *map(" ".join, rows), "", "Words:", *WORDS, ""]).encode()

    odd = [
        lambda data: data * 2,
        lambda data: data.replace(b"Q", b"", 1),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.replace(b"Q", b"\xd1", 1),
        lambda data: data.decode().encode("utf-16"),
        lambda data: data.rstrip(),
        lambda data: b"<pre>" + data,
        lambda data: b"",
        gzip.compress,
    ]
    return {f"{n:03}": chance.choice(odd)(text(n)) if chance.random() < 0.15 else text(n) for n in range(180)}


@pytest.mark.parametrize("words_given", [False, True])
@pytest.mark.parametrize("source", ["d", "z"])
def test_small_files_read_together_by_a_compiled_reader_are_read_as_if_alone(
    tmp_path, use_kernels, source, words_given
):
    def facts(puzzles):
        return [(p.id, p._location, p.grid, words_given or p.words, p.title, p.error) for p in puzzles]

    files = small_files(random.Random(2))
    save(tmp_path / source, files)
    use_kernels(False)
    alone = [fact for name in files for fact in facts(puzzles_in(f"{source}/{name}", words_given))]
    if source == "z":
        (tmp_path / "z").rename("unpacked")
        save(tmp_path, {"z": zipped(files)})
    use_kernels(True)
    assert facts(puzzles_in(source, words_given)) == alone
