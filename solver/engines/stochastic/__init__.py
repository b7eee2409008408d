"""Stochastic games, solved exactly: the worth of play when both sides play their best."""
