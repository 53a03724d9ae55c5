"""The definition of an occurrence, by brute force. It shares no code with the product."""

import unicodedata
from functools import cache

COMPASS = {
    "E": (0, 1), "W": (0, -1), "S": (1, 0), "N": (-1, 0),
    "SE": (1, 1), "NW": (-1, -1), "SW": (1, -1), "NE": (-1, 1),
}  # fmt: skip
FILLERS = " -.'"


def fold(text, exact=False, ignore_accents=False):
    text = unicodedata.normalize("NFC", text)
    if exact:
        return text
    text = text.casefold().replace("i\u0307", "i").replace("ı", "i")
    if ignore_accents:
        text = "".join(map(unaccented, text))
    return text


def unaccented(letter):
    """By its name: LATIN SMALL LETTER E WITH ACUTE is LATIN SMALL LETTER E."""
    name = unicodedata.name(letter, "")
    if name.startswith(("LATIN", "GREEK")):
        letter = unicodedata.lookup(name.split(" WITH ")[0])
    return {"œ": "oe", "æ": "ae"}.get(letter, letter)


def fold_word(word, exact=False, ignore_accents=False, wildcard=None):
    kept = (letter for letter in word if exact or letter == wildcard or letter not in FILLERS)
    return fold("".join(kept), exact, ignore_accents)


def letters(text):
    """Each character with the marks that follow it."""
    found = []
    for character in text:
        is_mark = found and unicodedata.category(character).startswith("M")
        found.append(found.pop() + character if is_mark else character)
    return found


def agree(of_word, of_cell, wildcard):
    return of_cell in (of_word, wildcard) or (of_word == wildcard and of_cell not in FILLERS)


def neighbour(grid, cell, direction, wrap):
    row, column = cell[0] + COMPASS[direction][0], cell[1] + COMPASS[direction][1]
    if wrap in ("vertical", "both"):
        row %= len(grid)
    if wrap in ("horizontal", "both"):
        column %= len(grid[0])
    return (row, column) if row in range(len(grid)) and column in range(len(grid[0])) else None


def paths(grid, rest, path, directions, wrap, wildcard=None, read=fold):
    """Every way to finish `path`. Its last cell must supply the start of `rest`."""
    text = read(grid[path[-1][0]][path[-1][1]])
    if not 0 < len(text) <= len(rest) or not all(agree(*pair, wildcard) for pair in zip(rest, text, strict=False)):
        return
    if len(rest) == len(text):
        yield tuple(path)
        return
    for direction in directions:
        cell = neighbour(grid, path[-1], direction, wrap)
        if cell and cell not in path:
            yield from paths(grid, rest[len(text) :], [*path, cell], directions, wrap, wildcard, read)


def occurrences(
    grid,
    words,
    directions=tuple(COMPASS),
    wrap="none",
    path="straight",
    first=False,
    min_length=None,
    boggle=False,
    wildcard=None,
    **folding,
):
    """(word, cells, direction) for every occurrence, in report order. `folding` is `exact` or `ignore_accents`."""
    found, seen = [], set()
    directions = [name for name in COMPASS if name in directions]
    if boggle:
        path, first, min_length = "bend", True, min_length or 3
    split = letters if wildcard else str

    @cache
    def read(cell):
        text = fold(cell, **folding)
        return split({"q": "qu", "Q": "QU"}.get(text, text) if boggle else text)

    for word in words:
        folded = fold_word(word, wildcard=wildcard, **folding)
        if folded in seen or len(letters(folded)) < (min_length or 1):
            continue
        seen.add(folded)
        of_word, folded = [], split(folded)
        for start in [(row, column) for row in range(len(grid)) for column in range(len(grid[0]))]:
            if path == "bend":
                every = sorted(paths(grid, folded, [start], directions, wrap, wildcard, read))
                of_word += [(word, cells, None) for cells in every[:1]]
                continue
            readings = dict.fromkeys(paths(grid, folded, [start], [], wrap, wildcard, read))
            for direction in directions:
                for cells in paths(grid, folded, [start], [direction], wrap, wildcard, read):
                    readings.setdefault(cells, direction)
            of_word += [(word, cells, direction) for cells, direction in readings.items()]
        found += of_word[:1] if first else of_word
    return found


def boggle_score(found, **folding):
    lengths = [len(letters(fold_word(word, **folding))) for word, _, _ in found]
    return sum(11 if length >= 8 else {3: 1, 4: 1, 5: 2, 6: 3, 7: 5}.get(length, 0) for length in lengths)


def placements(grid, word):
    return {frozenset(cells) for _, cells, _ in occurrences(grid, [word])}


def own_placements(grid, word, words):
    longer = [other for other in words if len(fold_word(other)) > len(fold_word(word))]
    covers = [cells for other in longer for cells in placements(grid, other)]
    return {cells for cells in placements(grid, word) if not any(cells <= cover for cover in covers)}
