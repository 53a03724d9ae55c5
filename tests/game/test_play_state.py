"""The game's state, with no screen."""

import pytest

import fastsearch
from fastsearch.game import messages
from fastsearch.game.selection import Selection
from fastsearch.game.state import Game, Judgement, Outcome
from fastsearch.puzzle.rules import Rules


def new_game(grid=("CATX", "XDOG", "XPIG"), words=("cat", "dog", "emu"), *, options=None, **rules):
    result = fastsearch.solve(grid, words, engine="naive", **{"first": True, **rules})
    return Game(result, Rules.of(**rules), **(options or {}))


def test_each_kind_of_guess():
    game = new_game()
    assert [game.guess(text) for text in ("pig", " C-A-T ", "cat", "EMU")] == [
        Outcome(Judgement.WRONG, "pig"),
        Outcome(Judgement.FOUND, "cat"),
        Outcome(Judgement.ALREADY_FOUND, "cat"),
        Outcome(Judgement.NOT_IN_GRID, "emu"),
    ]
    assert (game.mistakes, game.unfound, game.is_over) == (2, ["dog"], False)
    game.guess("dog")
    assert game.is_over and game.is_won


def test_guesses_fold_as_the_rules_say():
    assert new_game(["CAFÉ"], ["café"]).guess("cafe").judgement is Judgement.WRONG
    assert new_game(["CAFÉ"], ["café"], ignore_accents=True).guess("cafe").judgement is Judgement.FOUND
    assert new_game(["CAT"], ["CAT"], exact=True).guess("cat").judgement is Judgement.WRONG


@pytest.mark.parametrize(
    ("grid", "rules", "ends", "judgement"),
    [
        (["CAT"], {}, [(0, 2), (0, 0)], Judgement.FOUND),
        (["CAT", "XXX", "CAT"], {}, [(2, 0), (2, 2)], Judgement.FOUND),
        (["CAT", "TAC"], {"directions": "E"}, [(1, 2), (1, 0)], Judgement.AGAINST_RULES),
        (["CAT", "XXT"], {}, [(0, 0), (1, 2)], Judgement.WRONG),
        (["TXXCA"], {"wrap": "horizontal"}, [(0, 3), (0, 0)], Judgement.FOUND),
        ([["C", "", "A", "T"], ["C", "A", "T", "X"]], {}, [(0, 0), (0, 3)], Judgement.WRONG),
        ([["CA", "T"]], {}, [(0, 0), (0, 1)], Judgement.FOUND),
    ],
)
def test_picking_two_ends(grid, rules, ends, judgement):
    game = new_game(grid, ["cat"], **rules)
    assert game.span(*ends).judgement is judgement
    if judgement is Judgement.FOUND:
        assert {game.found["cat"][0], game.found["cat"][-1]} == set(ends)


def test_the_same_cells_give_a_word_and_then_its_reverse():
    game = new_game(["STOP"], ["pots", "stop"])
    assert [game.span((0, 0), (0, 3)).text for _ in range(2)] == ["stop", "pots"]


def test_a_bending_word_may_take_any_sound_path():
    game = new_game(["CAT", "ATX"], ["cat"], path="bend")
    assert game.trace([(0, 0), (1, 0), (0, 2)]).judgement is Judgement.AGAINST_RULES
    assert game.trace([(0, 0), (1, 0), (1, 1)]).judgement is Judgement.FOUND


def test_hints_give_away_more_each_time():
    game = new_game(options={"hide_words": True})
    assert messages.clue(game.hint(), game) == "Hint: ___ starts in the 1st row, 1st column."
    assert game.hint().clue.endswith("runs to the right")
    assert [game.hint().cells for _ in range(2)] == [((0, 0), (0, 1), (0, 2))] * 2
    game.guess("cat")
    assert (game.hint().cells, game.hints, game.shown("cat")) == (((1, 1),), 5, "cat")


def test_the_clock_stops_when_the_game_ends():
    now = [100]
    game = new_game(options={"clock": lambda: now[0]})
    now[0] = 3825
    game.end()
    now[0] = 9000
    assert messages.clock(game.seconds) == "1:02:05"


def test_two_clicks_pick_a_word_and_a_second_click_takes_one_back():
    game = new_game()
    selection = Selection(game)
    outcomes = []
    for cell in [(2, 2), (2, 2), (1, 1), (1, 3)]:
        selection.press(cell)
        outcomes.append(selection.release())
    assert outcomes == [None, None, None, Outcome(Judgement.FOUND, "dog")]
    assert game.mistakes == 0


def test_a_drag_forgets_a_stray_click():
    selection = Selection(new_game())
    selection.press((2, 3))
    selection.release()
    selection.press((0, 0))
    selection.drag((0, 2))
    assert selection.release() == Outcome(Judgement.FOUND, "cat")


def test_a_bending_drag_can_go_back_and_a_word_can_fill_one_cell():
    selection = Selection(new_game(["CX", "AT"], ["cat", "x"], path="bend"))
    selection.press((0, 0))
    for cell in [(0, 1), (0, 0), (1, 0), (1, 1)]:
        selection.drag(cell)
    assert selection.release() == Outcome(Judgement.FOUND, "cat")
    selection.move(-1, 0)
    assert [selection.pick(), selection.pick()] == [None, Outcome(Judgement.FOUND, "x")]


@pytest.mark.parametrize("path", ["straight", "bend"])
def test_a_hole_cannot_be_picked(path):
    game = new_game([["", "A", ""], ["C", "A", "T"]], ["cat"], path=path)
    selection = Selection(game)
    assert selection.cursor == (0, 1)
    selection.pick()
    selection.move(0, 1)
    assert selection.pick() is None
    selection.press((0, 0))
    selection.drag((1, 0))
    assert (selection.release(), selection.cells, game.mistakes) == (None, [], 0)
