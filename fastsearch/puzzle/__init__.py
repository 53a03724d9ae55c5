"""What a puzzle and an answer are, in plain Python."""
