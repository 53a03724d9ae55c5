"""What shape says, where the words say nothing. Every preference among readings that is not evidence is here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import IntEnum

from fastsearch.readers.reading import Reading
from fastsearch.readers.text.lines import Kind, Line, has_digit, letter_case, numbers_in
from fastsearch.readers.text.names import END_MARKS, Name, label_of, name_of
from fastsearch.readers.text.propose import splits
from fastsearch.readers.text.propose.blocks import SAMPLE, Block, Sort, is_prose, is_remark, look_of
from fastsearch.readers.text.propose.candidate import Candidate, ParsedRows, is_label

SPACES = "spaces are read as separating words; --split lines reads each line as one phrase"
GAPS = "wide gaps are read as separating columns of words; --split lines keeps each line whole"


class Listness(IntEnum):
    """How much a block looks like a word list."""

    NONE = 0
    TITLE = 1
    LINE_OF_WORDS = 2
    LIST = 3
    NAMED = 4


def listness(block: Block) -> Listness:
    lines = block.lines[:SAMPLE]
    if block.is_whole:
        return Listness.NAMED
    if block.sort is not Sort.TEXT or 2 * sum(map(is_prose, lines)) > len(lines):
        return Listness.NONE
    if block.is_named or (block.count and numbers_in(block.count) == (len(block.lines),)):
        return Listness.NAMED
    entries = splits.entries_of(lines, splits.by_marks if " / " in lines[0].text else splits.by_gaps)
    is_titled = look_of(lines) == ("", "mixed") and any(" " in entry for entry in entries)
    if len(entries) > (2 if is_titled else 1) or look_of(lines)[0] not in ("", "1"):
        return Listness.LIST
    words = lines[0].text.split()
    is_plain = len(words) > 2 and min(map(len, words)) > 2 and (lines[0].case != "mixed" or len(words) > 4)
    return Listness.LINE_OF_WORDS if is_plain else Listness.TITLE


def split_by_shape(lines: Sequence[Line], reading: Reading) -> tuple[splits.Split, str | None]:
    """How to split a list, and what to say of the guess."""

    def most(has: Callable[[Line], object]) -> bool:
        return 2 * sum(bool(has(line)) for line in lines) > len(lines)

    def is_alone(line: Line, has: Callable[[str], bool]) -> bool:
        entries = splits.entries_of([line], splits.by_delimiters)
        return len(entries) == 1 and not line.is_bounded and has(entries[0].lstrip("0123456789 "))

    if reading.split == "spaces":
        return splits.by_spaces, None
    if most(lambda line: ":" in line.text and len(splits.after_colon(line)) > 1 and not has_clue(line)):
        return splits.after_colon, None
    if most(has_clue) and (len(lines) > 1 or len(splits.by_delimiters(lines[0])) == 1):
        return splits.column(0), None
    if reading.split == "lines":
        return splits.without_remarks, None
    if most(lambda line: " / " in line.text):
        return splits.by_marks, None
    if len(lines) > 1 and most(lambda line: is_alone(line, lambda entry: "  " in entry)):
        return splits.by_gaps, GAPS
    is_decorated = len(lines) > 2 and (
        most(lambda line: line.text[:1].isalpha() and has_digit(line)) or splits.without_shared(lines)
    )
    if not is_decorated and most(lambda line: is_alone(line, lambda entry: len(entry.split(maxsplit=2)) == 3)):
        return splits.by_spaces, SPACES
    return splits.without_remarks, None


def has_clue(line: Line) -> bool:
    """Whether what follows a line's first entry is unlike an entry."""
    parts = [part for part in splits.columns_of(line) if not part.isdigit()]
    if len(parts) < 2 or parts[0].count(" ") > 2:
        return False
    is_wordy = parts[1].count(" ") > max(1, parts[0].count(" "))
    is_set_off = len(parts) > len(splits.by_delimiters(line)) and (len(parts) == 2 or " " in parts[1])
    return is_wordy or is_set_off or (" " in parts[1] and letter_case(parts[1]) != letter_case(parts[0]))


def is_surely_a_grid(candidate: Candidate) -> bool:
    has_size = candidate.size is not None and not candidate.size.is_square
    return candidate.is_named or has_size or (not candidate.is_packed and len(candidate.rows) > 1)


def is_imposing(candidate: Candidate) -> bool:
    """Few lists make so large a rectangle."""
    return candidate.is_even and not candidate.is_crowded and min(len(candidate.rows), candidate.width) >= 8


def goes_on_beside(candidate: Candidate, grid: Candidate) -> bool:
    """Whether a candidate is the end of a list that stands beside a grid and is longer than it."""
    return (
        candidate.start == grid.stop
        and not candidate.rows[0].gap
        and isinstance(grid.table, ParsedRows)
        and any(grid.table.beside)
    )


