"""However the input is cut and whoever works on it, the report and the messages are those of one unbroken reading."""

import gzip
import io
import json
import zlib
from functools import partial
from random import Random

import duckdb
import polars
import pyarrow.parquet
import pytest

import fastsearch
from fastsearch.audit.auditor import Checks
from fastsearch.audit.reports import REPORTS, CheckOptions
from fastsearch.convert.converter import converter_class
from fastsearch.mending.writing import FixWriter
from fastsearch.puzzle.rules import Rules
from fastsearch.reports import report_class
from fastsearch.reports.base import ReportOptions
from fastsearch.run import shares, worker
from fastsearch.run.intake import batches_of
from fastsearch.run.joins import Joins
from fastsearch.run.running import Writing
from fastsearch.run.searcher import Searcher
from fastsearch.support import limits
from fastsearch.support.gzip_runs import HEAD, Trailer, deflated
from fastsearch.support.output import open_output
from tests import layouts
from tests.readers.saved import save
from tests.run.test_parts import WORDS, collection

pytestmark = pytest.mark.filterwarnings("ignore:.*fork")


@pytest.fixture(autouse=True)
def small_shares(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("FIRST_SHARE", "SMALLEST_SHARE", "LARGEST_SHARE"):
        monkeypatch.setattr(limits, name, 1500)
    monkeypatch.setattr(worker, "_WORTH_PLACING", 2000)


def solve(format="jsonl", **options):
    return partial(report_class(format), options=ReportOptions(**options))


@pytest.fixture
def written(tmp_path, caplog):
    """The report and the messages. With no `jobs`, the input is read from start to end without a cut."""

    def run(source, make, words=None, jobs=None, processes=False, name="out"):
        caplog.clear()
        searcher, puzzles = Searcher(words, Rules.of(), jobs=jobs or 1), fastsearch.read(source)
        with open_output(name) as output:
            Writing(puzzles if jobs else batches_of(puzzles, searcher), searcher, make, output, processes).do()
        said = [(record.levelname, record.message) for record in caplog.records if "kernel" not in record.message]
        return (tmp_path / name).read_bytes(), said

    return run


def records(count, seed=0):
    random = Random(seed)

    def record(number):
        fields = {"grid": ["".join(random.choices("ABCD", k=5)) for _ in range(4)], "words": random.sample(WORDS, 3)}
        fields |= {"id": f"p{number % 150}"} if number % 3 else {}
        return "{broken" if number % 41 == 40 else json.dumps(fields | {"level": number if number < 150 else "hard"})

    return "".join(f"{record(number)}\n" for number in range(count))


@pytest.mark.parametrize("write", [layouts.grids, layouts.puzzle, layouts.sized, layouts.judge, layouts.json_text])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_shares_read_what_one_reading_does(tmp_path, written, write, pack):
    for seed in range(3):
        random, words = Random(seed), WORDS if write is layouts.grids else None
        text = write(layouts.random_samples(random, 60, words is None), random)
        save(tmp_path, {"in": pack(layouts.saved(text, random))})
        make = solve(keep=("line",))
        (report, said), one = written("in", make, words), written("in", make, words, 1)
        assert (one[0], sorted(one[1])) == (report, sorted(said)), seed
        assert written("in", make, words, 3) == one, seed


WRITERS = {
    "text": solve("text"),
    "text of a few": solve("text", only="failed"),
    "json": solve("json", only="found", keep=("level", "absent")),
    "csv": solve("csv"),
    "words": solve("csv", per="word"),
    "summary": solve("summary"),
    "judge": solve("judge"),
    "check": partial(REPORTS["json"], Checks(), CheckOptions()),
    "fix": partial(FixWriter, Checks(ignore=frozenset({"duplicate-id"})), 1, "jsonl", 0),
    "convert": partial(converter_class("text"), unique=True),
}


@pytest.mark.parametrize("name", WRITERS)
def test_processes_write_what_one_worker_does(tmp_path, written, name):
    save(tmp_path, {"in": records(100) + records(100)})
    one = written("in", WRITERS[name], jobs=1, processes=True)
    assert written("in", WRITERS[name], jobs=3, processes=True) == one
    assert one[0] == written("in", WRITERS[name])[0]
    assert [level for level, message in one[1] if "not mended" not in message].count("ERROR") == 4


def test_a_folder_of_every_kind_of_file(tmp_path, written):
    page = "<table><tr><td>C<td>A<td>B<tr><td>B<td>A<td>D</table>"
    files = {f"in/{n:02}.txt": collection(1 + n % 3, n) for n in range(40)} | {"in/20.json": records(1), "in/e": ""}
    files |= {"in/a.html": page, "in/b": collection(150), "in/c.gz": gzip.compress(collection(900).encode())[:-900]}
    files["in/d.zip"] = layouts.zipped({"0": collection(200)} | {f"{n}.txt": collection(1, n) for n in range(1, 70)})
    save(tmp_path, files)
    one = written("in", solve(), WORDS, 1, processes=True)
    assert written("in", solve(), WORDS, 3, processes=True) == one
    assert one[0] == written("in", solve(), WORDS)[0]
    assert all(cause in one[0] for cause in (b"cut off", b"file is empty", b"in/d.zip/69.txt#1", b"in/a.html#1"))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("guess", [None, 0, 1400])
def test_a_share_that_does_not_join_is_read_again(tmp_path, written, monkeypatch, pack, guess):
    large = ("ABCDEFGH" * 9 + "\n") * 90
    save(tmp_path, {"in": pack(f"{collection(60)}\n{large}\n{collection(90, 1)}\n{large}".encode())})
    expected, outcomes, join = written("in", solve(), WORDS)[0], [], Joins.join
    monkeypatch.setattr("fastsearch.run.cutting._RUN_UP", 1)
    monkeypatch.setattr("fastsearch.readers.text.template.TextTemplate.guess_start", lambda _, text: guess)
    monkeypatch.setattr(Joins, "join", lambda *given: outcomes.append(join(*given)) or outcomes[-1])
    assert written("in", solve(), WORDS, 3)[0] == expected
    assert any(isinstance(outcome, shares.Slice) for outcome in outcomes)


def test_a_worker_with_too_much_output_waits_its_turn(tmp_path, written, monkeypatch):
    save(tmp_path, {"in": records(200)})
    monkeypatch.setattr(limits, "HELD_OUTPUT", 100)
    monkeypatch.setattr(worker, "_WORTH_PLACING", 0)
    assert written("in", solve("classic"), jobs=3, processes=True)[0] == written("in", solve("classic"))[0]


@pytest.mark.parametrize("options", [{}, {"per": "puzzle"}, {"per": "word"}, {"keep": ("level",)}])
def test_parquet_of_many_workers_is_one_file_to_other_tools(tmp_path, written, options):
    save(tmp_path, {"in": records(300)})
    expected = fastsearch.Solver().table(list(fastsearch.read("in")), **options).to_pylist()
    make = solve("parquet", **options)
    assert written("in", make, jobs=1)[0] == written("in", make, jobs=3, processes=True)[0]
    assert pyarrow.parquet.read_table("out").to_pylist() == expected
    assert polars.read_parquet("out").to_dicts() == expected
    assert duckdb.connect().read_parquet("out").fetchall() == [tuple(row.values()) for row in expected]
    if not options:
        assert pyarrow.parquet.ParquetFile("out").num_row_groups > 15


def test_row_groups_are_shares(tmp_path, written):
    rows = [json.loads(line) for line in records(40).splitlines()] * 5
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), "in", row_group_size=7)
    make = solve(keep=("line",))
    assert written("in", make, jobs=3, processes=True)[0] == written("in", make)[0]


