"""Letters from which a lattice can grow: those with eight like neighbours in a regular pattern."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from fastsearch.support.arrays import Array

# Letters of one grid differ in size by less than this factor.
LIKE_SIZE = 1.6
_NEIGHBOURS = 14
# In letters.
_WIDEST_STEP = 12
_TOGETHER = 128
_AROUND = np.array([1, -1, 1j, -1j, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j])
_MOST_ERROR = 0.25


def in_steps(offset: Array, across: Array | complex, down: Array | complex) -> Array:
    """An offset on the page as columns + i * rows."""
    area = (np.conj(across) * down).imag
    steps: Array = ((np.conj(offset) * down).imag + 1j * (np.conj(across) * offset).imag) / area
    return steps


def seeds(centres: Array, sizes: Array) -> Iterator[tuple[int, complex, complex]]:
    """Each seed with its steps across and down, the most regular first."""
    if len(centres) <= len(_AROUND):
        return
    offsets = _nearest(centres, sizes)
    with np.errstate(all="ignore"):
        first = offsets[:, :1]
        is_aside = np.abs((offsets / first).imag) > 0.7 * np.abs(offsets / first)
        second = np.take_along_axis(offsets, is_aside.argmax(axis=1)[:, None], 1)
        misses = np.nan_to_num(np.abs(in_steps(offsets, first, second)[:, :, None] - _AROUND), nan=np.inf)
        around = np.take_along_axis(offsets, misses.argmin(axis=1), 1)
        first, second = (around @ _AROUND.real / 6)[:, None], (around @ _AROUND.imag / 6)[:, None]
        errors = np.abs(in_steps(around, first, second) - _AROUND).max(axis=1)
    for seed in np.argsort(errors)[: np.count_nonzero(errors < _MOST_ERROR)].tolist():
        steps = complex(first[seed, 0]), complex(second[seed, 0])
        across, down = sorted(steps, key=lambda step: abs(step.imag / abs(step)))
        across = across if across.real > 0 else -across
        if min(map(abs, steps)) > 0.4 * sizes[seed]:
            yield seed, across, down if (down / across).imag > 0 else -down


def _nearest(centres: Array, sizes: Array) -> Array:
    """The offsets to each letter's nearest neighbours of like size, nearest first, and NaN where there are none."""
    order = np.argsort(centres.imag)
    centres, sizes = centres[order].astype(np.complex64), sizes[order].astype(np.float32)
    nearest = np.full((len(order), _NEIGHBOURS), np.nan, complex)
    for start in range(0, len(order), _TOGETHER):
        own, size = centres[start : start + _TOGETHER, None], sizes[start : start + _TOGETHER, None]
        reach = _WIDEST_STEP * size
        band = slice(*np.searchsorted(centres.imag, [(own.imag - reach).min(), (own.imag + reach).max()]))
        offsets = centres[band] - own
        distances = np.abs(offsets)
        is_like = (sizes[band] < size * LIKE_SIZE) & (size < sizes[band] * LIKE_SIZE)
        distances[~is_like | (distances < 0.2 * size) | (distances > 1.5 * reach)] = np.inf
        count = min(_NEIGHBOURS, distances.shape[1])
        chosen = np.argpartition(distances, range(count), axis=1)[:, :count]
        is_near = np.isfinite(np.take_along_axis(distances, chosen, 1))
        found = np.where(is_near, np.take_along_axis(offsets, chosen, 1), np.nan)
        nearest[order[start : start + _TOGETHER], :count] = found
    return nearest
