"""Puzzles written out again as they were read, in one clean form."""
