"""Exact chance: the worth of play when both sides play their best."""
