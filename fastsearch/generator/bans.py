"""The words that one plan's grids must not spell, as the kernels' tries."""

from __future__ import annotations

import numpy as np

from fastsearch.generator.kernels import strays
from fastsearch.generator.kernels.arguments import Bans
from fastsearch.generator.letters import Letters
from fastsearch.generator.plan import Plan
from fastsearch.generator.running import run
from fastsearch.support.arrays import I64

_STEPS_FOR_A_LETTER = 20


class Watched:
    """`banned` words are never let through; `offensive` ones only where nothing else will do. Both are folded."""

    def __init__(self, plan: Plan) -> None:
        request, letters = plan.request, plan.letters
        # A word with a letter that no cell can hold needs no watching.
        self.banned = list(filter(letters.can_spell, request.ban))
        self.offensive = [word for word in request.offensive if word not in request.ban and letters.can_spell(word)]
        openers = np.zeros(strays.OPENERS, np.int64)
        every = [*self.banned, *self.offensive]
        whole = _trie(every, letters, openers)
        longest = max(map(len, every), default=0)
        self.strict = Bans(whole, whole[:0], openers, longest)
        firm = _trie(self.banned, letters, openers) if self.offensive else whole
        self.lenient = Bans(firm, whole, openers, longest)


def _trie(words: list[str], letters: Letters, openers: I64) -> I64:
    spelled, offsets = letters.spell(words)
    trie = np.zeros(strays.trie_size(len(spelled)) if words else 0, np.int64)
    if words:
        run(strays.enter_words, _STEPS_FOR_A_LETTER * len(spelled), spelled, offsets, trie, openers)
    return trie
