"""A fast word-search solver. docs/python.md describes the public names, and `__init__.pyi` lists them."""

import lazy_loader

from fastsearch.support import notebook as _notebook
from fastsearch.support.version import __version__ as __version__

# Each name is imported on first use, so that a command loads only what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _draw(shown: _notebook.Drawable) -> str | None:
    from fastsearch.printing.notebook import svg_of

    return svg_of(shown)


_notebook.Drawable._repr_svg_ = _draw
