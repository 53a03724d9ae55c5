"""The game. Its state is in `state` and `selection`; `plain` and `screen` only show it."""
