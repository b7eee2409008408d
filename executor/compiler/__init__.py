"""The compiler: a rulebook into a small language of whole numbers, loops and arrays."""

from pathlib import Path

LIBRARY = [Path(__file__).with_name(name) for name in ("library.py", "board_routines.py")]  # what compiled rules call
