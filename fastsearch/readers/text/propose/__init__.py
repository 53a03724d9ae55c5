"""The ways in which a text could be read. Nothing here decides, makes a note or changes a line."""
