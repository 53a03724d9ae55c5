"""A word list for a grid that is yet to be made, so that no grid can say how to read it.

A line is a phrase. Of a table only the words are taken, and one that could be read two ways is refused.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise, zip_longest

from fastsearch.puzzle.alphabet import fold_word
from fastsearch.puzzle.rules import Rules
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.lines import Kind, Line, letter_case
from fastsearch.readers.text.propose import splits
from fastsearch.support.errors import excerpt


class Role(Enum):
    """What a column holds."""

    WORDS = auto()
    TITLE = auto()
    REMARK = auto()


_NAMES_FOR = {
    Role.WORDS: """word words wordlist spellingword spellingwords spellings term terms vocabulary vocab vocabularyword
        vocabularywords keyword keywords answer answers entry entries phrase phrases wort worter begriff begriffe mot
        mots palabra palabras parola parole palavra palavras woord woorden ord slowo slowa slovo slova слово слова""",
    Role.TITLE: """title titles theme themes topic topics category categories titel thema kategorie titre categorie tema
        temas titulo categoria titolo onderwerp temat тема категория""",
    Role.REMARK: """clue clues hint hints definition definitions meaning meanings description example examples sentence
        question note notes comment translation difficulty page id nr hinweis bedeutung indice pista pistas definicion
        significado indizio definizione dica definicao omschrijving подсказка""",
}
_ROLES = {name: role for role, names in _NAMES_FOR.items() for name in names.split()}
# What parts a word from its clue, where no delimiter does.
_SET_OFF = re.compile(r"\s[-–—=→]\s|\s->\s|:\s|=")


def role_of(heading: str) -> Role | None:
    """Columns may be numbered, as in "Word 1"."""
    name = fold_word(heading.strip("*:# \r"), Rules.of(ignore_accents=True))
    return Role.WORDS if re.fullmatch(r"word\d+", name) else _ROLES.get(name)


def entry_in(cell: str) -> str:
    """On one line, and without its number or bullet."""
    marker = splits.MARKER.match(cell)
    return " ".join(cell[marker.end() if marker else 0 :].split()) or cell


def separated(words: str) -> list[str]:
    return [word for part in re.split("[,;\n\t]", words) if (word := part.strip())]


def is_sentences(cells: Sequence[str]) -> bool:
    """Whether a column reads as clues do: longer than names, and without their capitals."""
    filled = [cell.split() for cell in cells if cell]
    wordy = [parts for parts in filled if len(parts) > 1 and not (parts[0].istitle() and parts[-1].istitle())]
    return 2 * len(wordy) > len(filled) and sum(map(len, wordy)) > 2 * len(wordy)


def repeats(cells: Sequence[str]) -> bool:
    """Whether a column sorts its rows into groups."""
    filled = list(filter(None, cells))
    return 3 * len(set(filled)) <= 2 * len(filled) > 2


def phrases(split: splits.Split, doubt: str | None, lines: Sequence[Line]) -> tuple[splits.Split, str | None]:
    """The split that a list's shape suggests, changed so that spaces part nothing and a lone remark is dropped."""
    if split not in (splits.by_spaces, splits.by_delimiters, splits.without_remarks):
        return split, doubt
    if remarked := [line for line in lines if splits.without_remarks(line) != splits.by_delimiters(line)]:
        return splits.without_remarks, f"what follows the word is read as a clue in {excerpt(remarked[0].text)}"
    is_long = split is splits.by_spaces and (len(lines) == 1 or all(line.text.count(" ") > 2 for line in lines))
    return splits.by_delimiters, "each line is read as one phrase; --split spaces hides each word" if is_long else None


def may_have_title(opening: str) -> bool:
    first, second, *_ = *opening.lstrip().split("\n"), ""
    return role_of(first) is Role.WORDS or not second.strip()


def without_title(lines: list[Line], reading: Reading) -> list[Line]:
    """A list may start with its column's name, or with a title above its only blank line."""
    filled = [place for place, line in enumerate(lines) if line.kind not in (Kind.BLANK, Kind.FRAME)]
    if len(filled) < 3 or sum(map(bool, _cells(first := lines[filled[0]], False))) > 1:
        return lines
    pairs = pairwise(lines[place] for place in filled)
    gaps = [one.number + 1 < other.number and not one.fields for one, other in pairs]
    heads_table = any(role_of(cell) is Role.WORDS for cell in lines[filled[1]].fields)
    if role_of(first.text) is Role.WORDS or heads_table or (gaps[0] and not any(gaps[1:]) and len(filled) > 3):
        reading.note(first.number, "this line is read as a heading, not as a word", excerpt(first.text))
        return lines[filled[1] :]
    return lines


