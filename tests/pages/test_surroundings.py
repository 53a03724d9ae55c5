import pytest

from fastsearch.readers.pages.content import Box, Text
from fastsearch.readers.pages.surroundings import Evidence
from fastsearch.readers.reading import Reading
from tests.pages.drawn import grid_with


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
