"""Symbolic model checking: BMC, PDR, Houdini and ranking functions. `search.py` is the way in."""
