"""Says at once what no search could overcome: words that cannot be used, and lists that cannot fit."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice

from fastsearch.generator.entries import both_ways, named, reverses_among
from fastsearch.generator.masks import MOST_CELLS
from fastsearch.generator.request import Request
from fastsearch.puzzle.alphabet import letters_of
from fastsearch.puzzle.geometry import STEPS
from fastsearch.support.errors import InputError, plural

_COUNTED = 1000


def grid_name(request: Request, size: tuple[int, int] | None) -> str:
    return f"{request.mask.name if request.mask else 'a grid'} of {size[0]}x{size[1]}" if size else "any grid"


def cells_in(request: Request, size: tuple[int, int]) -> int:
    return int(request.mask.cells(*size).sum()) if request.mask else math.prod(size)


def _reach(request: Request, codes: Sequence[int]) -> int:
    """The most letters that a word can have in these directions."""
    size = request.size
    if size is None:
        return math.isqrt(MOST_CELLS) if codes else 0
    if request.mask:
        return max((request.mask.reach(*size, code) for code in codes), default=0)
    return max((min(side for side, step in zip(size, STEPS[code], strict=True) if step) for code in codes), default=0)


def usable(typed: dict[str, str], request: Request, needed: int, note: Callable[[str], None]) -> dict[str, str]:
    """A word that cannot be used is an error, unless the `needed` number of others is left."""
    reach, two_way_reach = _reach(request, request.codes), _reach(request, request.two_way_codes)
    lengths = [len(letters_of(word)) for word in typed]
    words, reverses = list(typed), reverses_among(list(typed)).tolist()
    too_long = [word for word, length in zip(words, lengths, strict=True) if length > reach]
    paired = [
        (words[other], words[word])
        for word, other in enumerate(reverses)
        if 0 <= other < word and two_way_reach < lengths[word] <= reach
    ]
    bonus = "" if typed is request.bonus else both_ways(list(request.bonus))
    in_bonus = [word for word in typed if word in bonus]
    room = f"{grid_name(request, request.size)}, which takes {plural(reach, 'letter')} in these directions"
    faults = [
        (too_long, too_long, f"too long for {room}"),
        (
            [later for _, later in paired],
            [word for pair in paired for word in pair],
            "a word and its reverse must share their cells, which takes two opposite directions",
        ),
        (in_bonus, in_bonus, "a --bonus word spells it too, so it would be in the grid twice"),
        ([word for word in typed if word in request.ban], [], "on the list of banned words"),
    ]
    for unusable, unplaceable, cause in faults:
        left = dict.fromkeys(word for word in unusable if word in typed)
        if left and len(typed) - len(left) >= needed:
            note(f"never drawn: {named([typed[word] for word in left])}: {cause}")
            typed = {word: spelling for word, spelling in typed.items() if word not in left}
        elif left and unplaceable:
            raise InputError(f"cannot place {named([typed[w] for w in unplaceable if w in typed])}: {cause}")
        elif left:
            note(f"placed as listed, though {cause}: {named([typed[word] for word in left])}")
    return typed


def vet_bonus(request: Request, note: Callable[[str], None]) -> None:
    """A banned word is let through only inside a listed one, and a bonus word is not listed."""
    for folded, word in request.bonus.items():
        spelled = both_ways([folded])
        if banned := [typed for inner, typed in request.ban.items() if inner in spelled]:
            raise InputError(f"the bonus word {named([word])} spells the banned word {named(banned[:1])}")
    usable(request.bonus, request, len(request.bonus), note)


def fewest_cells(typed: dict[str, str], request: Request, size: tuple[int, int]) -> int:
    """However the words cross, each letter needs as many cells as it has in any one word."""
    needed: Counter[str] = Counter()
    left, cells = [], cells_in(request, size)
    for folded, word in islice(typed.items(), _COUNTED):
        with_word = needed | Counter(letters_of(folded))
        if with_word.total() <= cells:
            needed = with_word
        else:
            left.append(word)
    if left:
        raise InputError(
            f"cannot place {named(left)} on {grid_name(request, size)} together with the other words: "
            "they have more different letters than it has cells; try a larger --size or fewer words"
        )
    return needed.total()
