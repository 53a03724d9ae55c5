"""Why a puzzle could not be made, in terms of what its maker can change."""

from __future__ import annotations

from collections.abc import Mapping

from fastsearch.generator.attempts import Attempt
from fastsearch.generator.entries import named
from fastsearch.generator.feasibility import grid_name
from fastsearch.generator.kernels.arranging import NO_ROOM_FOR_MESSAGE, STRAYS_LEFT
from fastsearch.generator.plan import theme_label
from fastsearch.puzzle.offensive import unaccented
from fastsearch.support.errors import excerpt


def failure(tried: Attempt, index: int, offensive: Mapping[str, str]) -> str:
    plan, generated = tried.generated.plan, tried.generated
    words = [plan.words[pick] for pick in generated.picks[index]]
    grid = grid_name(plan.request, (generated.rows[index], generated.columns[index]))
    label = theme_label(plan.title) or (f"{generated.ids[index]}: " if generated.numbers[index] > 1 else "")
    advice = "try a larger --size, more --directions or fewer words"
    if tried.outcomes[index] == NO_ROOM_FOR_MESSAGE:
        return f"{label}cannot place {named(words)} on {grid} and leave room for the message; {advice}"
    if tried.outcomes[index] >= STRAYS_LEFT:
        return f"{label}cannot fill {grid} without {_stray(tried, index, words, offensive)}"
    left = [word for word, place in zip(words, generated.places[index], strict=True) if place < 0]
    others = " together with the other words" if 0 < len(left) < len(words) else ""
    return f"{label}cannot place {named(left or words)} on {grid}{others}; {advice}"


def _stray(tried: Attempt, index: int, words: list[str], offensive: Mapping[str, str]) -> str:
    plan, numbers = tried.generated.plan, tried.strays[index].tolist()
    letters = [plan.letters.small[number & ~1] for number in numbers[: numbers.index(0)]]
    listed = {plan.folded[pick]: plan.words[pick] for pick in tried.generated.picks[index]}
    hint = ", the --message" * bool(len(plan.message)) + ", the --filler" * bool(plan.request.filler)
    for reading in ("".join(letters), "".join(reversed(letters))):
        if reading in listed:
            return f"spelling {excerpt(listed[reading])} twice; change the words{hint} or the --size"
        if reading in plan.request.ban:
            banned = excerpt(plan.request.ban[reading])
            return f"spelling the banned word {banned}; change the --ban list{hint} or the --size"
        if word := offensive.get(unaccented([reading])[0]):
            return (
                f"spelling the offensive word {excerpt(word)}; change the words{hint} or the --size, or give --no-clean"
            )
    return f"spelling one of {named(words)} twice, or a banned or offensive word"
