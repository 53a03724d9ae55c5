"""Generated puzzles, as the oracle sees them."""

from tests import oracle


def assert_sound(puzzle, ban=(), directions=tuple(oracle.COMPASS), bonus=()):
    """Judges a puzzle with the oracle alone, and returns the cells that its listed words cover."""
    grid, words = puzzle.grid, [*puzzle.words, *bonus]
    assert [entry.word for entry in puzzle.key] == words
    found = {word: oracle.occurrences(grid, [word]) for word in words}
    placed = {word: {frozenset(cells) for _, cells, _ in found[word]} for word in words}
    for entry in puzzle.key:
        longer = [word for word in words if len(oracle.fold_word(word)) > len(oracle.fold_word(entry.word))]
        (own,) = (cells for cells in placed[entry.word] if not any(cells <= c for w in longer for c in placed[w]))
        stated = (entry.row, entry.column), (entry.end_row, entry.end_column), entry.direction
        assert stated in [(cells[0], cells[-1], way) for _, cells, way in found[entry.word] if set(cells) == own]
        assert entry.direction in (None, *directions)
    covers = [cells for word in puzzle.words for cells in placed[word]]
    for word in ban:
        assert all(any(cells <= cover for cover in covers) for cells in oracle.placements(grid, word))
    return set().union(*covers)


def leftover(puzzle, covered):
    cells = ((row, column) for row in range(puzzle.rows) for column in range(puzzle.columns))
    return "".join(puzzle.grid[row][column] for row, column in cells if (row, column) not in covered)
