"""The text around grids, cut by its shape into blocks, each of which is given a role as a whole."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import groupby, zip_longest
from typing import TypeAlias

from fastsearch.readers.text.lines import Kind, Line, classify, is_ornament, letter_case, numbers_in
from fastsearch.readers.text.names import END_MARKS, NOT_WORDS, Name, label_of, name_of, wrap_of
from fastsearch.readers.text.propose.candidate import is_label
from fastsearch.readers.text.propose.splits import MARKER, by_delimiters, columns_of
from fastsearch.support.startup import pattern

_NO_CLUE = pattern(r"___|^\{|//")
_BARE_HEADING = pattern(r"[^\d ]+(?: [^\d ]+)?")
_PLACED = pattern(r"\D+\d")
_NUMBERED_TITLE = pattern(r"\D.* .*\d")
_CLUED = pattern(r"(?i)(?!words)[\w ]{1,40}: [^\t:@ ]+ [^\t:@]+")
_MOST_EDGE_LINES = 3
SAMPLE = 24

Look: TypeAlias = tuple[str, str]


class Sort(Enum):
    TEXT = auto()
    # It ends in a colon, or is a comment.
    LABEL = auto()
    NUMBERS = auto()
    WRAP = auto()
    RULE = auto()
    ANSWERS = auto()


@dataclass(eq=False)
class Block:
    sort: Sort
    lines: list[Line]
    # Of a list: whether a heading names it, and the count above it.
    is_named: bool = False
    count: Line | None = None
    # Whether that heading ends in a colon, and so is hardly a stray line.
    is_labelled: bool = False
    # Whether labels say where it starts and ends.
    is_whole: bool = False
    # Whether field lines follow it too, so that each line is an entry as it is written.
    is_exact: bool = False
    # The lines that were cut from its ends for being unlike it, and whether it is such a line above another block.
    heads: list[Block] = field(default_factory=list)
    feet: list[Block] = field(default_factory=list)
    is_head: bool = False
    # Of a label: whether the words begin after its colon.
    opens_list: bool = False

    @property
    def touches(self) -> bool:
        """Whether no blank line separates it from what is above."""
        return not self.lines[0].gap


def _longest_run(text: str) -> int:
    """The most words that follow each other without a wide gap."""
    return 1 + (max(run.count(" ") for run in text[:400].split("  ")) if "  " in text else text.count(" "))


def is_remark(line: Line) -> bool:
    """A sentence, a credit or a blank to fill in."""
    text = line.text
    words = _longest_run(text)
    is_sentence = words >= (3 if text[-1] in ".!?" else 6) and words > 3 * text.count("\t") and line.case == "mixed"
    return (is_sentence and not text.istitle()) or (NOT_WORDS.search(text[:200]) is not None and not MARKER.match(text))


def is_prose(line: Line) -> bool:
    """Whether it is a remark, or any run of words that no list would have as its first entry."""
    if line.text.count(" ") < 2 and not NOT_WORDS.search(line.text[:200]):
        return False
    first = next(iter(columns_of(line)), "")
    if letter_case(first) == "mixed" and _longest_run(first) > 3 and not first.istitle():
        return True
    return is_remark(line) and not first.isupper() and (" " in first or _NO_CLUE.search(line.text) is not None)


def _bullet_of(line: Line) -> str:
    """All numbering is alike."""
    marker = MARKER.match(line.text)
    return "" if not marker else "1" if marker[0].strip()[-1] in ".):" or marker[0][0].isdigit() else marker[0][0]


def look_of(lines: Sequence[Line]) -> Look:
    """The bullet of most lines, and their case."""
    looks = [(_bullet_of(line), line.case) for line in lines[:SAMPLE]]
    return max(looks, key=looks.count)


def _sort_of(line: Line, has_digits: bool) -> Sort:
    text = line.text
    if text.isalpha() and text[0] not in "WN":
        return Sort.TEXT
    if is_ornament(text):
        return Sort.RULE
    if numbers_in(line) and not has_digits:
        return Sort.NUMBERS
    if wrap_of(text):
        return Sort.WRAP
    name, _ = label_of(text)
    if name is Name.ANSWERS:
        return Sort.ANSWERS
    is_comment = text.startswith(("#", "//")) and not line.is_bounded and not MARKER.match(text)
    return Sort.LABEL if is_label(line) or is_comment or name is Name.TITLE else Sort.TEXT


def blocks_of(
    lines: Sequence[Line], solutions: Collection[int] = (), has_digits: bool = False, is_sized: bool = False
) -> list[Block]:
    """`solutions` are the offsets of lines that repeat a grid. Beside a grid of digits, numbers may be words."""
    blocks: list[Block] = []
    for line, below in zip_longest(lines, lines[1:]):
        is_answer = line.offset in solutions or (line.gap and below and _heads_answers(line, below))
        sort = Sort.ANSWERS if is_answer else _sort_of(line, has_digits)
        last = blocks[-1] if blocks else None
        if (
            last
            and last.sort is Sort.TEXT
            and not line.gap
            and all(map(_CLUED.fullmatch, (last.lines[-1].text, line.text)))
        ):
            # "key: it opens a door" is an entry, though it look like a label.
            last.lines.append(line)
            continue
        if sort is Sort.WRAP and line.text.isalpha() and (last or not is_sized):
            sort = Sort.TEXT
        if (last and last.sort is Sort.ANSWERS and _goes_on_answering(last, line, sort)) or (
            last and last.sort is sort is Sort.TEXT and not line.gap and label_of(line.text)[0] is not Name.WORDS
        ):
            last.lines.append(line)
        else:
            blocks.append(Block(sort, [line]))
    cut: list[Block] = []
    for block in _single_spaced(blocks):
        cut += _cut(block, next((one for one in reversed(cut[-2:]) if one.sort is not Sort.RULE), None))
    return cut


def _heads_answers(line: Line, below: Line) -> bool:
    """Without a colon it may be a word, unless places follow."""
    return bool(_BARE_HEADING.fullmatch(line.text) and _PLACED.match(below.text)) and name_of(line.text) is Name.ANSWERS


def _goes_on_answering(answers: Block, line: Line, sort: Sort) -> bool:
    is_empty = len(answers.lines) == 1 and is_label(answers.lines[0])
    return (is_empty or not line.gap) and sort not in (Sort.LABEL, Sort.WRAP) and not is_label(line)


def _single_spaced(blocks: list[Block]) -> Iterator[Block]:
    """Join three or more like lines with blank lines between them."""

    def likeness(block: Block) -> object:
        line = block.lines[0]
        if block.sort is not Sort.TEXT or len(block.lines) > 1 or is_prose(line):
            return block
        return look_of(block.lines), line.kind is Kind.TEXT and len(line.text.split()) > 3

    for _, group in groupby(blocks, likeness):
        run = list(group)
        yield from [Block(Sort.TEXT, [block.lines[0] for block in run])] if len(run) > 2 else run


def _cut(block: Block, above: Block | None) -> Iterator[Block]:
    """A list, with each line at its ends that is unlike the rest as a block of its own."""
    if block.sort is not Sort.TEXT:
        yield block
        return
    lines = block.lines
    name, rest = label_of(lines[0].text)
    if name is Name.WORDS and rest:
        yield (above := Block(Sort.LABEL, lines[:1], opens_list=True))
        is_count = rest.isdigit() and len(lines) > 1
        lines = (
            lines[1:] if is_count else [replace(classify(rest, lines[0].number, lines[0].offset), gap=0), *lines[1:]]
        )
    count = above.lines[0] if above and above.sort is Sort.NUMBERS and len(numbers_in(above.lines[0])) == 1 else None
    if lines[0].gap and len(lines) < 3:
        # A page's number may stand above the next title.
        count = None
    is_named = above is not None and above.sort is Sort.LABEL and name_of(above.lines[0].text) is Name.WORDS
    if count and numbers_in(count) == (len(lines),):
        yield Block(Sort.TEXT, lines, is_named, count, is_labelled=True)
        return
    feet = _unlike_at_the_end(lines)
    heads = 0 if is_named else _unlike_at_the_start(lines[: len(lines) - feet])
    if bullet := look_of(lines)[0]:
        # Whatever has the list's bullet is an entry.
        marked = [index for index, line in enumerate(lines) if _bullet_of(line) == bullet]
        heads, feet = min(heads, marked[0]), min(feet, len(lines) - 1 - marked[-1])
    heading = lines[heads - 1] if heads else above.lines[0] if above and len(above.lines) == 1 else None
    is_headed = heading is not None and not is_prose(heading) and name_of(heading.text) is Name.WORDS
    body = Block(Sort.TEXT, lines[heads : len(lines) - feet], is_named or is_headed, count, is_labelled=is_named)
    body.heads = [Block(Sort.TEXT, [line], is_head=True) for line in lines[:heads]]
    body.feet = [Block(Sort.TEXT, [line]) for line in lines[len(lines) - feet :]]
    yield from (*body.heads, body, *body.feet)


def _is_unlike(line: Line, rest: Sequence[Line]) -> bool:
    """In a way that no entry differs from the others."""

    traits: list[Callable[[Line], object]] = [
        is_prose,
        lambda one: NOT_WORDS.search(one.text[:200]),
        lambda one: not MARKER.match(one.text),
        lambda one: _NUMBERED_TITLE.fullmatch(one.text[:200]),
        lambda one: not any(map(str.isalpha, one.text)),
    ]
    return any(has(line) and 2 * sum(map(bool, map(has, rest))) < len(rest) for has in traits)


def _unlike_at_the_end(lines: list[Line]) -> int:
    count = 0
    while count < min(_MOST_EDGE_LINES, len(lines) - 1):
        last, rest = lines[-1 - count], lines[max(0, len(lines) - 1 - count - SAMPLE) : -1 - count]
        has_own_case = len(rest) > 1 and last.case not in {line.case for line in (lines[0], *rest)}
        if not has_own_case and last.text not in END_MARKS and not _is_unlike(last, rest):
            break
        count += 1
    return count


def _unlike_at_the_start(lines: list[Line]) -> int:
    for count in range(min(_MOST_EDGE_LINES, len(lines) - 1), 0, -1):
        rest = [*lines[count : count + SAMPLE], lines[-1]]
        cases = {line.case for line in rest}
        has_many = len(lines) - count > count or len(by_delimiters(rest[0])) > 1 or rest[0].text.count(" ") > 1
        is_delimited = all(len(columns_of(line)) > 1 for line in rest[:2])
        # What stands above an instruction is no more a word than it is.
        if (is_prose(lines[count - 1]) and has_many and _is_unlike(lines[count - 1], rest)) or all(
            _is_unlike(line, rest)
            or name_of(line.text) is Name.WORDS
            or (has_many and len(cases) == 1 and line.case not in cases)
            or (is_delimited and len(columns_of(line)) == 1)
            for line in lines[:count]
        ):
            return count
    return 0
