"""Puzzles in lines of text and rows of cells. Other readers come in through `entry` and `evidence` alone."""
