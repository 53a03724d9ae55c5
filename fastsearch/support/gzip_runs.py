"""One gzip stream from runs that were compressed apart, so that every worker can compress its own."""

from __future__ import annotations

import struct
import zlib
from functools import cache
from typing import NamedTuple

# No name and no time, so that the same report gives the same bytes.
HEAD = b"\x1f\x8b\x08\0\0\0\0\0\x04\xff"
# The quickest, since compressing a report takes longer than solving it.
_LEVEL = 1
_POLYNOMIAL, _ONE = 0xEDB88320, 1 << 31


class Deflated(NamedTuple):
    data: bytes
    crc: int
    size: int


def deflated(data: bytes | bytearray) -> Deflated:
    packer = zlib.compressobj(_LEVEL, wbits=-zlib.MAX_WBITS)
    return Deflated(packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH), zlib.crc32(data), len(data))


class Trailer:
    """What ends the stream. Several gzip members would be simpler, but some programs read only the first."""

    def __init__(self) -> None:
        self._crc = self._size = 0

    def add(self, run: Deflated) -> None:
        """The CRC of two texts is the first's, times x to the power of the second's bits, plus the second's."""
        for bit in range(run.size.bit_length()):
            if run.size >> bit & 1:
                self._crc = _product(self._crc, _shift(bit + 3))
        self._crc ^= run.crc
        self._size += run.size

    def __bytes__(self) -> bytes:
        return b"\x03\0" + struct.pack("<II", self._crc, self._size & 0xFFFFFFFF)


@cache
def _shift(doublings: int) -> int:
    return _product(_shift(doublings - 1), _shift(doublings - 1)) if doublings else _ONE >> 1


def _product(one: int, other: int) -> int:
    """Of two polynomials as CRC-32 holds them, with the lowest power in the highest bit."""
    product = 0
    for power in range(32):
        if one & _ONE >> power:
            product ^= other
        other = other >> 1 ^ _POLYNOMIAL * (other & 1)
    return product