def test_gzip_of_many_workers_is_one_member(tmp_path, written):
    save(tmp_path, {"in": records(200)})
    packed = written("in", solve("json"), jobs=3, processes=True, name="out.gz")[0]
    assert packed == written("in", solve("json"), jobs=1, name="out.gz")[0]
    assert zlib.decompress(packed, 31) == written("in", solve("json"))[0]


def test_the_checksum_of_runs_is_that_of_the_whole():
    random, trailer = Random(0), Trailer()
    texts = [random.randbytes(random.choice([0, 1, 255, 70_001])) for _ in range(20)]
    runs = list(map(deflated, texts))
    for run in runs:
        trailer.add(run)
    assert gzip.decompress(HEAD + b"".join(run.data for run in runs) + bytes(trailer)) == b"".join(texts)


def test_a_table_is_the_same_on_threads(tmp_path):
    save(tmp_path, {"in": records(200)})
    one, many = (fastsearch.Solver(jobs=jobs).table(fastsearch.read("in"), keep="level") for jobs in (1, 3))
    assert (
        one
        == many
        == fastsearch.Solver().table(io.BytesIO(records(200).encode()), keep="level").set_column(0, "puzzle", one[0])
    )


def test_a_file_that_changes_between_its_shares_is_an_error(tmp_path, written, monkeypatch):
    save(tmp_path, {"in": records(30) * 5})
    join = Joins.join
    monkeypatch.setattr(Joins, "join", lambda *given: (save(tmp_path, {"in": records(30, 1) * 6}), join(*given))[1])
    *before, last = map(json.loads, written("in", solve(), jobs=1)[0].splitlines())
    assert (len(before) < 20, last["error"].endswith("this file changed while it was being read")) == (True, True)
