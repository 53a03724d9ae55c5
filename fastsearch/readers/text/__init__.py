"""Puzzles in lines of text and rows of cells."""