def could_be_halves(upper: Candidate, lower: Candidate) -> bool:
    """Grids of one file mostly have one shape, and are not much wider than they are tall."""
    heights = len(upper.rows), len(lower.rows)
    return upper.width == lower.width and (heights[0] != heights[1] or sum(heights) <= upper.width)


def are_alike(one: Candidate, other: Candidate) -> bool:
    return (one.is_packed, one.case) == (other.is_packed, other.case)


def could_hold(grid: Candidate, words: Candidate) -> bool:
    return words.width <= max(grid.width, len(grid.rows)) and _area(words) < _area(grid)


def _area(candidate: Candidate) -> int:
    return candidate.width * len(candidate.rows)


def is_more_of_a_list(lines: Sequence[Line]) -> bool:
    """Far into a list: whether the second of these lines is an entry like the first, and opens no rectangle."""
    above, *rows = lines
    if rows[0].kind is not Kind.PACKED or not (above.text[:1] + rows[0].text[0]).isalpha():
        return False
    is_even = len(rows) > 2 and len({len(row.cells) for row in rows[: 3 if rows[0].gap else 4]}) == 1
    return not is_even or (not rows[0].gap and len(above.cells) == len(rows[0].cells))


def goes_on_longer(candidate: Candidate, below: Sequence[Line]) -> bool:
    """Whether the lines under a candidate grow from its width, as in a list that is sorted by length."""
    widths = [len(line.cells) for line in below if not line.gap]
    return len(widths) == len(below) > 0 and widths == sorted(widths) and 0 < widths[0] - candidate.width <= 2


def stands_out(candidate: Candidate, neighbours: Sequence[Line]) -> bool:
    """Whether a rectangle among like lines is too large to be some words of one length."""
    side, widths = min(len(candidate.rows), candidate.width), [line.width for line in neighbours if line.cells]
    if not candidate.is_even and 8 * sum(line.width != candidate.width for line in candidate.rows if line.cells) > len(
        candidate.rows
    ):
        return False
    are_shorter = 3 * sum(width < candidate.width - 1 for width in widths) >= 2 * len(widths)
    return side >= 5 and are_shorter


def is_first_grid(candidate: Candidate, later: Candidate | None, between: list[Block], reading: Reading) -> bool:
    """Whether a candidate is a puzzle's grid, rather than the title or the words of a `later` one."""
    if later is None or candidate.size:
        return True

    if candidate.is_one_line:
        if reading.words_given is not False:
            return (
                not later.is_large
                and are_alike(candidate, later)
                and all(block.lines[0].case == candidate.case for block in between)
            )
        return not (is_surely_a_grid(later) or later.is_large or between)
    if candidate.is_crowded:
        return not could_hold(later, candidate)
    is_unlike = not are_alike(candidate, later)
    if any(block.sort is Sort.TEXT or has_digit(block.lines[0]) for block in between):
        return True
    if reading.words_given is not False:
        return candidate.is_even or not is_unlike
    if is_surely_a_grid(later):
        return candidate.is_large and candidate.is_even and not could_hold(later, candidate)
    return not (could_hold(later, candidate) and (is_unlike or not candidate.is_even))


