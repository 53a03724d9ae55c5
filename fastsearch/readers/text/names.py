"""The few names that break a tie, where no word is found. Among them are those that fastsearch writes itself."""

from __future__ import annotations

import re
from enum import Enum, auto

from fastsearch.puzzle.geometry import WRAPS
from fastsearch.support.startup import pattern


class Name(Enum):
    TITLE = auto()
    GRID = auto()
    WORDS = auto()
    ANSWERS = auto()


_WORDS_FOR = {
    Name.TITLE: "title theme topic",
    Name.ANSWERS: "solution solved answer answers key lösung solución soluzione solução oplossing решение "
    "antworten réponses respuestas respostas risposte antwoorden ответы",
    Name.GRID: "grid puzzle board matrix letters",
    Name.WORDS: "words word wordlist find wörter begriffe mots palabras parole palavras woorden slova słowa слова",
}
NAMES = {word: name for name, words in _WORDS_FOR.items() for word in words.split()}
WRAP_LINES = {
    "WRAP": "both",
    **dict.fromkeys(("NO_WRAP", "NO WRAP", "NO-WRAP", "NOWRAP", "no_wrap"), "none"),
    **{f"Wrap: {wrap}": wrap for wrap in WRAPS},
}
END_MARKS = frozenset(("END", "EOF", "THE END"))
# "2. Solution: an answer" is an entry with its clue.
_LABELLED = pattern(r"\[\w+\]$|\w+ ?=|(?!(?:\d+[.)]|•) .*: \S)[^:]*:")
_LONGEST = 200
# A page's number, a blank to fill in, a credit, an address, a record or a comment.
NOT_WORDS = pattern(r'^(?i:page) \d|___|©|https?://|www\.|^\{"|^(?:#+|//)\s?')
_NO_ENTRY = pattern(r"(?i):$|^(?:difficulty|level|date|author|source|size):|\bword ?search\b|^(?:\S+ +){3,}\S+[.!?]$")
_PHRASE = pattern(r"(?i)word (?!list|bank|box|search|find)\w+|\w+ word")
LEFT_OUT = "this line touches the word list, but is not read as an entry"


def name_of(heading: str) -> Name | None:
    """What a heading says that it stands over."""
    words = re.findall(r"[^\W\d_]+", heading[:_LONGEST].lower())
    is_list = ":" not in heading and sum(map(heading[:_LONGEST].count, ",;\t")) > 2
    if not words or is_list or "search" in words[1:2]:
        return None
    first = NAMES.get(words[0])
    if first is Name.ANSWERS and (words[0] != "key" or len(words) == 1):
        return first
    if len(words) <= 2 and NAMES.get(words[-1]) in (Name.TITLE, Name.GRID):
        return NAMES[words[-1]]
    return Name.WORDS if any(NAMES.get(word) is Name.WORDS for word in words) else None


def is_plainly_no_entry(text: str) -> bool:
    """A known heading, a label, a sentence or a remark: what may be left out of a list in silence."""
    name, text = name_of(text), text[:_LONGEST]
    is_heading = name in (Name.WORDS, Name.ANSWERS) or (name is not None and " " not in text.rstrip("0123456789#. "))
    return (is_heading and not _PHRASE.fullmatch(text)) or bool(NOT_WORDS.search(text) or _NO_ENTRY.search(text))


def label_of(text: str) -> tuple[Name | None, str]:
    """The name before a line's colon or equals sign, or alone in brackets, and the text after it."""
    found = _LABELLED.match(text)
    return (name_of(found.group()), text[found.end() :].strip()) if found else (None, "")


def wrap_of(text: str) -> str | None:
    """The value of --wrap that a line asks for."""
    return WRAP_LINES.get(text)
