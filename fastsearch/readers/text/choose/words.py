"""Which blocks are a grid's words, and so where its puzzle ends."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate, takewhile

from fastsearch.readers.reading import Reading
from fastsearch.readers.text import ties
from fastsearch.readers.text.choose.choice import Choice
from fastsearch.readers.text.evidence import SOME_BITS, STRONG_BITS
from fastsearch.readers.text.lines import letter_total
from fastsearch.readers.text.lists import Splitting, choose_split
from fastsearch.readers.text.names import END_MARKS, is_plainly_no_entry
from fastsearch.readers.text.propose import splits
from fastsearch.readers.text.propose.blocks import SAMPLE, Block, Look, Sort, look_of
from fastsearch.readers.text.propose.candidate import Candidate
from fastsearch.readers.text.ties import Listness, listness


class ListChooser:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._splits: dict[tuple[Block, Candidate], Splitting] = {}

    def lists(self, choice: Choice) -> dict[Block, Splitting]:
        """The blocks that are found or that look most like a list, and those that look like them."""
        grid, lead = choice.grid, set(choice.lead)
        texts = [block for block in (*choice.lead, *choice.beside, *choice.tail) if block.sort is Sort.TEXT]
        levels = {block: listness(block) for block in texts}
        # Beside a grid, a line is a list of one word unless it heads a column.
        alone = (block for block in choice.beside if not block.is_head)
        levels.update((block, Listness.LIST) for block in alone if levels.get(block) is Listness.TITLE)
        least = Listness.LIST if self._reading.words_given else Listness.LINE_OF_WORDS
        lone = {block for block in lead if levels.get(block, least) < least and len(block.lines) == 1}
        titles = {block for block in lone if block.lines[0].case == "mixed" and not self._is_mostly_found(block, grid)}
        lone -= titles
        texts = [block for block in texts if block not in titles]
        others = [block for block in texts if block not in lone or self._list_bits(block, grid)]
        may_be_lone = max(levels.values(), default=0) < Listness.LIST
        found = [block for block in others if self._list_bits(block, grid, may_be_lone)]
        core = [block for block in found if (may_be_lone or _is_more_than_a_title(block))]
        if not core:
            best = max((levels[block] for block in others), default=Listness.NONE)
            core = [
                block for block in others if levels[block] == best and (best >= least or (best and block not in lead))
            ]
        core = core or [block for block in lone if not self._reading.words_given and self.split(block, grid).bits]
        looks = {look_of(block.lines) for block in core}
        listed, is_past_core, in_core = [], False, set(core)
        for block, below in zip(texts, [*texts[1:], None], strict=False):
            is_past_core = is_past_core or block in in_core
            if block in in_core or (core and self._goes_with(block, below, levels, looks, is_past_core, grid)):
                listed.append(block)
        lists = {block: self.split(block, grid) for block in listed}
        for block in listed:
            lists.update(dict.fromkeys(_ends_that_belong(block, lists[block], choice), lists[block]))
        return {block: lists[block] for block in levels if block in lists}

    def _is_mostly_found(self, block: Block, grid: Candidate) -> bool:
        entries = splits.entries_of(block.lines[:SAMPLE], self.split(block, grid).split)
        return 3 * sum(map(grid.evidence.holds, entries)) > 2 * len(entries)

    def _goes_with(
        self,
        block: Block,
        below: Block | None,
        levels: dict[Block, Listness],
        looks: set[Look],
        is_past_core: bool,
        grid: Candidate,
    ) -> bool:
        """Whether a block without evidence of its own is more of the list."""
        level, line = levels[block], block.lines[0]
        if level >= Listness.LIST:
            could_be_title = not is_past_core and len(block.lines) <= 2 and line.offset < grid.rows[0].offset
            return block.is_labelled or (look_of(block.lines) in looks and (block.is_named or not could_be_title))
        if not letter_total(line) or is_plainly_no_entry(line.text):
            return False
        heads_a_list = below is not None and levels[below] >= Listness.LINE_OF_WORDS
        entries = splits.by_delimiters(line)
        if entries and all(map(grid.evidence.holds, entries)):
            return is_past_core
        is_like = look_of(block.lines) in looks and (" " not in line.text or level is Listness.LINE_OF_WORDS)
        # A heading has a capital.
        return is_like and (line.case == "lower" or (is_past_core and not heads_a_list)) and line.text not in END_MARKS

    def blocks_owned(self, choice: Choice, following: Candidate, grid_touches: bool) -> int:
        """How many of the blocks between two grids belong to the first."""
        grid, lead, between, reading = choice.grid, choice.lead, choice.tail, self._reading
        above = [block for block in lead if self._list_bits(block, grid)]
        has_words = bool(choice.beside or above) or ties.are_words_first(lead, between, reading)
        by_shape = ties.end_of_puzzle(lead, between, has_words, grid_touches, reading)
        # A list stays where it is written, though it lie in a neighbouring grid: that is a fault for `check` to find.
        least = max((index + 1 for index, block in enumerate(between) if block.is_whole), default=0)
        if not (has_words or reading.words_given):
            leans_on_the_next = grid_touches and not all(block.touches for block in between)
            written = between[: min(by_shape, len(between) - leans_on_the_next)]
            least = max(least, next((end for end, one in enumerate(written, 1) if listness(one) >= Listness.LIST), 0))
        looks_above = {look_of(block.lines) for block in (*above, *filter(ties.is_long_list, lead))}
        # One word is often in a grid by chance, so it counts only where it is not in the place of the next title.
        titles = between[-len(lead) :] if lead else []

        def pull(block: Block) -> float:
            if block.sort is not Sort.TEXT or look_of(block.lines) in looks_above:
                return 0.0
            is_like = not by_shape or look_of(block.lines) == look_of(between[by_shape - 1].lines)
            may_be_lone = is_like and not (reading.words_given or has_words) and block not in titles
            ours, theirs = (self._list_bits(block, one, may_be_lone) for one in (grid, following))
            return ours if ours > 2 * theirs else -theirs if theirs > 2 * ours else 0.0

        scores = [0.0, *accumulate(map(pull, between))]
        cut = max(
            range(len(scores)), key=lambda end: (scores[end] + SOME_BITS * (end == by_shape), -abs(end - by_shape))
        )
        # A list that goes to the next grid takes its heading and its title along.
        while 0 < cut < by_shape and listness(between[cut - 1]) <= Listness.TITLE:
            cut -= 1
        return max(cut, least)

    def split(self, block: Block, grid: Candidate) -> Splitting:
        if block.is_exact:
            return Splitting(
                splits.as_written, grid.evidence.score(splits.entries_of(block.lines[:SAMPLE], splits.as_written))
            )
        if (block, grid) not in self._splits:
            found = choose_split(block.lines, [grid.evidence], self._reading, favours_lines=block.is_whole)
            if found.bits < STRONG_BITS and listness(block) is Listness.NONE:
                found = found._replace(bits=0.0)
            self._splits[block, grid] = found
        return self._splits[block, grid]

    def _list_bits(self, block: Block, grid: Candidate, may_be_lone: bool = False) -> float:
        """A line of one or two words may be a title, though it be hidden in the grid too."""
        is_lone = len(block.lines) == 1 and len(block.lines[0].text.split(maxsplit=2)) < 3
        if block.sort is not Sort.TEXT or (is_lone and not may_be_lone and listness(block) < Listness.LIST):
            return 0.0
        return self.split(block, grid).bits


def _is_more_than_a_title(block: Block) -> bool:
    """Puzzles hide the words of their titles, so those prove nothing beside a list."""
    return listness(block) >= (Listness.LIST if block.lines[0].case == "mixed" else Listness.LINE_OF_WORDS)


def _ends_that_belong(block: Block, chosen: Splitting, choice: Choice) -> Iterator[Block]:
    """Of the lines that shape cut from a list: each that is found or could be an entry, and those in between."""

    def is_found(end: Block) -> bool:
        entries = chosen.split(end.lines[0])
        return bool(entries) and all(map(choice.grid.evidence.holds, entries))

    for ends in (block.heads[::-1], block.feet):
        near = takewhile(lambda end: not is_plainly_no_entry(end.lines[0].text), ends)
        # The first line of a puzzle may as well be its title.
        like = [end for end in near if end not in choice.lead[:1] and ties.is_like_an_entry(end, block, chosen.split)]
        belonging = (place for place, end in enumerate(ends, 1) if end in like or is_found(end))
        yield from ends[: max(belonging, default=0)]
