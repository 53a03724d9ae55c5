"""The command line: one thin file for each command."""

from __future__ import annotations

import gc
import os
import sys


def main() -> None:
    # No linear algebra is done, and each BLAS thread reserves memory that a cap would count.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage; so does a search.
    gc.set_threshold(200_000, 20, 20)
    try:
        from fastsearch.cli.app import build_app
        from fastsearch.support.memory import keep_freed_memory

        keep_freed_memory()
        build_app(next(iter(sys.argv[1:]), None))(prog_name="fastsearch")
    except KeyboardInterrupt:
        os._exit(130)
    finally:
        gc.freeze()
