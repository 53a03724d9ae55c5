"""The entries of a word list as the generator takes them: folded, checked, and each once."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence

import numpy as np

from fastsearch.generator.letters import FOLDING
from fastsearch.puzzle.alphabet import fold_words, letters_of
from fastsearch.puzzle.cells import control_character
from fastsearch.puzzle.rules import Rules
from fastsearch.support import limits
from fastsearch.support.arrays import I32
from fastsearch.support.errors import InputError, excerpt
from fastsearch.support.texts import Texts

_NAMED = 20


def named(words: Sequence[str]) -> str:
    names = ", ".join(map(excerpt, words[:_NAMED]))
    return f"{names} and {len(words) - _NAMED:,} more" if len(words) > _NAMED else names


def folded_words(words: list[str], rules: Rules = FOLDING) -> list[str]:
    return fold_words(Texts.of(words), rules).tolist()


def fault_of(folded: str) -> str | None:
    """Why a text cannot be written in cells."""
    for mark in "" if folded.isprintable() else folded:
        if unicodedata.category(mark) in ("Cc", "Cf", "Cs", "Zl", "Zp") or mark == "\uffff":
            return f"holds the invisible character U+{ord(mark):04X}"
    return None if folded else "has no letters"


def distinct(words: list[str], rules: Rules, note: Callable[[str], None]) -> dict[str, str]:
    """Each folded word, with its first spelling."""
    if not 0 < len(words) <= limits.WORDS:
        raise InputError(f"the list has {len(words):,} words; it needs from 1 to {limits.WORDS:,}")
    typed: dict[str, str] = {}
    repeats = []
    for folded, word in zip(folded_words(words, rules), words, strict=True):
        fault = control_character(word.replace("\t", " ")) or fault_of(folded)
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


def reverses_among(folded: list[str]) -> I32:
    """For each word, the other word that is its reverse, or -1."""
    place_of = {letters_of(word): place for place, word in enumerate(folded)}
    reverses = np.array([place_of.get(letters[::-1], -1) for letters in place_of], np.int32)
    reverses[reverses == np.arange(len(folded))] = -1
    return reverses


def both_ways(folded: Sequence[str]) -> str:
    """A text in which a word is found if it lies inside one of these, forwards or backwards."""
    return "\n".join([*folded, *("".join(letters_of(word)[::-1]) for word in folded)])
