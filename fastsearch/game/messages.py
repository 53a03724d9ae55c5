"""What both screens say. Users' text in it is made safe for a terminal."""

from __future__ import annotations

from fastsearch.game.state import Game, Hint, Judgement, Outcome
from fastsearch.support.errors import plural
from fastsearch.support.terminal import printable

_VERDICTS = {
    Judgement.FOUND: "Yes: {}.",
    Judgement.BONUS: "Yes: {} is a bonus word.",
    Judgement.ALREADY_FOUND: "Already found: {}.",
    Judgement.NOT_IN_GRID: "No: {} is listed, but it is not in the grid.",
    Judgement.AGAINST_RULES: "No: {} may not run that way.",
    Judgement.WRONG: "No: {} is not on the list.",
}
_LONGEST_ECHO = 40
_MOST_NAMED = 20


def judgement(outcome: Outcome, game: Game) -> str:
    if not outcome.text:
        return "No: those cells are not in a straight line."
    text = outcome.text if len(outcome.text) <= _LONGEST_ECHO else f"{outcome.text[:_LONGEST_ECHO]}..."
    said = _VERDICTS[outcome.judgement].format(printable(text))
    if outcome.judgement is Judgement.FOUND and not game.is_won:
        said += f" {len(game.words) - len(game.found):,} to go."
    return said


def clue(hint: Hint, game: Game) -> str:
    return f"Hint: {printable(game.shown(hint.word))} {hint.clue}."


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def named(words: list[str]) -> str:
    more = f" and {len(words) - _MOST_NAMED:,} more" if len(words) > _MOST_NAMED else ""
    return printable(", ".join(words[:_MOST_NAMED])) + more


def tally(game: Game, *, with_time: bool) -> str:
    time = f"Time {clock(game.seconds)}, " if with_time else ""
    return f"{time}{plural(game.hints, 'hint')}, {plural(game.mistakes, 'wrong answer')}."


def closing_lines(game: Game, *, with_time: bool) -> list[str]:
    """Scripts rely on the last line, so it has no separators and no singular."""
    lines = [f"Not found: {named(game.unfound)}."] if game.unfound else []
    if bonus := game.solution.bonus:
        lines.append(f"Bonus words found: {len(game.bonus_found):,} of {len(bonus):,}.")
    if game.is_won and game.solution.message:
        lines.append(f"The hidden message: {printable(game.solution.message.text)}")
    lines.append(tally(game, with_time=with_time) if game.words else "None of the listed words is in the grid.")
    return [*lines, f"Found {len(game.found)} of {len(game.words)} words."]
