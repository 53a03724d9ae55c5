"""A form: how one puzzle that was read carefully is laid out, as steps for the compiled reader."""

from __future__ import annotations

import re
from functools import cache, reduce

import numpy as np

from fastsearch.readers.reading import Reading
from fastsearch.readers.text import steps as s
from fastsearch.readers.text import ties
from fastsearch.readers.text.account import Account
from fastsearch.readers.text.choose.choice import Choice
from fastsearch.readers.text.lines import Line, numbers_in
from fastsearch.readers.text.names import Name, label_of, telling_words
from fastsearch.readers.text.propose.blocks import Block, Sort
from fastsearch.readers.text.propose.separated import LABELS
from fastsearch.support.arrays import U8
from fastsearch.support.startup import frozen, pattern

_NUMBER = pattern(r"[0-9]+")
# The careful reader would see more in such a line than a fixed text.
_NOT_LITERAL = pattern(r"[\0-\x06{]|^\s*[\[<]")
_NUMBERED_TITLE = pattern(r".*\d(?:[.:)]| [-–—])? ")
_FREE_TEXT = pattern(r"[^\W_](?:[^\W_]|[-'’&]| (?! ))*(?<! )[!?]?")
_CLUE_MARK = pattern(r"(?: [-–—=] |: |\t| \()(?=[^\W\d_])")
_ROW_LABEL = pattern(r" *0*([01])(\D*?[^ ] ?| ) *")
_SPACES = chr(s.SPACES)
_CASES = {"upper": s.UPPER | s.CASELESS, "lower": s.LOWER | s.CASELESS, "mixed": s.LETTER}


@frozen
class Form:
    program: s.Program
    sample: Account

    @property
    def has_evidence(self) -> bool:
        return any(chosen.bits for chosen in self.sample.choice.lists.values()) if self.sample.choice else False


def form_of(account: Account, data: bytes, first_number: int, reading: Reading) -> Form | None:
    """`data` is the puzzle's text, up to the next one's. None for a puzzle that needs a note, or is too intricate."""
    choice, puzzle = account.choice, account.puzzles[0]
    if not choice or account.cases or puzzle.error or puzzle.key or len(account.puzzles) > 1:
        return None
    if choice.beside or len(choice.lists) > 1 or not all(isinstance(row, str) for row in choice.grid.grid):
        return None
    if any(doubt != LABELS and not is_settled(doubt, reading) for _, doubt in account.doubts):
        return None
    texts = dict(enumerate((f"{text}\n" for text in data.decode().removesuffix("\n").split("\n")), first_number))
    try:
        program = _Builder(account, choice, texts, reading).program()
    except ValueError:
        return None
    return Form(program, account)


def is_settled(doubt: str, reading: Reading) -> bool:
    """A guess at how a list is split holds for the like puzzles that follow, once it has been told often enough."""
    return doubt in (ties.SPACES, ties.GAPS) and reading.has_said_enough(doubt)


@cache
def _name_hashes() -> U8:
    names = np.zeros(s.NAME_HASHES, np.uint8)
    for word in telling_words():
        for spelling in (word.lower(), word.upper(), word.title()):
            names[reduce(lambda hashed, letter: (31 * hashed + ord(letter)) % s.NAME_HASHES, spelling, 0)] = 1
    return np.packbits(names, bitorder="little")


def _numbered(text: str, kinds: list[int] | None = None) -> str:
    """A pattern in which the text's numbers may be others."""
    if _NOT_LITERAL.search(text):
        raise ValueError
    remaining = iter(kinds or ())
    return _NUMBER.sub(lambda _: chr(next(remaining, s.ANY_NUMBER)), text)


