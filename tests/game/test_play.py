"""`fastsearch play` as a command, with guesses piped in."""

import json
import signal
import subprocess
import sys

import pytest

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
def test_the_last_line(cli, arguments, guesses, last_line):
    run = cli("play", *arguments, files=FILES, stdin=guesses)
    assert (run.status, run.out.splitlines()[-1]) == (0, last_line)


def test_one_puzzle_of_several(cli):
    assert "--puzzle N picks another" in cli("play", "two.jsonl", files=FILES).err
    run = cli("play", "two.jsonl", "--puzzle", "2")
    assert run.out.splitlines()[:4] == ["[bold]\\x1b[2J", "", "猫 A", "B  QU"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["two.jsonl", "--puzzle", "3"], "there is no puzzle 3: it has 2 puzzles"),
        (["-"], "the guesses come from standard input"),
        (["p.json", "--seed", "1"], "are for a generated puzzle"),
    ],
)
def test_refusals(cli, arguments, message):
    run = cli("play", *arguments, files=FILES, stdin=PETS)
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


def test_a_hint_skips_the_copy_inside_a_longer_word(cli):
    run = cli("play", "p", files={"p": "CATFISH\nXXXXCAT\n\nWords: cat, catfish"}, stdin=":hint\n")
    assert "cat starts in the 2nd row, 5th column" in run.out
