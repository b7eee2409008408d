"""The shipped games: data, not code."""
