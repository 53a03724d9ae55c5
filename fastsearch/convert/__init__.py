"""`fastsearch convert`: puzzles written out again as they were read."""
