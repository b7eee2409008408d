"""Asks one question of the situations that have been listed."""

from collections.abc import Callable

from .....executor.compiler.language import clear, give_up, i64, set32, u8
from .....executor.native.library import WORDS, unpack
from .nodes import ENDED, MOVERS, STATES
from .table import lodge, roomy

question: Callable[[int], int]  # 1 if the condition holds, and then the subjects are written there; -1 if undefined

ROW_BYTES: int
ROWS: int
ROW_TABLE: int
ROW_FIRSTS: int
GAINS: int

LARGEST_GAIN = 0x7FFFFFFF

fuel: int
seen = 0
met = 0
rows = 0
row_slots = 1024


def ask(situation: int, row: int) -> int:
    unpack(STATES + 8 * WORDS * situation)
    holds = question(row)
    if holds < 0:
        give_up()
    return holds


def find(until: int) -> int:
    """Stops after the first situation in which the condition holds."""
    global seen, met
    while seen < until and not met and fuel > 0:
        met = ask(seen, ROWS)
        seen += 1
    return seen == until or met


def scan(until: int, columns: int) -> int:
    """Keeps each distinct row of subjects, with the first situation that shows it."""
    global seen, met, rows, row_slots
    if not seen:
        met = 0
        rows = 0
        row_slots = 1024
        clear(ROW_TABLE, 4 * row_slots)
    while seen < until and fuel > 0:
        if ask(seen, ROWS + 8 * columns * rows):
            met += 1
            if lodge(ROW_TABLE, row_slots, ROWS, columns, rows) == rows:
                set32(ROW_FIRSTS + 4 * rows, seen)
                rows += 1
                if 8 * (columns + 1) * (rows + 1) > ROW_BYTES:
                    give_up()
                row_slots = roomy(ROW_TABLE, row_slots, ROWS, columns, rows)
        seen += 1
    return seen == until


def note_gains(until: int, everywhere: int) -> int:
    """GAINS gets the one subject where the condition holds, and else 0. It is asked where play has ended, at least."""
    global seen
    while seen < until and fuel > 0:
        holds = (everywhere or u8(MOVERS + seen) == ENDED) and ask(seen, ROWS)
        if holds and (i64(ROWS) > LARGEST_GAIN or i64(ROWS) < -LARGEST_GAIN):
            give_up()
        set32(GAINS + 4 * seen, i64(ROWS) if holds else 0)
        seen += 1
    return seen == until
