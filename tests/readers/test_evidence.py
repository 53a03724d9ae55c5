"""One puzzle in many guises that only its words tell apart, and lists long enough to hold rectangles."""

import io
from random import Random

import pytest

import fastsearch

ROWS = ["TIGERQWMZK", "XPANDAHOVB", "LJZEBRAUFC", "IWHALEKSYD", "OQRABBITNE", "NVXOTTERGJ", "MBCAMELHWP", "SKHORSEQAZ"]
WORDS = ["TIGER", "PANDA", "ZEBRA", "WHALE", "LION", "RABBIT", "OTTER", "MOUSE"]
ABSENT = ["BANANA", "KIWI", "CHERRY", "PLUM", "APRICOT"]


def each(form, items):
    """A line for each item, from its number, itself and its letters apart."""
    return "\n".join(form.format(number, item, " ".join(item)) for number, item in enumerate(items, 1))


PACKED, SPACED, LIST = each("{1}", ROWS), each("{2}", ROWS), each("{1}", WORDS)
RULER = " ".join(map(str, range(10)))

CLEAN = {
    "three counts on their own lines, the words, the grid": f"8\n10\n8\n{LIST}\n{PACKED}",
    "a level before the size": f"3;8;10;8;\n{';'.join(WORDS)}\n" + each("{2};", ROWS).replace(" ", ";"),
    "the columns first": f"10\n8\n\n{PACKED}\n\n8\n{LIST}",
    "a size in words": f"Zeilen: 8\nSpalten: 10\n{PACKED}\n\n{LIST}",
    "a zero at the end": f"8 10\n{PACKED}\n{LIST}\n0",
    "rows on one line under a size": f"8 10\n{' '.join(ROWS)}\n{LIST}",
    "letters on one line under a size": f"8 10\n{''.join(ROWS)}\n{LIST}",
    "rows and words on a line each": f"{' '.join(ROWS)}\n{' '.join(WORDS)}",
    "rows between slashes": f"{'/'.join(ROWS)}\n\n{LIST}",
    "labelled lines": f"words: {','.join(WORDS)}\ngrid: {','.join(ROWS)}",
    "rows in groups": "\n".join(f"{row[:5]} {row[5:]}" for row in ROWS) + f"\n\n{LIST}",
    "dashes between the letters": f"{SPACED.replace(' ', '-')}\n\n{LIST}",
    "a rule under each row": each("{2}\n" + "-" * 39, ROWS).replace(" ", " | ") + f"\n\n{LIST}",
    "sections": f"[words]\n{LIST}\n[puzzle]\n{PACKED}",
    "bare headings": f"GRID\n{PACKED}\nWORDS\n{LIST}",
    "assignments": f"board = {[list(row) for row in ROWS]}\nwords = {WORDS}",
    "an assignment over many lines": "board = [" + ",\n".join(str(list(row)) for row in ROWS) + f"]\n\nwords = {WORDS}",
    "a title and an instruction over the words": f"SOPA DE LETRAS\nEncuentra las siguientes palabras\n{LIST}\n\n{SPACED}",
    "a title whose words are hidden": f"The Tiger and the Panda\n\n{SPACED}\n\n{LIST}",
    "a label in any language": f"{SPACED}\n\nEtsi nämä sanat: {' '.join(WORDS)}",
    "a count after the label": f"{SPACED}\n\nWords: 8\n{LIST}",
    "and before the last word": f"{SPACED}\n\nFind: {', '.join(WORDS[:-1])} and MOUSE",
    "coordinates": f"{PACKED}\n\n{each('{1} {0} 3 E', WORDS)}",
    "columns of figures": f"{PACKED}\n\n{each('{1},{0},3,right', WORDS)}",
    "the clue first": f"{SPACED}\n\n{each('{0}. An animal that lives in the wild: {1}', WORDS)}",
    "words spelled out": f"{SPACED}\n\n{each('{2}', WORDS).replace(' ', ',')}",
    "a solution under a bare heading": f"{SPACED}\n\n{LIST}\n\nSolution\n{SPACED.lower()}",
    "a heading as long as a row": f"{PACKED}\nWORDS LIST\n{each('{0}. {1}', WORDS)}",
    "a page on one line, with its solution": "<html><pre>{}</pre><p>{}</p><h2>Solution</h2><pre>{}</pre>".format(
        SPACED, ", ".join(WORDS), SPACED.lower()
    ).replace("\n", "<br>"),
    "a solution without a label": f"{SPACED}\n\n{LIST}\n\n" + each("{2}", [f"--{row[2:6]}----" for row in ROWS]),
}  # fmt: skip
NOTED = {
    "letters on one line": (f"{''.join(ROWS)}\n\n{LIST}", "read as a grid of 8 x 10"),
    "numbers on the right": (f"{each('{2}  {0}', ROWS)}\n\n{LIST}", "the numbers of the rows"),
    "numbers below": (f"{SPACED}\n{RULER}\n\n{LIST}", "the numbers of the rows"),
    "ruled numbers": (f"    {RULER}\n   {'-' * 20}\n{each('{0} | {2}', ROWS)}\n\n{LIST}", "the numbers of the rows"),
    "an end mark": (f"8 10\n{PACKED}\n{LIST}\n-1", "not read as part of a puzzle"),
}


def read(text, words_given=False):
    batches = fastsearch.read(io.BytesIO(text.encode())).batches(words_given)
    puzzles = (batch.puzzle(index) for batch in batches for index in range(len(batch)))
    return [(one.error or list(one.grid), one.words) for one in puzzles]


@pytest.mark.parametrize("name", CLEAN)
def test_the_words_settle_the_reading(name, caplog):
    assert read(CLEAN[name]) == [(ROWS, WORDS)]
    assert not caplog.text


@pytest.mark.parametrize("name", NOTED)
def test_what_is_left_out_or_guessed_is_named(name, caplog):
    text, said = NOTED[name]
    assert read(text) == [(ROWS, WORDS)]
    assert said in caplog.text


@pytest.mark.parametrize("form", ["{grid}\n{line}\n\n", "{grid}\n{lines}\n\n", "Tiger\n\n{lines}\n\n{grid}\n\n"])
def test_a_list_that_is_wholly_absent_stays_a_list(form):
    text = form.format(grid=PACKED, line=" ".join(ABSENT), lines="\n".join(ABSENT))
    assert read(text * 3) == [(ROWS, ABSENT)] * 3


def test_a_title_with_a_hidden_word_is_no_list():
    assert read(f"Tiger and Friends\n\n{SPACED}") == [(ROWS, None)]


def test_a_repeated_grid_is_not_its_own_list():
    assert read(f"{PACKED}\n{LIST}\n" * 3) == [(ROWS, WORDS)] * 3


def test_a_lone_word_between_sized_grids_is_a_list():
    assert read("2 3\na b c\nd e f\nbee\n2 2\na b\nc d\ncab") == [(["abc", "def"], ["bee"]), (["ab", "cd"], ["cab"])]


def test_a_word_among_sentences_is_no_grid():
    ((error, _),) = read("Usage\n\nRun it with the name of a file.\n", words_given=True)
    assert "no grid was found" in error


@pytest.mark.parametrize("form", ["{grid}\n\n{words}", "{grid}\n{words}", "{words}\n\n{grid}"])
def test_runs_of_one_length_in_a_long_list_are_no_grids(form):
    random = Random(1)
    words = ["".join(random.choices("AEINRST", k=random.randint(4, 7))) for _ in range(4000)]
    assert read(form.format(grid=PACKED, words="\n".join(words))) == [(ROWS, words)]
