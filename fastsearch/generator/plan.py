"""What is to be made: the options, checked, and the words as the kernels take them."""

from __future__ import annotations

import math
import secrets
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from fastsearch.generator import builtin
from fastsearch.generator.letters import FOLDING, Letters, is_turkish
from fastsearch.puzzle.alphabet import fold_word, fold_words, letters_of
from fastsearch.puzzle.cells import control_character
from fastsearch.puzzle.geometry import DIRECTIONS, STEPS, Size, parse_directions, parse_size
from fastsearch.puzzle.model import word_list
from fastsearch.support import limits
from fastsearch.support.arrays import I32
from fastsearch.support.errors import InputError, UsageError, excerpt, plural
from fastsearch.support.notes import note
from fastsearch.support.texts import Texts

MOST_CELLS = 25_000_000
# The share of a grid that the words take when the size is chosen for them.
_DENSITY = 0.55
_BUILTIN_PICK = 12
_NAMED, _COUNTED = 20, 1000


class Plan:
    def __init__(
        self,
        words: Iterable[str] | None,
        *,
        size: Size | None,
        directions: str | Iterable[str],
        puzzles: int,
        pick: int | None,
        seed: int | None,
        ban: Iterable[str] | None,
        message: str | None,
    ) -> None:
        for option, count in (("--puzzles", puzzles), ("--pick", pick)):
            if count is not None and count < 1:
                raise UsageError(f"{option} must be at least 1")
        self.puzzles = puzzles
        self.seed = secrets.randbits(64) if seed is None else seed
        self.size = None if size is None else _parse_size(size)
        self.codes = [DIRECTIONS.index(name) for name in parse_directions(directions)]
        self.directions = sum(1 << code for code in self.codes)
        # A word and its reverse must share their cells, or each would be there twice.
        self.two_way_directions = sum(1 << code for code in self.codes if code ^ 1 in self.codes)
        self.ban = word_list(() if ban is None else ban)
        self.folded_ban = dict(zip(_folded(self.ban), self.ban, strict=True))
        hidden = "" if message is None else _message_letters(message)

        typed = self._usable(_distinct(builtin.WORDS if words is None else word_list(words)), words, pick)
        self.words, self.folded = list(typed.values()), list(typed)
        self.typed = Texts.of(self.words)
        if words is None and pick is None:
            room = (math.prod(self.size) - len(hidden)) * _DENSITY if self.size else math.inf
            pick = max(1, int(min(_BUILTIN_PICK, len(typed), room * len(typed) / len("".join(typed)))))
        self.pick = pick or len(self.words)
        if self.pick > len(self.words):
            raise UsageError(f"--pick {pick:,} needs more than the {plural(len(typed), 'usable word')} given")

        self.letters = Letters([*typed, hidden], is_turkish([*self.words, message or ""]))
        self.spelled, self.offsets = self.letters.spell(list(map(self.letters.written, self.words, typed)))
        self.lengths = np.diff(self.offsets)
        self.longest = int(self.lengths.max())
        self.message = self.letters.spell([self.letters.written(_unpunctuated(message or ""), hidden)])[0]
        self.reverse_of = _reverses(self.folded)
        self._refuse_the_impossible()

    @property
    def draws(self) -> bool:
        """Whether each puzzle has words of its own."""
        return self.pick < len(self.words)

    @property
    def typical_letters(self) -> int:
        return len(self.spelled) * self.pick // len(self.words)

    @property
    def typical_side(self) -> int:
        return math.isqrt(int(self.typical_letters / _DENSITY) + len(self.message)) + 1

    def _reach(self, directions: int) -> int:
        """The most letters that a word can have in these directions."""
        if self.size is None:
            return math.isqrt(MOST_CELLS) if directions else 0
        steps = (STEPS[code] for code in self.codes if directions >> code & 1)
        lines = (min(side for side, step in zip(self.size, way, strict=True) if step) for way in steps)
        return max(lines, default=0)

    def _usable(self, typed: dict[str, str], given: object, pick: int | None) -> dict[str, str]:
        """A word that cannot be used is an error, unless the words are drawn and enough others are left."""
        reach, two_way_reach = self._reach(self.directions), self._reach(self.two_way_directions)
        lengths = [len(letters_of(word)) for word in typed]
        words, reverses = list(typed), _reverses(list(typed)).tolist()
        too_long = [word for word, length in zip(words, lengths, strict=True) if length > reach]
        paired = [
            (words[other], words[word])
            for word, other in enumerate(reverses)
            if 0 <= other < word and two_way_reach < lengths[word] <= reach
        ]
        banned = [word for word in typed if word in self.folded_ban]
        grid = f"a grid of {self.size[0]}x{self.size[1]}" if self.size else "any grid"
        faults = [
            (
                too_long,
                too_long,
                f"too long for {grid}, which takes {plural(reach, 'letter')} in these directions",
            ),
            (
                [later for _, later in paired],
                [word for pair in paired for word in pair],
                "a word and its reverse must share their cells, which takes two opposite directions",
            ),
            (banned, [], "on the list of banned words"),
        ]
        needed = pick or (1 if given is None else len(typed))
        for unusable, unplaceable, cause in faults:
            left = dict.fromkeys(word for word in unusable if word in typed)
            if left and len(typed) - len(left) >= needed:
                if given is not None:
                    note(f"never drawn: {named([typed[word] for word in left])}: {cause}")
                typed = {word: spelling for word, spelling in typed.items() if word not in left}
            elif left and unplaceable:
                raise InputError(f"cannot place {named([typed[w] for w in unplaceable if w in typed])}: {cause}")
            elif left:
                note(f"placed as listed, though {cause}: {named([typed[word] for word in left])}")
        return typed

    def _refuse_the_impossible(self) -> None:
        """Say at once what no search could overcome."""
        if self.size is None:
            if self.typical_side**2 > MOST_CELLS:
                raise InputError(f"the words need a grid past the limit of {MOST_CELLS:,} cells")
            return
        least = int(self.lengths.min())
        if not self.draws:
            least = self._fewest_cells(*self.size)
        if least + len(self.message) > math.prod(self.size):
            raise InputError(
                f"the message has {plural(len(self.message), 'letter')}, but the words leave at most "
                f"{plural(max(0, math.prod(self.size) - least), 'cell')} free; try a larger --size"
            )

    def _fewest_cells(self, rows: int, columns: int) -> int:
        """However the words cross, each letter needs as many cells as it has in any one word."""
        needed: Counter[str] = Counter()
        left = []
        for word, folded in islice(zip(self.words, self.folded, strict=True), _COUNTED):
            with_word = needed | Counter(letters_of(folded))
            if with_word.total() <= rows * columns:
                needed = with_word
            else:
                left.append(word)
        if left:
            raise InputError(
                f"cannot place {named(left)} on a grid of {rows}x{columns} together with the other words: "
                "they have more different letters than it has cells; try a larger --size or fewer words"
            )
        return max(needed.total(), self.longest)


