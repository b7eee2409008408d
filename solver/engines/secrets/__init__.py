"""The listing of a game with secrets, with what each side learns from each move, for `equilibrium/` and `peeks/`."""
