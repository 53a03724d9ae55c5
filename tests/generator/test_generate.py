import json
import random
import string
import subprocess
import sys
import unicodedata
from collections import Counter
from itertools import islice, product

import numpy as np
import pytest

import fastsearch
from fastsearch import InputError, UsageError, generate
from fastsearch.generator import attempts, builtin, maker
from fastsearch.generator.book import Book
from fastsearch.generator.request import Request
from fastsearch.generator.writers import write_book
from fastsearch.support.output import open_output
from tests import oracle
from tests.generator.judge import assert_sound, leftover

CODING = (  # noqa: SIM905
    "array boolean char double element float graphics header integer java kindle long module network "
    "ordinal pointer queue register string tree"
).split()
LISTS = {
    "awkward": ["cat", "catfish", "level", "ice cream", "T-rex", "niño", "stop", "pots", "a", "Straße"],
    "Turkish": ["ışık", "İzmir", "kedi", "çilek", "ILIK"],
    "Russian": ["кошка", "собака", "ёж", "йод"],
    "Greek": ["λόγος", "θάλασσα", "ήλιος", "φως"],
    "Hindi": ["किताब", "पानी", "जगत्", "कमल", "विद्या"],
    "Chinese": ["猫", "熊猫", "长颈鹿"],
    "Armenian": ["կատու", "շուն"],
    "symbols": ["R2D2", "AT&T", "a,b", 'x"y'],
}


def write(path, format, words, themes=None, **options):
    with open_output(str(path)) as output:
        list(write_book(Book(words, themes, Request(**options), 1), format, output))


@pytest.mark.parametrize("seed", range(40))
def test_random_lists_over_few_letters(seed):
    chance = random.Random(seed)

    def words(count, shortest):
        made = ("".join(chance.choices("abcde", k=chance.randint(shortest, 5))) for _ in range(count))
        return list(dict.fromkeys(made))

    listed, ban, message = words(7, 2), words(4, 3), chance.choice([None, "xyzzy"])
    directions = ["E", "W", *chance.sample(list(oracle.COMPASS), chance.randint(0, 6))]
    size = chance.choice([None, (7, 9), (10, 6)])
    options = {"size": size, "directions": directions, "ban": ban, "message": message}
    for puzzle in generate(listed, puzzles=2, seed=seed, **options):
        assert puzzle.words == listed and size in (None, (puzzle.rows, puzzle.columns))
        assert leftover(puzzle, assert_sound(puzzle, ban, directions)).startswith((message or "").upper())


@pytest.mark.parametrize("name", LISTS)
def test_any_script(name):
    for puzzle in generate(LISTS[name], puzzles=4, seed=1):
        assert puzzle.words == LISTS[name]
        assert_sound(puzzle)


@pytest.mark.parametrize(
    ("name", "format"), [*product(["awkward", "Hindi", "Chinese"], ["text", "jsonl"]), ("symbols", "jsonl")]
)
def test_what_is_written_reads_back(name, format, tmp_path):
    path = tmp_path / "book"
    write(path, format, LISTS[name], puzzles=8, seed=2)
    for read, made in zip(fastsearch.read(path), generate(LISTS[name], puzzles=8, seed=2), strict=True):
        assert (read.error, read.grid, read.words) == (None, made.grid, made.words)
        assert format == "text" or (read.id, read.key) == (made.id, made.key)


def test_turkish_keeps_its_dots():
    (puzzle,) = generate(["kırmızı", "iki"], size="1x10", directions="E", seed=1)
    assert puzzle.grid[0] in ("KIRMIZIİKİ", "İKİKIRMIZI")


@pytest.mark.parametrize(("name", "script"), [("Russian", "CYRILLIC"), ("Armenian", "ARMENIAN"), ("Chinese", "CJK")])
def test_filler_is_in_the_words_script_and_not_only_their_letters(name, script):
    (puzzle,) = generate(LISTS[name], size=15, seed=1)
    letters = set("".join(puzzle.grid))
    assert {unicodedata.name(letter).split()[0] for letter in letters} == {script}
    assert len(letters) > len(set("".join(LISTS[name]))) + 5


