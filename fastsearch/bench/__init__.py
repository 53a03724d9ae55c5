"""`fastsearch bench`: engines, peers and users' strategies, timed side by side."""
