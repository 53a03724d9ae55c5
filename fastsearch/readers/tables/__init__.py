"""Workbooks, and tables with a puzzle in each row."""
