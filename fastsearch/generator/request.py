"""What is asked of every puzzle of a book, whatever its words: the options, checked."""

from __future__ import annotations

import secrets
from collections.abc import Iterable
from typing import Any

from fastsearch.generator.entries import distinct, fault_of, folded_words
from fastsearch.generator.letters import FOLDING
from fastsearch.generator.masks import MOST_CELLS, Mask, MaskLike
from fastsearch.puzzle.alphabet import fold_word
from fastsearch.puzzle.extras import message_letters
from fastsearch.puzzle.geometry import DIRECTIONS, Size, parse_directions, parse_size
from fastsearch.puzzle.model import word_list
from fastsearch.puzzle.offensive import offensive_words
from fastsearch.puzzle.rules import require_choice
from fastsearch.support.errors import UsageError
from fastsearch.support.notes import note

LEVELS = {"easy": "E,S", "medium": "forward", "hard": "all"}


class Request:
    """`ban`, `offensive` and `bonus` map each folded word to its spelling."""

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
        language: str = "en",
        encoding: str | None = None,
    ) -> None:
        for option, count in (("--puzzles", puzzles), ("--pick", pick)):
            if count is not None and count < 1:
                raise UsageError(f"{option} must be at least 1")
        self.puzzles, self.pick, self.encoding = puzzles, pick, encoding
        self.seed = secrets.randbits(64) if seed is None else seed
        self.mask = None if mask is None else Mask(mask, encoding)
        self.size = (self.mask.size if self.mask else None) if size is None else _parse_size(size)
        if level is not None:
            require_choice("--level", level, LEVELS)
        self.directions = parse_directions(LEVELS[level or "hard"] if directions is None else directions)
        self.codes = [DIRECTIONS.index(name) for name in self.directions]
        # A word and its reverse must share their cells, or each would be there twice.
        self.two_way_codes = [code for code in self.codes if code ^ 1 in self.codes]
        self.has_decoys = level == "hard"
        self.ban = _by_folded(word_list(() if ban is None else ban))
        self.offensive = _by_folded(offensive_words(language) if clean else [])
        self.message, self.hidden = message, "" if message is None else _hidden_letters(message)
        extra = word_list(() if bonus is None else bonus)
        self.bonus = distinct(extra, note) if extra else {}

    def fields(self) -> dict[str, Any]:
        """What a record says besides its grid, its words and its key."""
        fields: dict[str, Any] = {"directions": list(self.directions)}
        if self.message is not None:
            fields["message"] = self.message
        if self.bonus:
            fields["bonus"] = list(self.bonus.values())
        return fields


def _by_folded(words: list[str]) -> dict[str, str]:
    return {folded: word for folded, word in zip(folded_words(words), words, strict=True) if folded}


def _parse_size(size: Size) -> tuple[int, int]:
    rows, columns = parse_size("--size", size)
    if rows * columns > MOST_CELLS:
        raise UsageError(f"--size: {rows:,} x {columns:,} is past the limit of {MOST_CELLS:,} cells")
    return rows, columns


def _hidden_letters(message: str) -> str:
    letters = message_letters(message)
    if fault := fault_of(letters):
        raise UsageError(f"--message {fault}")
    if letters != fold_word(message, FOLDING):
        note("the message is hidden without its punctuation")
    return letters
