"""Proposes what lines could be: candidates for a grid, blocks of text, and ways to split a list. It chooses none."""
