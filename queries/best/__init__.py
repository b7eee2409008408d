"""`best`: the best play from one position."""
