"""Folders, archives, and bytes to text."""
