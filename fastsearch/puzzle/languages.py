"""The language that a word list is in, so that its offensive words can be looked for.

A word counts for each language that has it among its common words. One that none has counts double for the
languages that use its letters. The best count wins, if it beats English and is half the list's length, or beats
it by three and is a quarter.
"""

from __future__ import annotations

import gzip
import re
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from itertools import compress, islice
from operator import or_
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsearch.puzzle.alphabet import fold_words
from fastsearch.puzzle.offensive import LANGUAGES, unaccented
from fastsearch.puzzle.rules import DEFAULT_RULES
from fastsearch.support.texts import Texts

# A line for each language, English first: its code and its words, folded. tools/common_words.py writes it.
_COMMON_WORDS = Path(__file__).with_name("common_words.txt.gz")
_LETTERS = {
    **{"cs": "ěřůťďňčšžý", "da": "æøå", "de": "äöü", "eo": "ĉĝĥĵŝŭ", "es": "ñ", "fi": "äö", "fr": "êîûùœ", "hu": "őű"},
    **{"no": "æøå", "pl": "ąćęłńśźż", "pt": "ãõ", "sv": "åäö", "tr": "ğşçöü"},
    **{"ar": "\u0621-\u064a", "fa": "\u0621-\u06cc", "hi": "\u0900-\u097f", "ru": "а-яё", "th": "\u0e01-\u0e5b"},
    **{"ja": "\u3041-\u30ff\u4e00-\u9fff", "ko": "\uac00-\ud7a3", "zh": "\u4e00-\u9fff"},
}
_ENGLISH = LANGUAGES.index("en")
_DOUBLE = 1 << len(LANGUAGES)
# A longer list is judged by this many of its words, evenly spread.
_SAMPLE = 2000


def languages_of(words: Iterable[str]) -> frozenset[str]:
    """The language of a list, or those that it fits equally. Empty for English, and where it cannot be told."""
    listed = list(words)
    listed = listed[:: len(listed) // _SAMPLE + 1]
    return codes_of(int(languages_of_lists(listed, [0, len(listed)])[0]))


def is_english(words: list[str]) -> bool:
    """Whether English has half of the words, with or without their accents, and no language has more."""
    return 2 * sum(map(_english().__contains__, unaccented(words))) >= len(words) and not languages_of(words)


def codes_of(mask: int) -> frozenset[str]:
    return frozenset(code for place, code in enumerate(LANGUAGES) if mask >> place & 1)


def languages_of_lists(words: Sequence[str] | Texts, starts: ArrayLike) -> NDArray[np.uint32]:
    """For each list `words[starts[i]:starts[i + 1]]`, a mask with a bit for each of `LANGUAGES`, or 0 for English."""
    folded = fold_words(words if isinstance(words, Texts) else Texts.of(list(words)), DEFAULT_RULES).tolist()
    bounds = np.asarray(starts, np.int64)
    folded, lengths = folded[bounds[0] : bounds[-1]], np.diff(bounds)
    masks = np.zeros(len(lengths), np.uint32)
    is_english = np.fromiter(map(_english().__contains__, folded), bool, len(folded))
    # English lists are settled here, and never wait for the other languages to load.
    is_open = 4 * np.diff(np.concatenate(([0], is_english.cumsum()))[bounds - bounds[0]]) < 3 * lengths
    if is_open.any():
        masks[is_open] = _best(list(compress(folded, np.repeat(is_open, lengths).tolist())), lengths[is_open])
    return masks


def _best(words: list[str], lengths: NDArray[np.int64]) -> NDArray[np.uint32]:
    evidence = np.fromiter(map(_evidence(list(set(words))).__getitem__, words), "<u4", len(words))
    bits = np.unpackbits(evidence.view(np.uint8).reshape(-1, 4), axis=1, bitorder="little")
    votes = bits[:, : len(LANGUAGES)] << bits[:, len(LANGUAGES), None]
    counts = np.add.reduceat(votes, lengths.cumsum() - lengths, dtype=np.int32)
    best = counts.max(axis=1)
    lead = best - counts[:, _ENGLISH]
    is_told = ((lead > 0) & (2 * best >= lengths)) | ((lead >= 3) & (4 * best >= lengths))
    winners = (counts == best[:, None]) & is_told[:, None]
    return np.asarray(winners @ (1 << np.arange(len(LANGUAGES))), np.uint32)


def _evidence(words: list[str]) -> dict[str, int]:
    """For each word, the mask of the languages that it counts for."""
    plain = unaccented(words)
    known = dict.fromkeys(plain, 0)
    for code, common in _common(None).items():
        for word in common.intersection(plain):
            known[word] |= 1 << LANGUAGES.index(code)
    return {word: known[key] or _by_letters(word) for word, key in zip(words, plain, strict=True)}


def _by_letters(word: str) -> int:
    return 0 if word.isascii() else reduce(or_, map(_users_of, word), _DOUBLE)


@cache
def _users_of(letter: str) -> int:
    return sum(1 << LANGUAGES.index(code) for code, letters in _LETTERS.items() if re.match(f"[{letters}]", letter))


def _english() -> frozenset[str]:
    return _common(1)["en"]


@cache
def _common(languages: int | None) -> dict[str, frozenset[str]]:
    """The common words of so many languages, from the first."""
    with gzip.open(_COMMON_WORDS, "rt", encoding="utf-8") as lines:
        return {line[:2]: frozenset(line[3:].split()) for line in islice(lines, languages)}
