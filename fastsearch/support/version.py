"""Which release this is, and since when it has been running."""

import time

__version__ = "0.2.0"
IMPORTED_AT = time.time()
