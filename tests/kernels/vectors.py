"""A kernel that uses every vector operation. Run as plain Python, it uses their definitions."""

import numpy as np

from fastsearch.kernels import kernel
from fastsearch.kernels.bits import copy_even_bytes, flagged
from fastsearch.kernels.lanes import blended, both, either, gathered, load, shuffled, store_hashes, zeros
from fastsearch.support.arrays import I64, U8, U32, OutI64, OutU8, OutU16


@kernel
def every_operation(data: U8, table: U32, longs: I64, hashes: OutU16, even: OutU8, out: OutI64) -> None:
    a, b, c, twice, signs = load(data, 0), load(data, 32), load(data, 64), load(data, 96), load(data, 128)
    store_hashes(hashes, 0, a, b, c, blended(a, b, signs), 10)
    first, second, third, fourth = gathered(table, hashes, 0)
    out[0], out[1] = zeros(both(first, second)), zeros(either(third, fourth))
    out[2], out[3] = zeros(shuffled(twice, a)), flagged(data, 3, 4) & (1 << 62) - 1
    out[4], out[5] = flagged(longs, 0, 1), copy_even_bytes(even, 0, data, 96, 1)


def agrees():
    for seed in range(20):
        random = np.random.default_rng(seed)
        parts = random.integers(0, 32, 96), np.tile(random.integers(0, 3, 16), 2), random.integers(0, 256, 32)
        given = np.concatenate(parts).astype(np.uint8), random.integers(0, 3, 256, np.uint8).view(np.uint32)
        given += (random.integers(0, 4, 8),)
        compiled, plain = ((np.zeros(32, np.uint16), np.zeros(8, np.uint8), np.zeros(6, np.int64)) for _ in "ab")
        every_operation(*given, *compiled)
        every_operation.plain(*given, *plain)
        if not all(map(np.array_equal, compiled, plain)):
            return False
    return True