def filler_of(words, **options):
    book = generate(words, size=13, puzzles=6, seed=1, **options)
    return Counter(letter for puzzle in book for letter in leftover(puzzle, assert_sound(puzzle)))


def test_a_languages_own_letters_are_filler_too():
    letters = filler_of(["niño", "perro", "gato", "conejo", "caballo"])
    assert letters["O"] > 2 * letters["Ñ"] > 20
    assert filler_of(["niño", "cat", "dog"], language="es")["Ñ"] > 10
    assert filler_of(["mèo", "chó", "ngựa", "vịt"])["Ự"] > 10
    assert set(filler_of(["1234", "5678", "90210"])) == set("0123456789")


@pytest.mark.parametrize(
    "words",
    [["Crème brûlée"], ["Apollo 11"], ["Crème brûlée", "Apollo 11", "cat"], ["café", "jalapeño", "π day", *CODING[:4]]],
)
def test_what_an_english_list_borrows_is_not_filler(words):
    assert set(filler_of(words)) <= set(string.ascii_uppercase)


@pytest.mark.parametrize("filler", ["qzb", "Q, Z, B", "QQQZB"])
def test_a_filler_of_ones_own(filler):
    assert set(filler_of(["cat", "niño"], filler=filler, level="hard")) == set("QZB")


def test_a_range_of_filler():
    assert set(filler_of(["cat"], filler="M-Pж")) == set("MNOPЖ")


def test_a_grid_without_accents_keeps_its_list_as_typed():
    words = ["Crème brûlée", "cœur", "İzmir"]
    (puzzle,) = generate([*words, "creme brulee"], ignore_accents=True, message="Voilà", seed=1)
    assert puzzle.words == words and "".join(puzzle.grid).isascii() and puzzle.meta["ignore_accents"]
    for entry, letters in zip(puzzle.key, ["cremebrulee", "coeur", "izmir"], strict=True):
        ((_, cells, _),) = oracle.occurrences(puzzle.grid, [letters])
        assert cells[0] == (entry.row, entry.column)


@pytest.mark.parametrize("format", ["text", "jsonl"])
def test_a_book_can_be_made_again_from_the_seed_that_it_records(format, tmp_path):
    write(tmp_path / "first", format, ["cat", "dog"], puzzles=2)
    (seed,) = {puzzle.meta["seed"] for puzzle in fastsearch.read(tmp_path / "first")}
    write(tmp_path / "again", format, ["cat", "dog"], puzzles=2, seed=seed)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "again").read_bytes()
    made = next(generate())
    assert made == next(generate(seed=made.meta["seed"]))


def test_directions_are_even_and_words_cross():
    puzzles = list(generate(CODING, size=15, puzzles=200, seed=1))
    uses = Counter(entry.direction for puzzle in puzzles for entry in puzzle.key)
    assert len(uses) == 8 and max(uses.values()) < 1.2 * min(uses.values())
    assert all(len(assert_sound(puzzle)) < len("".join(CODING)) for puzzle in puzzles[:3])


@pytest.mark.parametrize(
    ("words", "size", "directions"),
    [
        (CODING, "11x11", ("E", "S")),
        (["lack", "iron", "mere", "bake", "limb", "area", "cork", "knee"], 4, ("E", "S")),
        ([word for word in builtin.WORDS if len(word) == 5][:20], (10, 10), ("E",)),
        (["cats", "star", "arch"], "1x9", ("E",)),
    ],
)
def test_dense_puzzles(words, size, directions):
    assert_sound(next(generate(words, size=size, directions=directions, seed=1)), directions=directions)


def test_a_message_may_hold_a_listed_word():
    for puzzle in generate(["cat", "dog"], size=12, message="The cat, the dog!", puzzles=5, seed=1):
        assert leftover(puzzle, assert_sound(puzzle)).startswith("THECATTHEDOG")


def test_a_ban_that_leaves_few_letters():
    ban = list("ebfhijklmnpqrsuvw")
    assert_sound(next(generate(["cat", "dog", "shell"], size=8, ban=ban, seed=1)), ban)


