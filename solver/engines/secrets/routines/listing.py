"""Breadth-first search of a game with secrets, with an edge for each roll of each move.

An edge is its source, its target or -1, the position of its move, and its event, in four bytes each; and then its
weight and the sum of the weights. An event is a move and its faces, with 0 in the words that its action does not use.
"""

from collections.abc import Callable

from .....executor.compiler.language import clear, copy, give_up, i32, i64, set8, set32, set64, u8
from .....executor.native.library import FAULTY, MOVE, OUTCOME, OUTCOMES, WORDS, follow, list_moves, load, save, unpack
from ...native.routines.nodes import EDGES, ENDED, MOVERS, STATES, STUCK, found, intern
from ...native.routines.table import lodge, roomy

ended: Callable[[], int]
sight: Callable[[int, int], int]
question: Callable[[int], int]

MOVES: int
SIGHT: int
TOLD: int
MOST_EDGES: int
MOST_EVENTS: int
EVENTS: int
EVENT_TABLE: int
USED: int  # for each action, the bytes that it uses of a move, and of the faces
ROWS: int

fuel: int
expanded = 0
edges = 0
events = 0
event_slots = 1024
is_full = 0


def event(move: int, outcome: int) -> int:
    global events, event_slots
    new = EVENTS + 8 * TOLD * events
    for at in range(TOLD):
        set64(new + 8 * at, 0)
    for at in range(i32(USED + 8 * i32(move)) // 4):
        set32(new + 4 * at, i32(move + 4 * at))
    if i64(outcome) > 0 and i32(USED + 8 * i32(move) + 4):
        copy(new + MOVE, outcome + 16 + 8 * WORDS, i32(USED + 8 * i32(move) + 4))
    number = lodge(EVENT_TABLE, event_slots, EVENTS, TOLD, events)
    if number == events:
        events += 1
        event_slots = roomy(EVENT_TABLE, event_slots, EVENTS, TOLD, events)
    return number


def take(move: int, position: int) -> None:
    global edges, is_full
    outcomes = (follow(move, OUTCOMES) - OUTCOMES) // OUTCOME
    if edges + outcomes >= MOST_EDGES or events + outcomes >= MOST_EVENTS:
        is_full = 1
        give_up()
    total = 0
    for at in range(outcomes):
        weight = i64(OUTCOMES + OUTCOME * at)
        total += weight if weight > 0 else -weight
    for at in range(outcomes):
        outcome = OUTCOMES + OUTCOME * at
        edge = EDGES + 32 * (edges + at)
        set32(edge, expanded)
        set32(edge + 4, intern(outcome + 16, expanded) if i64(outcome) > 0 else -1)
        set32(edge + 8, position)
        set32(edge + 12, event(move, outcome))
        set64(edge + 16, i64(outcome) if i64(outcome) > 0 else -i64(outcome))
        set64(edge + 24, total)
    edges += outcomes


def explore() -> int:
    """A move whose `when` is undefined is taken only where there is no other."""
    global expanded
    while expanded < found() and fuel > 0:
        load(STATES + 8 * WORDS * expanded, expanded + 1)
        if ended():
            set8(MOVERS + expanded, ENDED)
        else:
            moves = (list_moves(MOVES) - MOVES) // MOVE
            save()
            taken = 0
            for at in range(moves):
                if i32(MOVES + MOVE * at + 4) != FAULTY:
                    take(MOVES + MOVE * at, taken)
                    taken += 1
            if not moves:
                set8(MOVERS + expanded, STUCK)
            elif not taken:
                take(MOVES, 0)
        expanded += 1
    return expanded == found()


def see(first: int, end: int, side: int) -> int:
    """ROWS gets the sights of those situations in which play has not ended. Gives 1 more than one that has none."""
    row = ROWS
    for situation in range(first, end):
        if u8(MOVERS + situation) != ENDED:
            unpack(STATES + 8 * WORDS * situation)
            if not sight(row, side):
                return situation + 1
            row += 8 * SIGHT
    return 0


def ask(first: int, end: int, columns: int) -> int:
    """The same for the subject of the question, where play has ended."""
    row = ROWS
    for situation in range(first, end):
        if u8(MOVERS + situation) == ENDED:
            unpack(STATES + 8 * WORDS * situation)
            clear(row, 8 * columns)
            if question(row) < 0:
                return situation + 1
            row += 8 * columns
    return 0
