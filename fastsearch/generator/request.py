"""What is asked of every puzzle of a book, whatever its words: the options, checked."""

from __future__ import annotations

import operator
import re
import secrets
from collections.abc import Iterable
from copy import copy
from typing import Any
from unicodedata import bidirectional

from fastsearch.generator.entries import distinct, fault_of, folded_words
from fastsearch.generator.masks import MOST_CELLS, Mask, MaskLike
from fastsearch.puzzle.alphabet import fold_word
from fastsearch.puzzle.extras import unpunctuated
from fastsearch.puzzle.geometry import DIRECTIONS, Size, parse_directions, parse_size
from fastsearch.puzzle.model import word_list
from fastsearch.puzzle.offensive import named_languages
from fastsearch.puzzle.rules import Rules, require_choice
from fastsearch.support.errors import UsageError
from fastsearch.support.notes import note

LEVELS = {"easy": "E,S", "medium": "forward", "hard": "all"}
_RIGHT_TO_LEFT_LEVELS = {"easy": "W,S", "medium": "W,S,SW,NW", "hard": "all"}
# Short enough to type, and exact in a spreadsheet or in JavaScript.
_SEEDS = 10**12


class Request:
    """`ban` and `bonus` map each folded word to its spelling. `hidden` and `filler` are folded."""

    def __init__(
        self,
        *,
        size: Size | None = None,
        directions: str | Iterable[str] | None = None,
        puzzles: int = 1,
        pick: int | None = None,
        seed: int | None = None,
        ban: Iterable[str] | None = None,
        message: str | None = None,
        mask: MaskLike | None = None,
        level: str | None = None,
        bonus: Iterable[str] | None = None,
        clean: bool = True,
        language: str | Iterable[str] | None = None,
        ignore_accents: bool = False,
        filler: str | None = None,
        encoding: str | None = None,
    ) -> None:
        for option, count in (("--puzzles", puzzles), ("--pick", pick)):
            if count is not None and count < 1:
                raise UsageError(f"{option} must be at least 1")
        self.puzzles, self.pick, self.encoding = puzzles, pick, encoding
        self.seed = secrets.randbelow(_SEEDS) if seed is None else operator.index(seed)
        self.mask = None if mask is None else Mask(mask, encoding)
        self.size = (self.mask.size if self.mask else None) if size is None else _parse_size(size)
        if level is not None:
            require_choice("--level", level, LEVELS)
        self._level = level if directions is None else None
        self._aim(LEVELS[level or "hard"] if directions is None else directions)
        self.has_decoys = level == "hard"
        self.rules = Rules.of(ignore_accents=ignore_accents)
        banned = word_list(() if ban is None else ban)
        self.ban = {key: word for key, word in zip(folded_words(banned, self.rules), banned, strict=True) if key}
        self.clean, self.languages = clean, named_languages(language)
        self.message, self.hidden = message, "" if message is None else _hidden_letters(message, self.rules)
        self.filler = "" if filler is None else _filler_letters(filler, self.rules)
        extra = word_list(() if bonus is None else bonus)
        self.bonus = distinct(extra, self.rules, note) if extra else {}

    def _aim(self, directions: str | Iterable[str]) -> None:
        self.directions = parse_directions(directions)
        self.codes = [DIRECTIONS.index(name) for name in self.directions]
        # A word and its reverse must share their cells, or each would be there twice.
        self.two_way_codes = [code for code in self.codes if code ^ 1 in self.codes]

    def for_words(self, words: list[str]) -> Request:
        """A level's "forwards" is to the left in Hebrew and Arabic."""
        if self._level is None or 2 * sum(map(_runs_leftwards, words)) <= len(words):
            return self
        mirrored = copy(self)
        mirrored._aim(_RIGHT_TO_LEFT_LEVELS[self._level])
        return mirrored

    def fields(self) -> dict[str, Any]:
        """What a record says besides its grid, its words and its key."""
        fields: dict[str, Any] = {"directions": list(self.directions)}
        if self.message is not None:
            fields["message"] = self.message
        if self.bonus:
            fields["bonus"] = list(self.bonus.values())
        if self.languages:
            codes = sorted(self.languages)
            fields["language"] = codes if len(codes) > 1 else codes[0]
        if self.rules.ignore_accents:
            fields["ignore_accents"] = True
        return {**fields, "seed": self.seed}


def _runs_leftwards(word: str) -> bool:
    return not word.isascii() and any(bidirectional(letter) in ("R", "AL") for letter in word)


def _parse_size(size: Size) -> tuple[int, int]:
    rows, columns = parse_size("--size", size)
    if rows * columns > MOST_CELLS:
        raise UsageError(f"--size: {rows:,} x {columns:,} is past the limit of {MOST_CELLS:,} cells")
    return rows, columns


def _hidden_letters(message: str, rules: Rules) -> str:
    letters = fold_word(unpunctuated(message), rules)
    if fault := fault_of(letters):
        raise UsageError(f"--message {fault}")
    if letters != fold_word(message, rules):
        note("the message is hidden without its punctuation")
    return letters


def _filler_letters(filler: str, rules: Rules) -> str:
    """Commas and spaces may part the letters, and A-Z is a range."""

    def spelled_out(ends: re.Match[str]) -> str:
        return "".join(filter(str.isalnum, map(chr, range(ord(ends[1]), ord(ends[2]) + 1)))) or ends[0]

    letters = fold_word(re.sub(r"(\w)-(\w)", spelled_out, filler).replace(",", ""), rules)
    if fault := fault_of(letters):
        raise UsageError(f"--filler {fault}")
    return letters
