"""Boards from other programs' map files, and from lists of borders."""
