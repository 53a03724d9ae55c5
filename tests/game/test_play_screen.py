"""The full screen, played without a terminal at 80x24."""

import asyncio

import fastsearch
from fastsearch.game.screen import GameApp
from fastsearch.game.state import Game
from fastsearch.puzzle.model import Puzzle
from fastsearch.puzzle.rules import Rules
from fastsearch.support.terminal import width

PETS = Puzzle(["CATXO", "XDOGW", "XPIGL"], ["cat", "dog", "owl", "emu"], title="[bold]Pets[/x] :cat:")


def play(puzzle, script, **rules):
    app = GameApp(Game(fastsearch.solve(puzzle, engine="naive", **rules), Rules.of(**rules)))

    async def run():
        async with app.run_test(size=(80, 24)) as pilot:
            await script(pilot, app.game)

    asyncio.run(run())
    return app


def strips(pilot):
    return pilot.app.screen._compositor.render_strips()


def shown(pilot):
    return "\n".join(strip.text for strip in strips(pilot))


def spot(pilot, letter):
    """Where the view shows a letter, as a player would find it."""
    view = pilot.app.view.region
    for y in view.line_range:
        before, found, _ = strips(pilot)[y].crop(0, view.right).text.partition(letter)
        if found:
            return width(before), y
    raise AssertionError(f"{letter} is not on the screen")


def background(pilot, letter):
    return pilot.app.screen.get_style_at(*spot(pilot, letter)).bgcolor


async def drag(pilot, *spots):
    await pilot.mouse_down(offset=spots[0])
    for offset in spots[1:]:
        await pilot.hover(offset=offset)
    await pilot.mouse_up(offset=spots[-1])
    await pilot.pause()


def test_a_whole_game_with_the_mouse():
    async def script(pilot, game):
        assert "[bold]Pets[/x] :cat:" in shown(pilot)
        assert "emu" not in shown(pilot)
        await drag(pilot, spot(pilot, "P"), spot(pilot, "I"))
        assert "No: PI is not on the list." in shown(pilot)
        await drag(pilot, spot(pilot, "C"), spot(pilot, "T"))
        assert "1 of 3 found" in shown(pilot)
        assert background(pilot, "A") != background(pilot, "P")
        assert [part.text for strip in strips(pilot) for part in strip if part.style.strike] == ["cat"]
        await drag(pilot, spot(pilot, "G"), spot(pilot, "D"))
        await drag(pilot, spot(pilot, "L"), spot(pilot, "O"))
        assert list(game.found) == ["cat", "dog", "owl"]
        assert "Well done! Found 3 of 3 words." in shown(pilot)
        assert "0 hints, 1 wrong answer." in shown(pilot)
        await pilot.press("enter")

    assert play(PETS, script).return_value is False


def test_keys_typing_hints_and_giving_up():
    async def script(pilot, game):
        await pilot.press("space", "right", "right", "space", *"dox", "backspace", "g", "enter", "?")
        assert list(game.found) == ["cat", "dog"]
        assert "Hint: owl starts in the 1st row, 5th column." in shown(pilot)
        await pilot.press("ctrl+q")
        assert "Found 2 of 3 words." in shown(pilot)
        assert background(pilot, "W") != background(pilot, "P")
        await pilot.press("ctrl+c")

    assert play(PETS, script).return_value is True


def test_a_bending_word_of_wide_letters():
    async def script(pilot, game):
        x, y = spot(pilot, "う")
        brushed = spot(pilot, "あ")[0] - 1, y
        await drag(pilot, (x, y), brushed, spot(pilot, "さ"), spot(pilot, "ぎ"))
        assert game.is_won

    play(Puzzle(["うあい", "えさぎ"], ["うさぎ"]), script, path="bend")


def test_a_grid_larger_than_the_screen_scrolls():
    async def script(pilot, game):
        assert "Q" not in "".join(shown(pilot).splitlines()[:-1])
        await pilot.press("?", "?", "?")
        await drag(pilot, spot(pilot, "Z"), spot(pilot, "P"))
        assert game.is_won

    play(Puzzle(["X" * 70] * 49 + ["X" * 66 + "ZAPQ"], ["zap"]), script)