def test_drawing_words(caplog):
    words = [*CODING, "hippopotamus", "gnol", "darn"]
    puzzles = list(generate(words, size=9, directions="E,S", pick=5, puzzles=100, ban=["darn"], seed=1))
    assert all(len(set(puzzle.words)) == 5 for puzzle in puzzles)
    assert {word for puzzle in puzzles for word in puzzle.words} == set(CODING)
    assert all(word in caplog.text for word in ("hippopotamus", "gnol", "darn"))
    for puzzle in generate(["stop", "pots", "tab", "bat", "owl"], pick=3, puzzles=20, seed=1):
        assert_sound(puzzle)


@pytest.mark.parametrize("size", [None, 5, "3x20"])
def test_the_built_in_words_suit_the_size(size):
    assert_sound(next(generate(size=size, seed=1)))


def test_a_seed_fixes_each_puzzle_whatever_else_is_asked():
    book = list(generate(pick=8, puzzles=300, seed=5))
    assert book == list(generate(pick=8, puzzles=300, seed=5, jobs=3))
    assert book[:20] == list(islice(generate(pick=8, puzzles=10**12, seed=5), 20))
    assert len({puzzle.grid for puzzle in book}) == 300
    assert next(generate(pick=8, seed=6)).grid != book[0].grid
    assert next(generate()).grid != next(generate()).grid


@pytest.mark.parametrize("options", [{"size": "1x4"}, {"size": 6, "filler": "Q"}])
def test_no_grid_of_a_book_is_an_earlier_one_turned_or_mirrored(options):
    book = list(generate(["dog"], puzzles=16, seed=1, **options))
    grids = [np.array(list(map(list, puzzle.grid))) for puzzle in book]
    views = [{str(np.rot90(side, turn)) for side in (grid, grid.T) for turn in range(4)} for grid in grids]
    assert len(set(map(min, views))) == 16 and [puzzle.id for puzzle in book] == [f"puzzle-{n + 1}" for n in range(16)]
    assert book == list(generate(["dog"], puzzles=20, seed=1, jobs=2, **options))[:16]
    for puzzle in book:
        assert_sound(puzzle)


def test_more_puzzles_than_there_are_grids_are_refused():
    with pytest.raises(InputError, match="cannot make puzzle-2 unlike every earlier grid"):
        list(generate(["dog"], size="1x3", puzzles=2))


@pytest.mark.parametrize(
    "options",
    [
        {"words": ["Apollo 11", "R2D2", "cat"], "message": "Happy 2025!", "bonus": ["grass"]},
        {"words": ["Crème brûlée", "año", "ano"], "ignore_accents": True, "mask": "heart"},
        {"words": ["gato", "perro", "búho", "pato", "tortuga"], "pick": 3, "level": "hard"},
        {"words": ["חתול", "כלב", "סוס"], "level": "easy"},
        {"words": ["level", "stop", "pots", "a"], "filler": "X"},
        {"words": ["1234", "5678", "90210", "A1"]},
    ],
)
@pytest.mark.parametrize("format", ["text", "jsonl"])
def test_whatever_is_made_passes_check(options, format, tmp_path):
    write(tmp_path / "book", format, puzzles=5, seed=1, **options)
    assert [verdict.findings for verdict in fastsearch.check(fastsearch.read(tmp_path / "book"))] == [[]] * 5


def test_a_small_job_skips_numba_and_makes_the_same_puzzles():
    options = {"size": 8, "pick": 7, "ban": ["tea", "ace"], "message": "hi", "seed": 3}
    script = (
        "import json, sys, fastsearch\n"
        f"grids = [p.grid for p in fastsearch.generate({LISTS['awkward']}, puzzles=4, **{options})]\n"
        "print(json.dumps([grids, 'numba' in sys.modules]))"
    )
    grids, loaded = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    compiled = islice(generate(LISTS["awkward"], puzzles=10_000, **options), 4)
    assert not loaded and grids == [list(puzzle.grid) for puzzle in compiled]


