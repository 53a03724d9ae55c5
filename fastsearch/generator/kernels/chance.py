"""Random numbers that depend only on a seed, a puzzle's number and the attempt."""

from __future__ import annotations

from fastsearch.kernels import helper, kernel
from fastsearch.support.arrays import OutI32, OutI64, OutU8

# The words of a generator's state, 32 bits each.
STATE_SIZE = 4
_LOW = 0xFFFFFFFF


@helper
def below(state: OutI64, bound: int) -> int:
    """A number from 0 up to `bound`, by Chris Doty-Humphrey's sfc32."""
    a, b, c, counter = state[0], state[1], state[2], state[3]
    value: int = a + b + counter & _LOW
    state[0] = b ^ b >> 9
    state[1] = c * 9 & _LOW
    state[2] = (c << 21 | c >> 11) + value & _LOW
    state[3] = counter + 1 & _LOW
    return value * bound >> 32


@kernel
def draw(states: OutI64, count: int, taken: OutU8, picks: OutI32) -> None:
    """For each state, `count` different places in `taken`, by Floyd's method."""
    for puzzle in range(len(picks) // count):
        state, picked = states[STATE_SIZE * puzzle :], picks[count * puzzle :]
        for index in range(count):
            last = len(taken) - count + index
            place = below(state, last + 1)
            picked[index] = last if taken[place] else place
            taken[picked[index]] = 1
        for index in range(count):
            taken[picked[index]] = 0
