"""The text report's tables."""

import pytest

from fastsearch import Puzzle
from tests.reports.test_reports import report

EXPECTED = """\
#1 (Pets): 2 x 11, 2 occurrences
  word     letters  start    end     direction
  猫犬     猫犬     (1, 0)   (1, 1)  E
  Ice c?p  ICE CAP  (0, 10)  (0, 5)  W
  missing: dog, a\\x1bb

#2: 1 x 1, 1 occurrence
  word  letters  start   end     direction
  a     A        (0, 0)  (0, 0)  -

2 puzzles, 3 occurrences
"""


@pytest.mark.parametrize("compiled", [False, True])
def test_columns_line_up_plain_and_compiled(compiled, use_kernels):
    use_kernels(compiled)
    puzzles = [
        Puzzle(["XXXXXPACECI", "猫犬XXXXXXXXX"], ["猫犬", "dog", "Ice c?p", "a\x1bb"], title="Pets"),
        Puzzle(["A"], ["a"]),
    ]
    assert report("text", puzzles, engine="naive", wildcard="?").decode() == EXPECTED


def test_a_long_table_is_written_whole_by_the_kernel(use_kernels):
    use_kernels(True)
    lines = report("text", [Puzzle(["A" * 9]), Puzzle(["A" * 50_000])], ["aa"], directions="E").decode().split("\n")
    assert lines[11:13] == ["#2: 1 x 50000, 49,999 occurrences", "  word  start      end         direction"]
    assert [line.replace(" ", "") for line in lines[13:-3]] == [f"aa(0,{n})(0,{n + 1})E" for n in range(49_999)]