def test_a_puzzle_that_fails_verification_is_never_given_out(monkeypatch):
    build = attempts.Builder.attempt

    def spoil_first_attempts(self, numbers, attempt, *rest):
        tried = build(self, numbers, attempt, *rest)
        if attempt == 0:
            tried.generated.letters[tried.generated.places[0, 0] >> 3] = tried.generated.plan.spelled[1]
        return tried

    monkeypatch.setattr(attempts.Builder, "attempt", spoil_first_attempts)
    puzzles = list(generate(["cat", "dog"], size=5, puzzles=3, seed=1))
    assert [puzzle.id for puzzle in puzzles] == ["puzzle-1", "puzzle-2", "puzzle-3"]
    assert_sound(puzzles[0])


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (["cat", "hippopotamus"], {"size": 8}, "cannot place 'hippopotamus': too long"),
        (["horse"], {"size": "3x9", "directions": "S,SE"}, "cannot place 'horse': too long"),
        (["stop", "pots"], {"directions": "E,S"}, "cannot place 'stop', 'pots': a word and its reverse"),
        (["abcd", "efgh", "ijkl"], {"size": "2x4"}, "cannot place 'ijkl' on a grid of 2x4"),
        (["abcd", "abdc", "acbd"], {"size": "2x4"}, r"cannot place '\w+' on a grid of 2x4"),
        (["cat", "dog"], {"size": "3x4", "message": "goodbye"}, "the message has 7 letters"),
        (["cat", "act"], {"size": "1x8", "message": "hello"}, "room for the message"),
        (["cat"], {"size": 4, "ban": list("abcdefghijklmnopqrstuvwxyz")}, "the banned word"),
        (["cat", "--"], {}, "'--' has no letters"),
        (["c\x1bat"], {}, "U.001B"),
        (["c\ufff9at"], {}, "U.FFF9"),
        ([], {}, "0 words"),
    ],
)
def test_impossible_lists_say_why(words, options, message, monkeypatch):
    monkeypatch.setattr(maker, "_ALL_ATTEMPTS", 1_000_000)
    with pytest.raises(InputError, match=message):
        list(generate(words, **options))


@pytest.mark.parametrize(
    "options",
    [
        {"size": "0x4"},
        {"size": "big"},
        {"size": 10**6},
        {"puzzles": 0},
        {"pick": 0},
        {"pick": 3},
        {"message": "!"},
        {"filler": " "},
        {"filler": "ab#"},
    ],
)
def test_wrong_options_raise_at_once(options):
    with pytest.raises(UsageError):
        generate(["cat", "dog"], **options)


def test_the_text_layout(call):
    run = call("generate", "--word", "Ox", "--size", "1x3", "--directions", "E", "--message", "z", "--seed", 1)
    layouts = [("ox.", "OXZ"), (".ox", "ZOX")]
    shown, _, fields = run.out.partition("@id: puzzle-1\n")
    assert shown in [f"SOLUTION:\n{solution}\n\nPUZZLE:\n{grid}\n\nWORDS:\nOx\n" for solution, grid in layouts]
    assert {'@directions: ["E"]', "@message: z"} < set(fields.split("\n"))


def test_a_book_in_text_holds_what_its_records_do(call, tmp_path):
    words = ["--word", "sea lion", "--word", "1. Cat", "--word", "Rio de Janeiro", "--bonus", "emu"]
    for name in ("b.txt", "b.jsonl"):
        call("generate", *words, "--level", "easy", "--mask", "circle", "--puzzles", 3, "--seed", 1, "-o", name)
    text, records = ([(one, one.meta) for one in fastsearch.read(tmp_path / name)] for name in ("b.txt", "b.jsonl"))
    assert text == records and len(text) == 3


def test_the_command_gives_the_same_bytes_for_any_jobs(call):
    one, three = (call("generate", "--puzzles", 200, "--seed", 9, "-f", "jsonl", "-j", jobs) for jobs in (1, 3))
    assert one.bytes == three.bytes and len(one.records) == 200


def test_a_failure_leaves_no_file(call, tmp_path):
    run = call("generate", "-w", "w.txt", "--size", "2x4", "-o", "b.jsonl", files={"w.txt": "abcd\nefgh\nijkl\n"})
    assert run.status == 2 and "cannot place" in run.err and not (tmp_path / "b.jsonl").exists()
