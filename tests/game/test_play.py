"""`fastsearch play` as a command, with guesses piped in."""

import json
import signal
import subprocess
import sys

import pytest

from fastsearch import Puzzle
from fastsearch.game.opening import open_game
from fastsearch.packed.batch import batched
from fastsearch.puzzle.rules import Rules
from tests import oracle

PETS = json.dumps({"title": "Pets", "grid": ["CATX", "XDOG", "XPIG"], "words": ["cat", "dog", "emu"]})
WIDE = json.dumps({"title": "[bold]\x1b[2J", "grid": [["猫", "A"], ["B", "QU"]], "words": ["bqu"]})
FILES = {"p.json": PETS, "two.jsonl": f"{PETS}\n{WIDE}\n"}


def test_a_whole_game(cli):
    guesses = b"\xef\xbb\xbfCat\r\n\npig\n\xff\ncat\nemu\n:help\n:hint\ndog\nnever read\n"
    run = cli("play", "p.json", files=FILES, stdin=guesses)
    assert (run.status, run.err) == (0, "note: not in the grid, so left out of the game: emu\n")
    assert run.out.splitlines() == [
        *("Pets", "", "C A T X", "X D O G", "X P I G", "", "Words to find (2):", "  cat  dog", ""),
        "Words run in any direction, even backwards.",
        "Type one word a line, or :hint, :show or :quit.",
        "Yes: cat. 1 to go.",
        "No: pig is not on the list.",
        "No: \ufffd is not on the list.",
        "Already found: cat.",
        "No: emu is listed, but it is not in the grid.",
        "Type one word a line, or :hint, :show or :quit.",
        "Hint: dog starts in the 2nd row, 2nd column.",
        "Yes: dog.",
        "1 hint, 3 wrong answers.",
        "Found 2 of 2 words.",
    ]


@pytest.mark.parametrize(
    ("arguments", "guesses", "last_line"),
    [
        (["p.json"], "cat\n:quit\ndog\n", "Found 1 of 2 words."),
        (["p.json", "--word", "emu"], "", "Found 0 of 0 words."),
        (["--word", "apple", "--word", "pear", "--seed", "1"], "pear", "Found 1 of 2 words."),
    ],
)
def test_the_last_line(call, arguments, guesses, last_line):
    run = call("play", *arguments, files=FILES, stdin=guesses)
    assert (run.status, run.out.splitlines()[-1]) == (0, last_line)


def test_one_puzzle_of_several(call):
    assert "--puzzle N picks another" in call("play", "two.jsonl", files=FILES).err
    run = call("play", "two.jsonl", "--puzzle", "2")
    assert run.out.splitlines()[:4] == ["[bold]\\x1b[2J", "", "猫 A", "B  QU"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["two.jsonl", "--puzzle", "3"], "there is no puzzle 3: it has 2 puzzles"),
        (["-"], "the guesses come from standard input"),
        (["p.json", "--seed", "1"], "are for a generated puzzle"),
    ],
)
def test_refusals(call, arguments, message):
    run = call("play", *arguments, files=FILES, stdin=PETS)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_each_reply_comes_at_once_and_ctrl_c_exits_130(tmp_path):
    (tmp_path / "p.json").write_text(PETS)
    with subprocess.Popen(
        [sys.executable, "-m", "fastsearch", "play", tmp_path / "p.json"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as game:
        print("cat", file=game.stdin, flush=True)
        assert "Yes: cat. 1 to go.\n" in game.stdout
        game.send_signal(signal.SIGINT)
        assert game.wait(30) == 130


def test_a_hint_skips_the_copy_inside_a_longer_word(call):
    run = call("play", "p", files={"p": "CATFISH\nXXXXCAT\n\nWords: cat, catfish"}, stdin=":hint\n")
    assert "cat starts in the 2nd row, 5th column" in run.out


def test_a_generated_record_brings_its_title_directions_shape_and_secrets(call):
    options = ["--mask", "diamond", "--size", 7, "--level", "easy", "--bonus", "owl", "--message", "Bravo", "--seed", 1]
    call("generate", "--themes", "t.csv", *options, "-o", "b.jsonl", files={"t.csv": "Pets\ncat\ndog\n"})
    lines = call("play", "b.jsonl", stdin="owl\nowl\ncat\ndog\n").out.splitlines()
    assert lines[0] == "Pets" and [len(row.split()) for row in lines[2:9]] == [1, 3, 5, 7, 5, 3, 1]
    assert lines[11:] == [
        *("  cat  dog", ""),
        "Words run across or down. Look for 1 bonus word too. The leftover letters start with a message.",
        "Type one word a line, or :hint, :show or :quit.",
        *("Yes: owl is a bonus word.", "Already found: owl.", "Yes: cat. 1 to go.", "Yes: dog."),
        *("Bonus words found: 1 of 1.", "The hidden message: Bravo", "0 hints, 0 wrong answers."),
        "Found 2 of 2 words.",
    ]


def test_a_typed_grid_without_a_list(call):
    run = call("play", "--grid", "HORSE/XQCAT", "--dictionary", "en", "--top", 2, stdin="horse\ncat\n")
    assert (run.status, run.out.splitlines()[-1]) == (0, "Found 2 of 2 words.")


def test_a_new_puzzle_is_clean_unless_asked(call):
    options = ["--word", "sass", "--word", "stats", "--size", 12, "--seed", 1]
    grids = (call("play", *options, *extra).out.splitlines()[2:14] for extra in ([], ["--no-clean"]))
    strays = [oracle.own_placements([row.split() for row in grid], "ass", ["sass"]) for grid in grids]
    assert list(map(bool, strays)) == [False, True]


def test_directions_overrule_the_level_of_a_new_puzzle(call):
    assert "any direction" in call("play", "--level", "easy", "--directions", "all").out
    assert "across or down" in call("play", "--level", "easy").out


def words_of(puzzle, dictionary=None, top=None, **options):
    return open_game(next(batched([puzzle])), None, Rules.of(min_length=4, top=top), dictionary, **options).words


def test_a_dictionary_gives_no_offensive_word_of_english_or_of_the_puzzles_language():
    grid = ["SLUTS", "QZQZQ", "PUTAS", "QZQZQ", "GATOQ", "QZQZQ", "HORSE"]
    assert words_of(Puzzle(grid), "en", top=1) == ["horse"]
    assert {"slut", "sluts", "horse"} <= set(words_of(Puzzle(grid), "en", clean=False))
    spanish = words_of(Puzzle(grid), "es")
    assert "gato" in spanish and "puta" not in spanish


def test_a_grid_without_accents_is_played_with_its_list_as_typed():
    assert words_of(Puzzle(["CREME"], ["crème"], meta={"ignore_accents": True})) == ["crème"]
