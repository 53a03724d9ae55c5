"""Puzzles as JSON values."""
