from itertools import product

from fastsearch import DIRECTIONS

STEPS = dict(zip(DIRECTIONS, [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1)], strict=True))


def prefixes(words):
    places = {word: place for place, word in enumerate(words)}
    starts = {word[: size + 1] for word in words for size in range(len(word))}

    def search(grids):
        for puzzle, grid in enumerate(grids):
            cells = {(r, c): cell for r, row in enumerate(grid) for c, cell in enumerate(row)}
            for (row, column), (direction, (down, right)) in product(cells, STEPS.items()):
                text, r, c = "", row, column
                while (r, c) in cells and (text := text + cells[r, c]) in starts:
                    if text in places:
                        yield puzzle, places[text], row, column, direction
                    r, c = r + down, c + right

    return search
