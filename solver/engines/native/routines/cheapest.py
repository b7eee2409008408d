"""Dijkstra's method on a listed graph whose costs lie on its situations, so that the first way to each is a cheapest.

GAINS has twice the cost of each situation, and 1 more for a goal. CHOICES gets 1 more than the situation before it.
"""

from .....executor.compiler.board_routines import heap_drop, heap_push
from .....executor.compiler.language import clear, i64, set32, u32
from .nodes import BARRED, EDGES, FIRST_EDGES, SCRATCH, SHARED

GAINS: int
CHOICES: int

fuel: int
heaped = 0
least = 0  # the cost of the way to the goal


def begin(starts: int, situations: int, shared: int) -> None:
    global heaped
    heaped = 0
    clear(CHOICES, 4 * situations)
    clear(CHOICES + 4 * SHARED, 4 * shared)
    for start in range(starts):
        arrive(start, start, 0)


def arrive(node: int, parent: int, cost: int) -> None:
    global heaped
    if not u32(CHOICES + 4 * node):
        set32(CHOICES + 4 * node, parent + 1)
        if node >= SHARED:
            leave(node, parent, cost)
        else:
            heap_push(SCRATCH, heaped, cost + u32(GAINS + 4 * node) // 2, node)
            heaped += 1


def leave(node: int, parent: int, cost: int) -> None:
    for edge in range(u32(FIRST_EDGES + 4 * node), u32(FIRST_EDGES + 4 * node + 4)):
        target = u32(EDGES + 4 * edge)
        if target and target < BARRED:
            arrive(target - 1, parent, cost)


def cheapest() -> int:
    """Gives 1 more than the nearest goal, or -1 if there is none."""
    global heaped, least
    while heaped and fuel > 0:
        least = i64(SCRATCH)
        situation = i64(SCRATCH + 8)
        if u32(GAINS + 4 * situation) % 2:
            return situation + 1
        heaped -= 1
        heap_drop(SCRATCH, heaped)
        leave(situation, situation, least)
    return 0 if heaped else -1
