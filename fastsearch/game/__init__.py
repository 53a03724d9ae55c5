"""The game. Its state is in `state` and `selection`; `playing` and `screen` only show it."""
