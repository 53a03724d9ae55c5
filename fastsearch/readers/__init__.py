"""One file for each layout, and one that recognises the layout."""
