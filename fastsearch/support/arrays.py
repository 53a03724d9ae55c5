"""Names for array types. In a kernel's signature they also fix its compiled form; `Out` ones are written."""

from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

U8: TypeAlias = Annotated[NDArray[np.uint8], np.uint8]
U16: TypeAlias = Annotated[NDArray[np.uint16], np.uint16]
U32: TypeAlias = Annotated[NDArray[np.uint32], np.uint32]
I8: TypeAlias = Annotated[NDArray[np.int8], np.int8]
I32: TypeAlias = Annotated[NDArray[np.int32], np.int32]
I64: TypeAlias = Annotated[NDArray[np.int64], np.int64]

OutU8: TypeAlias = Annotated[U8, "written"]
OutU16: TypeAlias = Annotated[U16, "written"]
OutU32: TypeAlias = Annotated[U32, "written"]
OutI8: TypeAlias = Annotated[I8, "written"]
OutI32: TypeAlias = Annotated[I32, "written"]
OutI64: TypeAlias = Annotated[I64, "written"]


def offsets_of(lengths: Array) -> I64:
    """Where each piece starts when pieces of these lengths lie end to end, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


def sizes_of(offsets: Array) -> Array:
    """The reverse. For a short array, `np.diff` takes five times as long."""
    sizes: Array = offsets[1:] - offsets[:-1]
    return sizes


def ranges(starts: Array, lengths: Array) -> I64:
    """The ranges of these starts and lengths, end to end."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def run_starts(values: Array) -> Array:
    """A mask of the items that differ from the one before."""
    mask = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=mask[1:])
    return mask


def gathered(items: Array, starts: Array, stops: Array) -> Array:
    """These pieces of an array, end to end."""
    apart = np.flatnonzero(starts[1:] != stops[:-1])
    starts, stops = np.append(starts[:1], starts[apart + 1]), np.append(stops[apart], stops[-1:])
    # An index for each item is quicker than a slice for each piece only where the pieces are short.
    if (stops - starts).sum() <= 32 * len(starts):
        return items[ranges(starts, stops - starts)]
    view = items.data
    pieces = [view[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)]
    return np.frombuffer(b"".join(pieces), items.dtype)


def with_room(array: Array, size: int) -> Array:
    """The array, or a longer copy that ends in zeros."""
    return array if size <= len(array) else np.pad(array, (0, size + size // 2 - len(array)))
