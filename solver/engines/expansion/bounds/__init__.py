"""Relaxations of the process over sets of spaces, each of which bounds what any play can score."""
