"""`fastsearch bench`: the engines timed side by side."""