def named(words: Sequence[str]) -> str:
    names = ", ".join(map(excerpt, words[:_NAMED]))
    return f"{names} and {len(words) - _NAMED:,} more" if len(words) > _NAMED else names


def _parse_size(size: Size) -> tuple[int, int]:
    rows, columns = parse_size("--size", size)
    if rows * columns > MOST_CELLS:
        raise UsageError(f"--size: {rows:,} x {columns:,} is past the limit of {MOST_CELLS:,} cells")
    return rows, columns


def _folded(words: list[str]) -> list[str]:
    return fold_words(Texts.of(words), FOLDING).tolist()


def _fault(folded: str) -> str | None:
    """Why a text cannot be written in cells."""
    for mark in "" if folded.isprintable() else folded:
        if unicodedata.category(mark) in ("Cc", "Cf", "Cs", "Zl", "Zp") or mark == "\uffff":
            return f"holds the invisible character U+{ord(mark):04X}"
    return None if folded else "has no letters"


def _distinct(words: list[str]) -> dict[str, str]:
    """Each folded word, with its first spelling."""
    if not 0 < len(words) <= limits.WORDS:
        raise InputError(f"the list has {len(words):,} words; it needs from 1 to {limits.WORDS:,}")
    typed: dict[str, str] = {}
    repeats = []
    for folded, word in zip(_folded(words), words, strict=True):
        fault = control_character(word.replace("\t", " ")) or _fault(folded)
        if len(folded) > limits.WORD_LETTERS:
            fault = f"is past the limit of {limits.WORD_LETTERS:,} letters"
        if fault:
            raise InputError(f"the word {excerpt(word)} {fault}")
        if folded in typed:
            repeats.append(word)
        typed.setdefault(folded, word)
    if repeats:
        note(f"listed more than once, and placed once: {named(repeats)}")
    return typed


def _reverses(folded: list[str]) -> I32:
    """For each word, the other word that is its reverse, or -1."""
    place_of = {letters_of(word): place for place, word in enumerate(folded)}
    reverses = np.array([place_of.get(letters[::-1], -1) for letters in place_of], np.int32)
    reverses[reverses == np.arange(len(folded))] = -1
    return reverses


def _unpunctuated(text: str) -> str:
    return "".join(mark for mark in text if not unicodedata.category(mark).startswith("P"))


def _message_letters(message: str) -> str:
    letters = fold_word(_unpunctuated(message), FOLDING)
    if fault := _fault(letters):
        raise UsageError(f"--message {fault}")
    if letters != fold_word(message, FOLDING):
        note("the message is hidden without its punctuation")
    return letters
