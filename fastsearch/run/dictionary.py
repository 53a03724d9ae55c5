"""A language's everyday words, for a grid that comes without a list."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import Unpack

from fastsearch.puzzle.rules import RuleOptions, Rules, require_choice
from fastsearch.support.errors import UsageError

# Any grid is full of shorter words.
_SHORTEST = 3


def rules_for(language: str | None, **options: Unpack[RuleOptions]) -> Rules:
    """The rules of a search that may use a dictionary."""
    if language is not None and options.get("min_length") is None:
        options["min_length"] = _SHORTEST
    return Rules.of(**options)


def with_dictionary(words: list[str] | None, language: str | None) -> list[str] | None:
    """The words, and then those of the language, commonest first."""
    return words if language is None else [*(words or ()), *_words_of(language)]


def _words_of(language: str) -> list[str]:
    import gzip

    import msgspec

    # Only the package's files are read: its own loader takes longer than the whole search.
    if not (package := find_spec("spellchecker")) or not package.origin:
        raise UsageError("--dictionary needs the package pyspellchecker; install fastsearch again")
    files = {path.name.partition(".")[0]: path for path in Path(package.origin).parent.glob("resources/*.json.gz")}
    require_choice("--dictionary", language.lower(), sorted(files))
    uses = msgspec.json.decode(gzip.decompress(files[language.lower()].read_bytes()), type=dict[str, int])
    # Possessives and elisions would fold to words that nobody hides, such as AARONS.
    return sorted((word for word in uses if "'" not in word), key=uses.__getitem__, reverse=True)