def is_next_grid(
    candidate: Candidate, grid: Candidate, lacks_words: bool, between: list[Block], reading: Reading
) -> bool:
    """Whether a candidate after a grid is another, rather than its words."""
    texts = [block for block in between if block.sort in (Sort.TEXT, Sort.LABEL)]
    has_list = any(listness(block) >= Listness.LINE_OF_WORDS for block in texts)
    is_alike = are_alike(candidate, grid)
    if candidate.is_one_line:
        if reading.words_given is not False:
            return not has_list and (not candidate.is_packed or (is_alike and not candidate.rows[0].is_titled))
        return is_alike and (not candidate.is_packed or (has_list and grid.is_one_line))
    if candidate.is_crowded:
        return is_alike and (grid.is_crowded or not could_hold(grid, candidate))
    if has_list and not candidate.is_even and could_hold(grid, candidate) and candidate.width < grid.width - 2:
        # One more group of words.
        return False
    if reading.words_given:
        odd = sum(line.width != candidate.width for line in candidate.rows)
        return candidate.is_even or (is_alike and odd <= max(1, len(candidate.rows) // 5))
    is_titled = bool(texts) and (
        has_digit(texts[-1].lines[0]) or (listness(texts[-1]) <= Listness.TITLE and texts[-1].sort is Sort.TEXT)
    )
    if (
        reading.words_given is None
        and (is_alike or candidate.is_large)
        and (candidate.is_even or not could_hold(grid, candidate))
    ):
        return True
    if lacks_words and not has_list and not (is_titled and (is_alike or not could_hold(grid, candidate))):
        return False
    return (candidate.is_large and (is_alike or not could_hold(grid, candidate))) or (
        is_alike and candidate.width == grid.width
    )


def is_claimed(candidate: Candidate, above: Block | None, grid: Candidate | None) -> bool:
    """Whether a heading or a count makes a candidate a list."""
    if candidate.size:
        # One number is a count of words where sizes have two.
        return candidate.size.is_square and grid is not None and grid.size is not None and not grid.size.is_square
    if above is None or len(above.lines) > 1:
        return False
    line = above.lines[0]
    is_named = name_of(line.text) is Name.WORDS and (is_label(line) or not is_prose(line))
    return is_named or numbers_in(line) == (len(candidate.rows),)


def are_words_first(lead: list[Block], tail: list[Block], reading: Reading) -> bool:
    above, below = (max(map(listness, blocks), default=Listness.NONE) for blocks in (lead, tail))
    return above >= max(below, Listness.LIST if reading.words_given else Listness.LINE_OF_WORDS)


def end_of_puzzle(
    lead: list[Block], between: list[Block], has_words: bool, grid_touches: bool, reading: Reading
) -> int:
    """How many of the blocks between two grids belong to the first."""
    end = 0
    least = Listness.LIST if reading.words_given else Listness.LINE_OF_WORDS
    for index, block in enumerate(between):
        line = block.lines[0]
        is_size = block.sort is Sort.NUMBERS and (len(numbers_in(line)) > 1 or index > end)
        has_list = end > 0 and listness(between[end - 1]) >= least
        is_title = block.sort is not Sort.NUMBERS and listness(block) < least and (has_list or has_digit(line))
        if is_size or (is_title and not (block.sort in (Sort.LABEL, Sort.RULE) and _continues(between[index:]))):
            break
        if block.sort is Sort.WRAP or (listness(block) >= least and not has_words):
            end, least = index + 1, min(Listness.LIST, max(least, listness(block)))
        elif has_words:
            break
    answers = [index + 1 for index, block in enumerate(between) if block.sort is Sort.ANSWERS]
    if answers and not any(block.sort is Sort.ANSWERS for block in lead):
        end = max(end, answers[0])
    # Lines that touch this puzzle, and not the next, are its own.
    run = next((index for index in range(end, len(between)) if not between[index].touches), len(between))
    is_unbroken = run == len(between) and grid_touches
    # Without blank lines, the next puzzle has a title only if this one has.
    end = end if is_unbroken and (lead or not end or has_words) else run
    # A lone word is the list of a puzzle that has none, unless it stands where the next title would.
    first = between[0].lines[0]
    is_word = first.text.isalpha() and first.case != "mixed"
    return end or int(is_word and len(between) > len(lead) and not has_words and not reading.words_given)


def _continues(blocks: list[Block]) -> bool:
    """Whether a label heads another group of words, and is not the next puzzle's title."""
    line = blocks[0].lines[0]
    is_title = has_digit(line) or label_of(line.text)[0] is Name.TITLE
    return not is_title and len(blocks) > 1 and listness(blocks[1]) >= Listness.LIST


def is_long_list(block: Block) -> bool:
    """Longer than a title and its subtitle."""
    return listness(block) >= Listness.LIST and len(splits.entries_of(block.lines[:SAMPLE], splits.by_gaps)) > 2


def is_like_an_entry(end: Block, words: Block, split: splits.Split) -> bool:
    """Of a line that was cut from a list. Under it, any few words are; above it, only what is typed like the rest."""
    line, sample = end.lines[0], words.lines[:SAMPLE]
    entries, own = splits.entries_of(sample, split), split(line)
    if not own or has_digit(line) > any(map(has_digit, sample)) or line.text in END_MARKS:
        return False
    spaces, usual = max(entry.count(" ") for entry in own), max((entry.count(" ") for entry in entries), default=0)
    if look_of(end.lines)[0] != look_of(sample)[0] or spaces > max(usual, 1 if end.is_head else 2):
        return False
    # A first letter is often a capital by chance.
    cases = {letter_case(entry[1:]) for entry in entries}
    is_one_of_a_column = len(entries) <= len(sample) and (len(splits.by_delimiters(line)) == 1 or has_clue(line))
    has_their_figures = has_digit(line) >= all(map(has_digit, sample))
    return not end.is_head or (letter_case(own[0][1:]) in cases and is_one_of_a_column and has_their_figures)


def title_among(blocks: Sequence[Block]) -> Block | None:
    """A document's main heading, the first line that is no remark or other heading, or else the first sentence."""

    def rank(block: Block) -> int:
        line = block.lines[0]
        name = name_of(line.text.partition(":")[0])
        if block.sort not in (Sort.TEXT, Sort.LABEL) or "___" in line.text:
            return 0
        if name is Name.TITLE and label_of(line.text)[1]:
            return 4
        if name is Name.WORDS or (name is Name.GRID and not has_digit(line) and block.sort is Sort.LABEL):
            return 0
        if line.text.startswith("# ") and (line.gap or block is blocks[0]):
            return 3
        return 1 if is_remark(line) and line.text[:1] != "#" else 2

    return max(filter(rank, blocks), key=rank, default=None)
