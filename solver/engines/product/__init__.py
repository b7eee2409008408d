"""Two versions of a game side by side, as one product game."""
