"""Sets a faulty puzzle up for the generator's kernels, and keeps the attempt that changes the fewest cells."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fastsearch.audit.fields import direction_masks
from fastsearch.generator.attempts import scratch_for
from fastsearch.generator.bans import trie_of
from fastsearch.generator.kernels.arguments import Bans, Built, Orders, Source
from fastsearch.generator.kernels.canvas import HOLE, NOWHERE
from fastsearch.generator.kernels.chance import STATE_SIZE
from fastsearch.generator.kernels.repairing import FAILED, NO_PLACE, Damaged, repair
from fastsearch.generator.kernels.strays import OPENERS
from fastsearch.generator.letters import Letters, is_turkish
from fastsearch.generator.running import STEP_SECONDS
from fastsearch.mending.draft import Draft
from fastsearch.puzzle.alphabet import fold_cell, fold_word, is_filler, letters_of
from fastsearch.puzzle.geometry import DIRECTIONS, STEPS, Cell
from fastsearch.puzzle.model import Match
from fastsearch.support.arrays import I32, offsets_of

# A small grid gets the most attempts, and a large one as many as cover this many cells.
_FEWEST_ATTEMPTS, _MOST_ATTEMPTS, _ATTEMPTED_CELLS = 2, 32, 20_000
# An attempt may take this many steps for each cell: at the least, and for each word that is to be placed.
_STEPS, _STEPS_FOR_A_WORD = 400, 100
_MOST_STEPS = 2_000_000_000
# After each failure the next attempt gets this many times the steps.
_PATIENCE, _FAILURES = 4, 4


class NoRoomError(Exception):
    """No attempt gave a sound grid. The argument says why, if that is known."""


class _Word(NamedTuple):
    typed: str
    letters: I32
    directions: int
    kept: int = NOWHERE
    preferred: int = NOWHERE
    is_bonus: bool = False


class Relaying:
    """The kernels know straight words in cells of one letter. The cells of any other word are holes to them."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._width, rules = draft, draft.puzzle.columns, draft.rules
        counts, typed = Counter(draft.cells), [*draft.words.values(), *draft.bonus, draft.message]
        odd = {finding.cell for finding in draft.findings if finding.kind == "odd-cell"}
        cells = {text: fold_cell(text, rules) for text, _ in counts.most_common() if text not in odd}
        cells = {text: folded for text, folded in cells.items() if len(letters_of(folded)) == 1 and not is_filler(text)}
        filler = [text for text in cells if text[0].isalpha()] or list(cells)
        folds_as_usual = not (rules.exact or rules.ignore_accents or rules.same)
        self._letters = Letters(
            [*draft.words, *(fold_word(text, rules) for text in (*draft.bonus, draft.message)), *cells.values()],
            "",
            folds_as_usual and is_turkish([*typed, *cells]),
            "".join(cells[text] * counts[text] for text in filler),
        )
        spelled = self._letters.spell(list(map(self._letters.written, cells, cells.values())))[0].tolist()
        numbers = dict.fromkeys(odd, 0) | dict(zip(cells, spelled, strict=True))
        self._grid = np.array([numbers.get(text, HOLE) for text in draft.cells], np.int32)
        self._is_small = sum(counts[text] * (text.islower() - text.isupper()) for text in cells) > 0
        self._words = sorted(self._words_to_lay(), key=lambda word: (word.is_bonus, -len(word.letters)))

    def changes(self, banned: set[str], seed: bytes) -> dict[Cell, str]:
        """`banned` are folded texts that no line may spell. Raises NoRoomError."""
        words, grid, letters = self._words, self._grid, self._letters
        if not words:
            raise NoRoomError
        spelled = np.concatenate([word.letters for word in words])
        offsets = offsets_of(np.array([len(word.letters) for word in words]))
        directions, kept, preferred = (np.array([word[field] for word in words], np.int32) for field in (2, 3, 4))
        listed = sum(not word.is_bonus for word in words)
        source = Source(spelled, offsets, listed, self._spelled(self._draft.message), letters.alphabet, False)
        watched, openers = sorted(filter(letters.can_spell, banned)), np.zeros(OPENERS, np.int64)
        trie = trie_of(watched, letters, openers)
        bans = Bans(trie, trie[:0], openers, max(map(len, watched), default=0))
        unplaced = int(np.count_nonzero(kept == NOWHERE))
        budget = min(_MOST_STEPS, (len(grid) + 20) * (_STEPS + _STEPS_FOR_A_WORD * unplaced))
        rows, columns = np.array([[len(grid) // self._width], [self._width]], np.int32)
        states = np.frombuffer(seed, "<u4", STATE_SIZE).astype(np.int64)
        orders = Orders(np.arange(len(words), dtype=np.int32), directions, rows, columns, states, budget)
        nothing, strays = np.zeros(0, np.int32), np.zeros(len(spelled) + bans.longest + 1, np.int32)
        built = Built(grid.copy(), nothing, strays, nothing)
        scratch = scratch_for(len(spelled) + 1, len(grid), len(words))
        damaged = Damaged(grid, kept, preferred)

        def bound(budget: int, expected: int) -> Callable[[], int]:
            bind = repair.repeatable(expected * STEP_SECONDS)
            return bind(source, bans, orders._replace(budget=budget), scratch, damaged, built)

        attempt = bound(budget, len(grid) * (60 + 60 * unplaced))
        best, fewest, failures = None, len(grid) + 1, 0
        for _ in range(min(max(_FEWEST_ATTEMPTS, _ATTEMPTED_CELLS // len(grid)), _MOST_ATTEMPTS)):
            count = attempt()
            if count <= NO_PLACE:
                raise NoRoomError(words[NO_PLACE - count].typed)
            if FAILED < count < fewest:
                best, fewest = built.grids.copy(), count
            failures += count == FAILED
            if fewest <= 1 or failures == _FAILURES or (best is not None and budget > orders.budget):
                break
            if best is None:
                budget = min(_MOST_STEPS, _PATIENCE * budget)
                attempt = bound(budget, budget)
            # The key's places have had their turn.
            preferred[:] = NOWHERE
        if best is None:
            raise NoRoomError
        changed = np.flatnonzero(best >> 1 != grid >> 1).tolist()
        return {divmod(cell, self._width): self._written(int(best[cell]), self._draft.cells[cell]) for cell in changed}

    def _words_to_lay(self) -> list[_Word]:
        draft = self._draft
        words: list[_Word] = []
        masks = direction_masks(draft.audited.batch.slice(draft.index, draft.index + 1))
        allowed = draft.rules.direction_mask
        if masks is not None and "wrong-direction" not in draft.audited.ignored and not draft.rules.bends:
            allowed &= int(masks[0])
        both_ways = allowed & ((allowed & 0x55) << 1 | (allowed & 0xAA) >> 1)
        moved = draft.moved
        keyed = {
            fold_word(entry.word, draft.rules): self._place((entry.row, entry.column), entry.direction)
            for entry in draft.puzzle.key or ()
            if (entry.word in moved or entry.word not in draft.placed)
            and 0 <= entry.row < draft.puzzle.rows
            and 0 <= entry.column < self._width
        }
        for folded, word in draft.words.items():
            if word not in moved:
                words += filter(None, (self._kept(match, allowed) for match in draft.placed.get(word, ())))
                continue
            # A word and its reverse share their cells, so only one of the two is laid.
            reverse = "".join(letters_of(folded)[::-1])
            is_paired = both_ways and reverse != folded and draft.words.get(reverse) in moved
            if not is_paired or folded < reverse:
                directions = both_ways if is_paired else allowed
                words.append(_Word(word, self._spelled(word), directions, preferred=keyed.get(folded, NOWHERE)))
        for word, match in draft.bonus.items():
            preferred = keyed.get(fold_word(word, draft.rules), NOWHERE)
            laid = (
                self._kept(match, allowed) if match else _Word(word, self._spelled(word), allowed, NOWHERE, preferred)
            )
            words += [laid._replace(is_bonus=True)] if laid else []
        if not allowed:
            raise NoRoomError
        return self._without_stuck(words)

    def _without_stuck(self, words: list[_Word]) -> list[_Word]:
        """A word that crosses one that became holes cannot be lifted either."""
        while HOLE in self._grid and (stuck := [word for word in words if HOLE in self._grid[self._line(word)]]):
            for word in stuck:
                self._grid[self._line(word)] = HOLE
            words = [word for word in words if not any(word is other for other in stuck)]
        return words

    def _kept(self, match: Match, allowed: int) -> _Word | None:
        """None for a word that the kernels cannot hold."""
        cells = [row * self._width + column for row, column in match.path]
        down, right = STEPS[DIRECTIONS.index(match.direction or "E")]
        steps = len(cells) - 1
        is_line = (match.end_row, match.end_column) == (match.row + steps * down, match.column + steps * right)
        if is_line and (match.direction or not steps) and HOLE not in (letters := self._grid[cells]).tolist():
            return _Word(match.word, letters, allowed, self._place(match.path[0], match.direction or "E"))
        self._grid[cells] = HOLE
        return None

    def _line(self, word: _Word) -> I32:
        """The cells that it is to keep."""
        (down, right), length = STEPS[word.kept & 7], 0 if word.kept == NOWHERE else len(word.letters)
        return (word.kept >> 3) + np.arange(length, dtype=np.int32) * (down * self._width + right)

    def _place(self, start: Cell, direction: str | None) -> int:
        return (
            8 * (start[0] * self._width + start[1]) + DIRECTIONS.index(direction)
            if direction in DIRECTIONS
            else NOWHERE
        )

    def _spelled(self, typed: str) -> I32:
        return self._letters.spell([self._letters.written(typed, fold_word(typed, self._draft.rules))])[0]

    def _written(self, letter: int, replaced: str) -> str:
        """In the case of the cell that it replaces, or else of most cells."""
        is_small = replaced.islower() or (self._is_small and not replaced.isupper())
        return (self._letters.small if is_small or self._draft.rules.exact else self._letters.capital)[letter]