class _Builder:
    """Raises ValueError where the steps cannot describe the puzzle."""

    def __init__(self, account: Account, choice: Choice, texts: dict[int, str], reading: Reading) -> None:
        self._account, self._choice, self._texts, self._reading = account, choice, texts, reading
        # Without the numbers of the columns.
        self._rows = choice.grid.rows[-len(choice.grid.grid) :]
        self._steps: list[int] = []
        self._patterns = b""

    def program(self) -> s.Program:
        account, choice = self._account, self._choice
        lists = {block.lines[0].number: block for block in choice.lists}
        solutions = [block.lines for block in choice.lead if block.sort is Sort.ANSWERS and len(block.lines) > 1]
        grids = {rows[0].number: rows for rows in (self._rows, *(lines[1:] for lines in solutions))}
        numbers, covered = self._numbers(), -1
        for number, text in self._texts.items():
            if number <= covered:
                continue
            if number == (account.size.line if account.size else choice.grid.rows[0]).number:
                self._add(s.LOCATE)
            if number in grids:
                self._add_grid(grids[number])
                covered = grids[number][-1].number
            elif number in lists:
                self._add_list(lists[number])
                covered = lists[number].lines[-1].number
            elif account.title and number == account.title.number:
                self._add_title(text)
            elif text.strip(" \r\n"):
                self._add(s.LITERAL, _numbered(text, numbers.get(number)))
            elif self._steps[-s.STEP_SIZE :][:1] != [s.BLANKS]:
                self._add(s.BLANKS)
        return s.Program(np.array(self._steps, np.int32), np.frombuffer(self._patterns, np.uint8), _name_hashes())

    def _add(self, kind: int, *patterns: str, cases: int = 0, flags: int = 0, pitch: int = 0) -> None:
        self._steps.append(kind)
        for text in (*patterns, "", "", "", "")[:4]:
            self._steps.append(len(self._patterns))
            self._patterns += text.encode() + b"\0"
        self._steps += [cases, flags, pitch]

    def _numbers(self) -> dict[int, list[int]]:
        """What each line of numbers says."""
        choice, size = self._choice, self._account.size
        lines = [block.lines[0] for block in (*choice.lead, *choice.tail) if block.sort is Sort.NUMBERS]
        lines = sorted([*choice.header, *lines], key=lambda line: line.number)
        kinds = [] if not size else [s.ROWS] if size.is_square else [s.ROWS, s.COLUMNS]
        kinds += [s.COUNT] * bool(choice.lists)
        if sum(len(numbers_in(line)) for line in lines) > len(kinds):
            raise ValueError
        return {line.number: [kinds.pop(0) for _ in numbers_in(line)] for line in lines}

    def _add_grid(self, rows: list[Line]) -> None:
        stack = self._choice.grid
        is_solution, row = rows is not self._rows, stack.rows[0].cells if self._reading.reshape else stack.grid[0]
        if len(row) < 2 or (len(rows) < 2 and not self._reading.reshape):
            raise ValueError
        prefix, _, rest = self._texts[self._rows[0].number].partition(row[0])
        separator = rest[: rest.index(row[1])]
        suffix = rest.removeprefix(separator + separator.join(row[1:]))
        between = "".join(self._texts[number] for number in range(rows[0].number + 1, rows[:2][-1].number))
        label = _ROW_LABEL.fullmatch(prefix) if LABELS in (doubt for _, doubt in self._account.doubts) else None
        if _NUMBER.search(prefix * (not label) + suffix + between) or min(prefix + separator + suffix + between) < "\t":
            raise ValueError
        cases = _CASES[stack.case if stack.is_packed and not is_solution else "mixed"]
        if not label:
            cells = set("".join(map(str, stack.grid)))
            cases |= s.FILLER | s.MARK * (not cells.isdisjoint(s.MARKS)) | s.DIGIT * any(map(str.isdigit, cells))
        flags = s.IS_SOLUTION * is_solution | s.IS_ONE_ROW * (len(rows) == 1)
        pitch = 0 if between or label or len(separator.encode()) > 1 else len(separator) + 1
        if label:
            number, mark = label.groups()
            prefix = f"{_SPACES}{chr(s.ROW_NUMBER)}{mark}{_SPACES}"
            flags |= s.COUNTS_FROM_ONE * int(number)
        self._add(s.GRID, prefix, separator, suffix, between, cases=cases, flags=flags, pitch=pitch)

    def _add_list(self, block: Block) -> None:
        stack, first = self._choice.grid, block.lines[0]
        text, entries = self._texts[first.number], self._choice.lists[block].split(first)
        if not entries:
            raise ValueError
        start = text.index(entries[0], max(0, text.find(first.text.partition("\t")[0])))
        prefix, rest = text[:start], text[start + len(entries[0]) :]
        separator = rest[: rest.index(entries[1])] if len(entries) > 1 else ""
        suffix = text[text.rindex(entries[-1]) + len(entries[-1]) :]
        is_vouched_for = ties.listness(block) is ties.Listness.NAMED or bool(stack.size and stack.size.words)
        flags = s.IS_VOUCHED_FOR * is_vouched_for
        if not (prefix.strip() or separator or is_vouched_for):
            is_first = block in self._choice.lead
            touches = not (stack.rows[0] if is_first else first).gap
            flags |= s.TOUCHES_GRID * (touches and stack.is_packed) | s.IS_BELOW * (not is_first)
            flags |= s.IF_EVEN * (is_first or self._reading.words_given is not False)
            flags |= s.IF_NEARLY_EVEN * (stack.is_packed and first.case == stack.case)
        if not separator and (clue := _CLUE_MARK.match(suffix)):
            suffix, flags = clue.group(), flags | s.HAS_CLUES
        prefix, separator, suffix = map(_numbered, (prefix, separator, suffix))
        if chr(s.ANY_NUMBER) in prefix:
            # Numbers are padded to one width.
            prefix = _SPACES + prefix.strip(" ") + f" {_SPACES}" * prefix.endswith(" ")
        if len(separator) > 1 and not separator.strip(" "):
            # Columns.
            separator, suffix = f"  {_SPACES}", _SPACES + suffix.lstrip(" ")
        self._add(s.WORDS, prefix, separator, suffix, flags=flags)

    def _add_title(self, text: str) -> None:
        """Its numbers may differ, and so may its words, or those after its number."""
        title = self._account.puzzles[0].title or ""
        before, _, after = text.rpartition(title)
        if not title or title not in text:
            raise ValueError
        self._add(s.LITERAL, _numbered(before))
        self._add(s.OPEN_TITLE)
        numbered = _NUMBERED_TITLE.match(title[:200])
        for fixed in ("", numbered.group() if numbered else ""):
            if (flags := self._flags_of_free_text(before + fixed, title[len(fixed) :])) is not None:
                self._add(s.LITERAL, _numbered(fixed))
                self._add(s.FREE_TEXT, flags=flags)
                break
        else:
            self._add(s.LITERAL, _numbered(title))
        self._add(s.CLOSE_TITLE)
        self._add(s.LITERAL, _numbered(after))

    def _flags_of_free_text(self, before: str, text: str) -> int | None:
        """None unless the kernel would take this text, and so others like it."""
        stack, is_one_case = self._choice.grid, text in (text.upper(), text.lower())
        words = re.findall(r"[^\W\d_]+", text[:200].lower())
        if len(text) > 200 or not _FREE_TEXT.fullmatch(text) or not telling_words().isdisjoint(words):
            return None
        if before.startswith("# ") or label_of(before)[0] is Name.TITLE:
            return s.IS_LABELLED
        must_be_mixed = not before.strip() and (stack.is_packed or not stack.rows[0].gap or not is_one_case)
        is_short = text.count(" ") <= (1 if is_one_case else 3) and max(map(len, words), default=0) > 2
        return s.IS_MIXED * must_be_mixed if is_short and not (must_be_mixed and is_one_case) else None
