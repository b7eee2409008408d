"""Proves things about board-game rules."""
