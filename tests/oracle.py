"""The definition of an occurrence, by brute force. It shares no code with the product."""

import unicodedata

COMPASS = {
    "E": (0, 1), "W": (0, -1), "S": (1, 0), "N": (-1, 0),
    "SE": (1, 1), "NW": (-1, -1), "SW": (1, -1), "NE": (-1, 1),
}  # fmt: skip


def fold(text):
    text = unicodedata.normalize("NFC", text).casefold()
    return text.replace("i\u0307", "i").replace("ı", "i")


def fold_word(word):
    return fold("".join(letter for letter in word if letter not in " -.'"))


def neighbour(grid, cell, direction, wrap):
    row, column = cell[0] + COMPASS[direction][0], cell[1] + COMPASS[direction][1]
    if wrap in ("vertical", "both"):
        row %= len(grid)
    if wrap in ("horizontal", "both"):
        column %= len(grid[0])
    return (row, column) if row in range(len(grid)) and column in range(len(grid[0])) else None


def paths(grid, rest, path, directions, wrap):
    """Every way to finish `path`, whose last cell must supply the start of `rest`."""
    text = fold(grid[path[-1][0]][path[-1][1]])
    if not text or not rest.startswith(text):
        return
    if rest == text:
        yield tuple(path)
        return
    for direction in directions:
        cell = neighbour(grid, path[-1], direction, wrap)
        if cell and cell not in path:
            yield from paths(grid, rest[len(text) :], [*path, cell], directions, wrap)


def occurrences(grid, words, directions=tuple(COMPASS), wrap="none", path="straight", first=False, min_length=1):
    """(word, cells, direction) for every occurrence, in report order."""
    found, seen = [], set()
    directions = [name for name in COMPASS if name in directions]
    for word in words:
        folded = fold_word(word)
        if folded in seen or len(folded) < min_length:
            continue
        seen.add(folded)
        of_word = []
        for start in [(row, column) for row in range(len(grid)) for column in range(len(grid[0]))]:
            if path == "bend":
                every = sorted(paths(grid, folded, [start], directions, wrap))
                of_word += [(word, cells, None) for cells in every[:1]]
                continue
            readings = {(start,): None} if fold(grid[start[0]][start[1]]) == folded else {}
            for direction in directions:
                for cells in paths(grid, folded, [start], [direction], wrap):
                    readings.setdefault(cells, direction)
            of_word += [(word, cells, direction) for cells, direction in readings.items()]
        found += of_word[:1] if first else of_word
    return found


def placements(grid, word):
    return {frozenset(cells) for _, cells, _ in occurrences(grid, [word])}


def own_placements(grid, word, words):
    longer = [other for other in words if len(fold_word(other)) > len(fold_word(word))]
    covers = [cells for other in longer for cells in placements(grid, other)]
    return {cells for cells in placements(grid, word) if not any(cells <= cover for cover in covers)}