def words_in_table(lines: list[Line], reading: Reading) -> list[str] | None:
    """The words of a table, or of lines that set a clue off from each word. None for any other list."""
    lines = [line for line in lines if line.kind not in (Kind.BLANK, Kind.FRAME)]
    are_set_off = 2 * sum(_is_set_off(line) for line in lines) > len(lines)
    rows = [_cells(line, are_set_off) for line in lines]
    # Each sheet of a workbook may repeat the names.
    rows[1:] = [row for row in rows[1:] if row != rows[0]]
    columns = [column for column in zip_longest(*rows, fillvalue="") if any(column)]
    if len(rows) < 2 or len(columns) < 2:
        return None
    roles = [role_of(column[0]) for column in columns]
    if Role.WORDS in roles or Role.REMARK in roles or (Role.TITLE in roles and not are_set_off):
        return _under_names(columns, roles, reading, lines[0].number)
    columns = [column for column in columns if not _is_numbers(column)] or columns
    plain = [column for column in columns if not is_sentences(column)]
    if are_set_off:
        # "Pets: cat, dog" is a group of words, which is read as in any list.
        return None if not plain or plain[0] is columns[0] else _entries(plain[:1])
    if len(plain) == 1:
        has_heading = _is_unlike(plain[0])
        taken = f"the column headed {excerpt(plain[0][0])}" if has_heading else f"the column of {excerpt(plain[0][-1])}"
        reading.note(lines[0].number, f"only {taken} is hidden; the rest is read as clues or figures")
        return _entries([plain[0][has_heading:]])
    if reading.split == "auto" and (doubt := _doubt(columns, plain)):
        advice = "head the words' column Word, or give --split lines to hide every cell"
        raise reading.error(f"{doubt}; {advice}", lines[0].number)
    return _entries(columns) if 2 * sum(sum(map(bool, row)) > 1 for row in rows) > len(rows) else None


def _is_set_off(line: Line) -> bool:
    return not line.is_bounded and _SET_OFF.search(line.fields[0] if line.fields else line.text) is not None


def _cells(line: Line, are_set_off: bool) -> list[str]:
    return [part.strip() for part in _SET_OFF.split(line.text, 1)] if are_set_off else list(line.fields or [line.text])


def _under_names(columns: list[tuple[str, ...]], roles: list[Role | None], reading: Reading, line: int) -> list[str]:
    """A column without a name goes on with the one before it."""
    for place in range(1, len(columns)):
        roles[place] = roles[place] if columns[place][0] else roles[place - 1]
    wanted = Role.WORDS if Role.WORDS in roles else None
    taken = [column for column, role in zip(columns, roles, strict=True) if role is wanted]
    taken = [column for column in taken if not _is_numbers(column)] or taken
    if not taken or (wanted is None and sum(bool(column[0]) for column in taken) > 1):
        raise reading.error("no column is plainly the words; head theirs Word", line)
    if any(role is None and not _is_numbers(column) for column, role in zip(columns, roles, strict=True)):
        reading.note(line, f"only the words under {excerpt(taken[0][0])} are taken")
    words = _entries([column[1:] for column in taken])
    return [word for cell in words for word in separated(cell)] if Role.TITLE in roles else words


def _doubt(columns: list[tuple[str, ...]], plain: list[tuple[str, ...]]) -> str | None:
    """Why a table without names may be more than a list that is set in columns."""
    if 0 < len(plain) < len(columns):
        clue = next(cell for column in columns if column not in plain for cell in column if " " in cell)
        return f"{excerpt(clue)} could be a clue or a phrase to hide"
    if grouped := next(filter(repeats, columns), None):
        return f"{excerpt(max(grouped, key=grouped.count))} could be a theme (for --themes) or a word"
    if len(columns[0]) > 2 and all(map(_is_unlike, columns)):
        return f"{excerpt(columns[0][0])} could be a heading (for --themes) or a word"
    phrased = [all(" " in cell for cell in column) for column in columns]
    if len(columns) == 2 and phrased == [False, True] and letter_case("".join(columns[1])) != "upper":
        return f"{excerpt(columns[1][-1])} could be a clue or a phrase to hide"
    return None


def _is_unlike(column: Sequence[str]) -> bool:
    """Whether a column's first cell is set as a heading: in another letter case than all those under it."""
    cases = [letter_case(cell) for cell in column if cell]
    return bool(column[0]) and len(set(cases[1:])) == 1 and cases[0] not in (cases[-1], "lower")


def _is_numbers(column: Sequence[str]) -> bool:
    return any(column[1:]) and all(cell.strip("#.()").isdigit() for cell in column[1:] if cell)


def _entries(columns: Sequence[Sequence[str]]) -> list[str]:
    """Row by row, without numbering, lengths and quotes."""
    rows = (
        Line(0, 0, Kind.TEXT, "\t".join(row), "", [*row, ""], is_bounded=True) for row in zip(*columns, strict=True)
    )
    return [entry for row in rows for entry in splits.by_delimiters(row)]
