"""The words that one plan's grids must not spell, as the kernels' tries."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

import numpy as np

from fastsearch.generator.entries import both_ways
from fastsearch.generator.kernels import strays
from fastsearch.generator.kernels.arguments import Bans
from fastsearch.generator.letters import Letters
from fastsearch.generator.plan import Plan
from fastsearch.generator.running import run
from fastsearch.puzzle.offensive import LANGUAGES, offensive_words, unaccented
from fastsearch.support.arrays import I64
from fastsearch.support.caching import cached

_STEPS_FOR_A_LETTER = 20
# Chance spells hardly any longer word, so those are left to the check of each finished puzzle.
_LONGEST_WATCHED = 6
# Of the ways to put accents on one word.
_MOST_SPELLINGS = 500


class Watched:
    """`banned` words are folded. Offensive ones are folded without their accents, and map to their spellings.

    `own` has those that `check` would report. `every` adds other languages', which a very full grid may not avoid.
    """

    def __init__(self, plan: Plan) -> None:
        request, self._letters = plan.request, plan.letters
        cells = list(filter(None, plan.letters.small[::2]))
        self._accented = defaultdict(list)
        for cell, plain in zip(cells, unaccented(cells), strict=True):
            self._accented[plain].append(cell)
        self._is_plain = all(len(plain) == 1 and own == [plain] for plain, own in self._accented.items())
        # A word with a letter that no cell can hold needs no watching.
        self.banned = list(filter(plan.letters.can_spell, request.ban))
        self.own: dict[str, str] = {}
        self.every: dict[str, str] = {}
        if request.clean:
            letters, lone_filler = set("".join(self._accented)), request.filler * (len(request.filler) == 1)
            meant = both_ways(unaccented([request.hidden, *request.bonus, lone_filler * _LONGEST_WATCHED]))
            own, every = _offensive(plan.languages, False), _offensive(frozenset(LANGUAGES), True)
            self.own = {plain: word for plain, word in own.items() if letters.issuperset(plain)}
            self.every = {
                plain: word for plain, word in every.items() if letters.issuperset(plain) and plain not in meant
            }
            self.every |= self.own
        words, openers = self._watched(self.every), np.zeros(strays.OPENERS, np.int64)
        whole = trie_of(words, plan.letters, openers)
        self.strict = Bans(whole, whole[:0], openers, max(map(len, words), default=0))

    @cached
    def lenient(self) -> Bans:
        firm = trie_of(self._watched(self.own), self._letters, self.strict.openers)
        return self.strict._replace(firm=firm, wider=self.strict.firm)

    def _watched(self, offensive: Iterable[str]) -> list[str]:
        short = [word for word in offensive if len(word) <= _LONGEST_WATCHED]
        if self._is_plain:
            return self.banned + short
        spellings = (spelling for word in short for spelling in islice(self._spellings(word), _MOST_SPELLINGS))
        return self.banned + list(filter(self._letters.can_spell, spellings))

    def _spellings(self, plain: str) -> Iterator[str]:
        if not plain:
            yield ""
        # One cell may stand for several code points, as Æ does for AE.
        for size in range(1, min(len(plain), 4) + 1):
            if cells := self._accented.get(plain[:size]):
                yield from (cell + rest for rest in self._spellings(plain[size:]) for cell in cells)


def trie_of(words: list[str], letters: Letters, openers: I64) -> I64:
    spelled, offsets = letters.spell(words)
    trie = np.zeros(strays.trie_size(len(spelled)) if words else 0, np.int64)
    if words:
        run(strays.enter_words, _STEPS_FOR_A_LETTER * len(spelled), spelled, offsets, trie, openers)
    return trie


@cache
def _offensive(languages: frozenset[str], everyday: bool) -> dict[str, str]:
    words = offensive_words(languages, everyday=everyday)
    return dict(zip(unaccented(words), words, strict=True))
