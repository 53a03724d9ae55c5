"""A language's everyday words, which are searched for after the listed ones and are never missing."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Unpack

import numpy as np

from fastsearch.packed.batch import WordLists
from fastsearch.packed.hits import Collector, Detail
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.rules import RuleOptions, Rules, require_choice
from fastsearch.support.arrays import I64, Array, offsets_of, run_starts
from fastsearch.support.errors import UsageError
from fastsearch.support.texts import Texts

# Any grid is full of shorter words.
_SHORTEST = 3


def rules_for(language: str | None, **options: Unpack[RuleOptions]) -> Rules:
    """The rules of a search that may use a dictionary."""
    rules = Rules.of(**options)
    if language is None or options.get("min_length") is not None or rules.boggle:
        return rules
    return replace(rules, min_length=_SHORTEST, spares_listed=True)


@lru_cache(2)
def words_of(language: str) -> Texts:
    """Commonest first."""
    import gzip

    import msgspec

    # Only the package's files are read: its own loader takes longer than the whole search.
    if not (package := find_spec("spellchecker")) or not package.origin:
        raise UsageError("--dictionary needs the package pyspellchecker; install fastsearch again")
    files = {path.name.partition(".")[0]: path for path in Path(package.origin).parent.glob("resources/*.json.gz")}
    require_choice("--dictionary", language.lower(), sorted(files))
    uses = msgspec.json.decode(gzip.decompress(files[language.lower()].read_bytes()), type=dict[str, int])
    # Possessives and elisions would fold to words that nobody hides, such as AARONS.
    return Texts.of(sorted((word for word in uses if "'" not in word), key=uses.__getitem__, reverse=True))


def shared_lexicon(listed: WordLists, dictionary: Texts | None, rules: Rules) -> Lexicon:
    """One list for every puzzle, and then any dictionary."""
    if dictionary is None:
        return Lexicon(listed, rules, shared=True)
    entries = listed.entries.followed_by(dictionary)
    lists = WordLists(entries, np.array([0, len(entries)]), listed.shared)
    return Lexicon(lists, rules, shared=True, listed=len(listed.entries))


def combined(own: SolvedBatch, found: SolvedBatch, detail: Detail) -> SolvedBatch:
    """One batch, solved for its own lists and for a dictionary: each list gains the words that its puzzle holds."""
    is_new = run_starts(found.hits >> found.layout.word_shift)
    puzzles, firsts = found.layout.puzzle(found.hits), found.hits[is_new]
    gains = offsets_of(np.bincount(found.layout.puzzle(firsts), minlength=len(own)))
    lists = _interleaved(own.lexicon.lists, WordLists(found.lexicon.typed.take(found.layout.word(firsts)), gains))
    lexicon = Lexicon(lists, own.lexicon.rules, shared=False)
    entries = own.lexicon.starts[1:][puzzles] + is_new.cumsum() - 1
    # A word that is listed too has been found under the list's spelling.
    unlisted = np.flatnonzero(lexicon.wanted[entries])

    collector = Collector(own.batch, lexicon, detail)
    collector.errors = found.errors | own.errors
    layout = collector.layout

    def renumbered(solved: SolvedBatch, words: Array) -> I64:
        places = solved.hits & (1 << layout.word_shift) - 1
        hits: I64 = layout.pack(solved.hits >> solved.layout.puzzle_shift, words.astype(np.int64), 0, 0, places)
        return hits

    collector.add(renumbered(own, own.layout.word(own.hits)), own.paths)
    added = renumbered(found, entries - lists.starts[puzzles])
    collector.add(added[unlisted], found.paths and found.paths.take(unlisted))
    return SolvedBatch.of(own.batch, lexicon, own.rules, collector, dict(sorted(collector.errors.items())))


def _interleaved(one: WordLists, other: WordLists) -> WordLists:
    """Each list of one, followed by the same list of the other."""

    def merged(items: Array, edges: I64, other_items: Array, other_edges: I64) -> Array:
        sizes = np.column_stack([np.diff(edges), np.diff(other_edges)]).reshape(-1)
        is_other = np.repeat(np.arange(len(sizes)) % 2 == 1, sizes)
        both = np.empty(len(is_other), items.dtype)
        both[~is_other], both[is_other] = items, other_items
        return both

    texts, others = one.entries, other.entries
    data = merged(texts.array, texts.offsets[one.starts], others.array, others.offsets[other.starts])
    lengths = merged(np.diff(texts.offsets), one.starts, np.diff(others.offsets), other.starts)
    return WordLists(Texts(data.tobytes(), offsets_of(lengths)), one.starts + other.starts)
