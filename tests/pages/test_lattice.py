import numpy as np
import pytest

from fastsearch.readers.pages.lattice import NO_LETTER, find_lattices, smoothed


def points(rows, columns):
    row, column = np.indices((rows, columns))
    return 30.0 * column + 30j * row


def lattices(centres, is_exact=False):
    return find_lattices(centres, np.full(len(centres), 14.0), is_exact=is_exact)


@pytest.mark.parametrize("seed", range(8))
def test_a_lattice_is_found_aslant_on_a_bent_page_among_specks(seed):
    chance = np.random.default_rng(seed)
    rows, columns = chance.integers(6, 20, 2)
    flat = points(rows, columns)
    bent = (flat + 8j * np.sin(flat.real / 150)) / (1 + flat.imag / 3000) * np.exp(1j * chance.uniform(-0.5, 0.5))
    letters = bent.ravel() + chance.normal(0, 0.8, flat.size) + 1j * chance.normal(0, 0.8, flat.size)
    specks = 900 + chance.uniform(0, 400, 150) + 1j * chance.uniform(0, 400, 150)
    found = lattices(np.concatenate([letters, specks]))
    assert [each.letters.tolist() for each in found] == [np.arange(flat.size).reshape(flat.shape).tolist()]


def test_a_lost_letter_keeps_its_cell_and_a_stray_one_stays_outside():
    letters = np.delete(points(8, 8).ravel(), 19)
    (found,) = lattices(np.append(letters, -30 + 60j))
    assert found.letters[2, 3] == NO_LETTER and abs(found.centres[2, 3] - (90 + 60j)) < 0.01
    assert (found.letters.shape, found.outside, found.is_shaped) == ((8, 8), [63], False)


def test_a_lopsided_shape_is_believed_only_of_exact_letters():
    row, column = np.indices((10, 10))
    triangle = points(10, 10)[column <= row]
    assert [(each.letters.shape, each.is_shaped) for each in lattices(triangle, is_exact=True)] == [((10, 10), True)]
    assert not any(each.is_shaped for each in lattices(triangle))


def test_a_list_in_type_of_fixed_width_is_no_lattice():
    lengths = [5, 9, 4, 7, 6, 10, 4, 8, 5]
    assert not lattices(np.array([12.0 * x + 24j * y for y, length in enumerate(lengths) for x in range(length)]))


def test_cells_far_from_any_letter_keep_their_places():
    centres, is_known = points(12, 12), np.zeros((12, 12), bool)
    is_known[:, 4:7] = True
    assert np.abs(smoothed(centres, is_known) - centres).max() < 0.1
