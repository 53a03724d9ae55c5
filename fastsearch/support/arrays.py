"""Names for array types. In a kernel's signature they also fix its compiled form; `Out` ones are written."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

U8: TypeAlias = NDArray[np.uint8]
U16: TypeAlias = NDArray[np.uint16]
U32: TypeAlias = NDArray[np.uint32]
I8: TypeAlias = NDArray[np.int8]
I32: TypeAlias = NDArray[np.int32]
I64: TypeAlias = NDArray[np.int64]

OutU8: TypeAlias = U8
OutU16: TypeAlias = U16
OutU32: TypeAlias = U32
OutI8: TypeAlias = I8
OutI32: TypeAlias = I32
OutI64: TypeAlias = I64


def offsets_of(lengths: Array) -> I64:
    """Where each piece starts when pieces of these lengths lie end to end, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: Array, lengths: Array) -> I64:
    """The ranges of these starts and lengths, end to end."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def run_starts(values: Array) -> Array:
    """A mask of the items that differ from the one before."""
    mask = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=mask[1:])
    return mask
