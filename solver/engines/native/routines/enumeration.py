"""The frame of the nested loops that `../enumeration.py` writes. `stage_0` gives 1 if it has to be called again."""

from collections.abc import Callable

from .....executor.compiler.language import copy, i64

stage_0: Callable[[], int]

VALUES: int  # of the variables first
BEST: int
VARIABLES: int
LARGEST: int

resume = -1  # the stage that was stopped; it and those around it go on from the values that they had
floor = 0  # the least objective that is still of interest
is_found = 0


def note(objective: int) -> None:
    global floor, is_found
    copy(BEST, VALUES, 8 * VARIABLES)
    floor = objective + 1
    is_found = 1


def search() -> int:
    return not stage_0()


def larger(first: int, second: int) -> int:
    return first if first > second else second


def option(place: int) -> int:
    """From twice a slot, or from twice a constant that has been raised by LARGEST, and 1."""
    return (place >> 1) - LARGEST if place & 1 else i64(VALUES + 4 * place)
