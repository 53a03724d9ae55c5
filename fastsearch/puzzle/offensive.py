"""The offensive words of each language: the lists of the package glin-profanity, as offensive.toml changes them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from fnmatch import translate
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fastsearch.puzzle.alphabet import fold_word, fold_words, letters_of
from fastsearch.puzzle.rules import Rules, require_choice
from fastsearch.support.errors import UsageError
from fastsearch.support.texts import Texts

LANGUAGES = (
    *("ar", "cs", "da", "de", "en", "eo", "es", "fa", "fi", "fr", "hi", "hu"),
    *("it", "ja", "ko", "nl", "no", "pl", "pt", "ru", "sv", "th", "tr", "zh"),
)
UNACCENTED = Rules.of(ignore_accents=True)
# Shorter entries are in nearly every grid, and nobody reads them there.
_SHORTEST = 3
# What else a record may call a language: its three-letter codes and its own name.
_ALIASES = {
    **{"ar": "ara", "cs": "ces cze cestina", "da": "dan dansk", "de": "deu ger deutsch", "en": "eng", "eo": "epo"},
    **{"es": "spa espanol castellano", "fa": "fas per farsi", "fi": "fin suomi", "fr": "fra fre francais"},
    **{"hi": "hin", "hu": "hun magyar", "it": "ita italiano", "ja": "jpn jp", "ko": "kor", "nl": "nld dut nederlands"},
    **{"no": "nb nn nor nob nno norsk", "pl": "pol polski", "pt": "por portugues", "ru": "rus русский"},
    **{"sv": "swe svenska", "th": "tha", "tr": "tur turkce", "zh": "zho chi"},
}


def language_code(name: object) -> str | None:
    """The code for `es`, `es-MX`, `spa` or `Spanish`. None for anything that names no language with a list."""
    if not isinstance(name, str):
        return None
    return _codes().get(fold_word(re.split(r"[-_ (]", name.strip())[0], UNACCENTED))


def named_languages(names: str | Iterable[str] | None) -> frozenset[str]:
    """The codes that `--language` gives. Raises UsageError for a language that has no list."""
    listed = [names] if isinstance(names, str) else names or ()
    codes = [language_code(name) or name for text in listed for name in text.split(",")]
    for code in codes:
        require_choice("--language", code, LANGUAGES)
    return frozenset(codes)


def offensive_words(languages: str | Iterable[str] = (), *, everyday: bool = False) -> list[str]:
    """What a grid should not spell, in English and in `languages`. Search for them by `offensive_rules`.

    `everyday` adds the ordinary words that have a rude second sense.
    """
    return list(_in_grids(named_languages(languages), everyday))


def offensive_rules(rules: Rules) -> Rules:
    """A puzzle's rules, changed so that no accent, letter case or length lets an offensive word through."""
    return replace(rules, ignore_accents=True, exact=False, min_length=1, wildcard=None)


def without_offensive(words: Iterable[str], languages: str | Iterable[str] = ()) -> list[str]:
    """The entries that may be shown: none is, or has as one of its words, an offensive word or a form of one."""
    entries = list(words)
    listed, by_start, by_root = _in_lists(named_languages(languages))

    def is_offensive(folded: str) -> bool:
        return folded in listed or bool(by_start.match(folded) or by_root.search(folded))

    def has_offensive_word(phrase: str) -> bool:
        parts = re.split(r"[\s-]+", phrase)
        return len(parts) > 1 and any(map(is_offensive, unaccented(parts)))

    pairs = zip(entries, unaccented(entries), strict=True)
    return [
        word
        for word, folded in pairs
        if not (is_offensive(folded) or (not word.isalpha() and has_offensive_word(word)))
    ]


def unaccented(words: list[str]) -> list[str]:
    return fold_words(Texts.of(words), UNACCENTED).tolist()


@cache
def _in_grids(languages: frozenset[str], everyday: bool) -> tuple[str, ...]:
    spellings: dict[str, str] = {}
    for code in ("en", *sorted(languages)):
        shortest = _changes()[code].get("shortest", _SHORTEST)
        for folded, word in _entries(code, everyday).items():
            if len(letters_of(folded)) >= (_SHORTEST if folded.isascii() else shortest):
                spellings.setdefault(folded, word)
    return tuple(spellings.values())


@cache
def _in_lists(languages: frozenset[str]) -> tuple[frozenset[str], re.Pattern[str], re.Pattern[str]]:
    """Whole words; patterns for words from their start; and roots that may stand anywhere in a word."""
    codes = {"en", *languages}
    words = {folded for code in codes for folded in _entries(code, False)}
    plurals = {folded + "s" for code in codes & {"en", "es", "fr", "pt"} for folded in _entries(code, False)}
    families = unaccented([pattern for code in codes for pattern in _changes()[code].get("families", "").split()])
    starts = [translate(pattern) for pattern in families if pattern[0] != "*"]
    roots = [pattern.strip("*") for pattern in families if pattern[0] == "*"]
    return frozenset(words | plurals), re.compile("|".join(starts)), re.compile("|".join(roots))


@cache
def _entries(code: str, everyday: bool) -> dict[str, str]:
    """A language's words by their folded forms."""
    changes = _changes()[code]
    words = [word.lower() for word in _packaged(changes["name"])] if changes.get("list") else []
    words += changes["add"].split()
    passed = set() if everyday else set(unaccented(changes.get("everyday", "").split()))
    # Of two spellings, the later has its accents. The package also has spellings such as a$$, which no grid shows.
    entries = dict(zip(unaccented(words), words, strict=True))
    return {
        folded: word for folded, word in entries.items() if folded not in passed and not re.search(r"[!-@]", folded)
    }


def _packaged(name: str) -> list[str]:
    # Importing the package would build its filters, which takes longer than making a puzzle.
    package = find_spec("glin_profanity")
    if package is None or package.origin is None:
        raise UsageError("the lists of offensive words are in the package glin-profanity, which is not installed")
    path = Path(package.origin).parent / "data" / "dictionaries" / f"{name}.json"
    return list(json.loads(path.read_bytes())["words"])


@cache
def _changes() -> dict[str, Any]:
    import tomllib

    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@cache
def _codes() -> dict[str, str]:
    return {name: code for code in LANGUAGES for name in (code, _changes()[code]["name"], *_ALIASES[code].split())}
