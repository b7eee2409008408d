"""Depth-first search with restarts and greedy best-first search, by turns, over one table of situations."""

from collections.abc import Callable

from .....executor.compiler.board_routines import heap_drop, heap_push
from .....executor.compiler.language import i64, set8, set32, u8, u32
from .....executor.native.library import MOVE, OUTCOME, OUTCOMES, WORDS, below, follow, list_moves, load, save
from .goals import FAR, distance, is_goal
from .nodes import STATES, found, intern

ended: Callable[[], int]

MOVES: int
DEPTHS: int
IS_DONE: int
STACK: int
HEAP: int

DEEPEST = 2000
MOST = 0xFFFFFFFF

fuel: int
seen = 0
stacked = 0
heaped = 0
turn = 0
dives = 0
dive_left = 0


def push(situation: int) -> None:
    global stacked, heaped
    set32(STACK + 4 * stacked, situation)
    stacked += 1
    heap_push(HEAP, heaped, distance() + FAR << 32 | MOST - situation, situation)  # of equals, the latest comes first
    heaped += 1


def nearest() -> int:
    global heaped
    situation = i64(HEAP + 8)
    heaped -= 1
    heap_drop(HEAP, heaped)
    return situation


def latest() -> int:
    """An early wrong move can hide a vast dead end, so each dive starts far back."""
    global stacked, dives, dive_left
    place = stacked - 1
    dive_left -= 1
    if dive_left < 0:
        dives += 1
        dive_left = 500 * (dives & -dives)
        place = below(1 + (stacked - 1 >> below(8)))
    situation = u32(STACK + 4 * place)
    stacked -= 1
    set32(STACK + 4 * place, u32(STACK + 4 * stacked))
    return situation


def search() -> int:
    """Gives 1 more than a situation that is a goal, or -1 if there is none left to look at."""
    global seen, turn
    while fuel > 0:
        before = stacked
        while seen < found():
            load(STATES + 8 * WORDS * seen, 1)
            seen += 1
            if u32(DEPTHS + 4 * seen - 4) < DEEPEST and not ended():
                push(seen - 1)
            if is_goal():
                return seen
        if not (heaped and stacked):
            return -1
        if stacked > before + 1:
            stir(before)
        turn = (turn + 1) % 2000
        situation = nearest() if turn < 1000 else latest()
        if not u8(IS_DONE + situation):
            set8(IS_DONE + situation, 1)
            load(STATES + 8 * WORDS * situation, 1)
            save()
            for move in range((list_moves(MOVES) - MOVES) // MOVE):
                for at in range((follow(MOVES + MOVE * move, OUTCOMES) - OUTCOMES) // OUTCOME):
                    if i64(OUTCOMES + OUTCOME * at) > 0:
                        intern(OUTCOMES + OUTCOME * at + 16, situation)
            for child in range(seen, found()):
                set32(DEPTHS + 4 * child, u32(DEPTHS + 4 * situation) + 1)
    return 0


def stir(start: int) -> None:
    for at in range(start + 1, stacked):
        other = STACK + 4 * (start + below(at - start + 1))
        situation = u32(other)
        set32(other, u32(STACK + 4 * at))
        set32(STACK + 4 * at, situation)
