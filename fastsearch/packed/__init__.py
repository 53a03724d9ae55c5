"""Puzzles, words and occurrences as integers."""
