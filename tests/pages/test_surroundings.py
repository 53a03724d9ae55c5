import pytest

from fastsearch.readers.pages.content import Box, Text
from fastsearch.readers.pages.surroundings import Evidence, list_among
from fastsearch.readers.reading import Reading
from tests.pages.drawn import WORDS, grid_with


@pytest.mark.parametrize(
    ("readings", "settled"),
    [
        (("Iion", "1ion", "lion"), ("lion", False)),
        (("tiger", "liger"), ("tiger", False)),
        (("walrus", "wairus"), ("walrus", True)),
        (("lión", "lion"), ("lión", True)),
    ],
)
def test_the_grid_settles_a_listed_word_only_among_the_recognisers_readings(readings, settled):
    line = Evidence(grid_with(), Reading().rules).settled(Text(readings[0], Box(0, 0, 1, 1), "", True, readings[1:]))
    assert (line.text, line.is_doubtful) == settled


@pytest.mark.parametrize("last", ["Have a lot of fun", "PUZZLES.COM"])
def test_a_pictured_line_that_is_unlike_the_list_is_left_out_and_named(last):
    column = [Text(text, Box(0, 15 * row, 60, 15 * row + 10)) for row, text in enumerate([*WORDS, last])]
    listed = list_among([column], Evidence(grid_with(), Reading().rules))
    assert (listed.lines, listed.left_out) == (column[:-1], column[-1:])
