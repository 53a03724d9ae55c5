"""Lets the lowest layer's objects draw themselves in a notebook, although drawing belongs to a higher one."""

from collections.abc import Callable


class Drawable:
    """The package's root attaches `_repr_svg_`, which gives None for the notebook to show the repr."""

    __slots__ = ()
    _repr_svg_: Callable[..., str | None]
