"""The offensive words of a language, from the lists of the package glin-profanity."""

from __future__ import annotations

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from fastsearch.puzzle.alphabet import fold_word, letters_of
from fastsearch.puzzle.rules import DEFAULT_RULES, require_choice
from fastsearch.support.errors import UsageError

LANGUAGES = {
    **{"ar": "arabic", "cs": "czech", "da": "danish", "de": "german", "en": "english", "eo": "esperanto"},
    **{"es": "spanish", "fa": "persian", "fi": "finnish", "fr": "french", "hi": "hindi", "hu": "hungarian"},
    **{"it": "italian", "ja": "japanese", "ko": "korean", "nl": "dutch", "no": "norwegian", "pl": "polish"},
    **{"pt": "portuguese", "ru": "russian", "sv": "swedish", "th": "thai", "tr": "turkish", "zh": "chinese"},
}
# Words that the package's list lacks, and that are short enough to turn up by chance.
_ALSO = {"english": "arse chink crap damn dyke fag gook homo kkk nazi piss prick turd whore wog wop"}
# Shorter entries are in nearly every grid, and nobody reads them there.
_SHORTEST = 3


def offensive_words(language: str = "en") -> list[str]:
    """`language` is a code such as `en`. Raises UsageError for one that has no list."""
    require_choice("--language", language.lower(), LANGUAGES)
    return list(_listed(LANGUAGES[language.lower()]))


@cache
def _listed(name: str) -> tuple[str, ...]:
    # Importing the package would build its filters, which takes longer than making a puzzle.
    package = find_spec("glin_profanity")
    if package is None or package.origin is None:
        raise UsageError("the lists of offensive words are in the package glin-profanity, which is not installed")
    path = Path(package.origin).parent / "data" / "dictionaries" / f"{name}.json"
    words = json.loads(path.read_bytes())["words"] + _ALSO.get(name, "").split()
    return tuple(word for word in words if len(letters_of(fold_word(word, DEFAULT_RULES))) >= _SHORTEST)
