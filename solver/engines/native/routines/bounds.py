"""Value iteration in whole numbers that are rounded outwards, component by component, from 0 to a fixed point.

SCRATCH holds two numbers for each target, as `worth * scale + zero`. In a loop, each step also moves the upper one up
by a unit if it is below 0, and the lower one down if it is above. So no loop can keep up a worth that play never
collects, and once a step raises no upper number and lowers no lower one, they are bounds on the worth.
"""

from .....executor.compiler.language import i32, i64, set8, set32, set64, u8, u32
from .nodes import (
    BARRED,
    CHANCE,
    EDGES,
    ENDED,
    FIRST_EDGES,
    LAST,
    LOOPS,
    MARKS,
    MOVERS,
    MUST_LEAVE,
    NO_MOVER,
    ORDER,
    SCRATCH,
    SEVERAL,
    UNEXPLORED,
    WEIGHTS,
)

GAINS: int  # what a node adds to the worth of what follows it
CHOICES: int  # the edge of the move that secures most for its side

NEARLY_STILL = 4

fuel: int
player = 0
scale = 0
zero = 0
cursor = 0  # in ORDER: the start of the component at hand
resume = 0  # and the next node of the sweep that is under way
moved = 0
only_outwards = 0  # which ends a sweep that would go round a few values for ever


def is_contested(situations: int) -> int:
    """Whether more than one side may have a move somewhere."""
    for situation in range(situations):
        by = u8(MOVERS + situation)
        if by & ENDED == SEVERAL or (by > NO_MOVER and by - NO_MOVER != player):
            return 1
    return 0


def start_over(nodes: int, least: int, most: int, finer: int) -> None:
    """Each node starts from the bound that is nearer to 0, with `finer` more bits; or from 0, if that is not given."""
    global cursor, resume, moved, only_outwards
    cursor = 0
    resume = 0
    moved = 0
    only_outwards = 0
    set64(SCRATCH, zero)
    set64(SCRATCH + 8, zero)
    for at in range(nodes):
        node = u32(ORDER + 4 * at) % LAST
        own = SCRATCH + 16 * node + 16
        low = i64(own) << finer
        high = i64(own + 8) << finer
        low = zero if not finer else low if low > zero else high if high < zero else zero
        high = low
        if u8(MOVERS + node) & ENDED >= UNEXPLORED:
            is_known = u8(MOVERS + node) != UNEXPLORED
            low = zero + scale * (i32(GAINS + 4 * node) if is_known else least)
            high = low if is_known else zero + scale * most
        set64(own, low)
        set64(own + 8, high)


def update(node: int) -> int:
    """One Bellman step on both numbers. Gives how far they moved."""
    by = u8(MOVERS + node) & ENDED
    if by >= UNEXPLORED:
        return 0
    sign = 1 if not by or by == player else -1
    low = -0x7FFFFFFFFFFFFFFF
    high = low
    choice = 0
    at = EDGES + 4 * u32(FIRST_EDGES + 4 * node)
    end = EDGES + 4 * u32(FIRST_EDGES + 4 * node + 4)
    while at < end:
        move = at
        word = u32(at)
        at += 4
        if word != BARRED:
            if word < CHANCE:
                least = i64(SCRATCH + 16 * word)
                most = i64(SCRATCH + 16 * word + 8)
            else:
                least = 0
                most = 0
                row = WEIGHTS + 8 * (word - CHANCE)
                for place in range(i64(row)):
                    least += i64(row + 16 + 8 * place) * i64(SCRATCH + 16 * u32(at))
                    most += i64(row + 16 + 8 * place) * i64(SCRATCH + 16 * u32(at) + 8)
                    at += 4
                least = least // i64(row + 8)
                most = (most + i64(row + 8) - 1) // i64(row + 8)
            if least > low if sign > 0 else -most > high:
                choice = move
            low = sign * least if sign * least > low else low
            high = sign * most if sign * most > high else high
    low = sign * low + scale * i32(GAINS + 4 * node)
    high = sign * high + scale * i32(GAINS + 4 * node)
    own = SCRATCH + 16 * node + 16
    if u8(MARKS + node) & LOOPS:
        low -= low > zero
        high += high < zero
        if only_outwards:
            low = low if low < i64(own) else i64(own)
            high = high if high > i64(own + 8) else i64(own + 8)
    set32(CHOICES + 4 * node, (choice - EDGES) // 4)
    least = low - i64(own)
    most = high - i64(own + 8)
    set64(own, low)
    set64(own + 8, high)
    return (least if least > 0 else -least) | (most if most > 0 else -most)


def iterate(nodes: int) -> int:
    global cursor, resume, moved, only_outwards
    while cursor < nodes and fuel > 0:
        word = u32(ORDER + 4 * resume)
        moved |= update(word % LAST)
        resume += 1
        if word >= LAST:
            if moved and u8(MARKS + word % LAST) & LOOPS:
                only_outwards |= moved < NEARLY_STILL
                resume = cursor
            else:
                only_outwards = 0
                cursor = resume
            moved = 0
    return cursor == nodes


def mark_decided(nodes: int, trusted: int) -> None:
    """MUST_LEAVE goes on the nodes that are surely not worth 0, if the bounds are trusted for that, and on no other."""
    for at in range(nodes):
        node = u32(ORDER + 4 * at) % LAST
        is_decided = trusted and (i64(SCRATCH + 16 * node + 16) > zero or i64(SCRATCH + 16 * node + 24) < zero)
        set8(MARKS + node, u8(MARKS + node) & 255 - MUST_LEAVE | MUST_LEAVE * is_decided)


def farthest(nodes: int, sign: int) -> int:
    """SCRATCH gets the most that the gains, times the sign, can come to on a line from each node. 0 if a loop gains."""
    set64(SCRATCH, 0)
    first = 0
    for last in range(nodes):
        if u32(ORDER + 4 * last) >= LAST:
            for at in range(first, last + 1):
                set64(SCRATCH + 16 * (u32(ORDER + 4 * at) % LAST) + 16, 0)
            best = 0
            for at in range(first, last + 1):
                node = u32(ORDER + 4 * at) % LAST
                if i32(GAINS + 4 * node) and u8(MARKS + node) & LOOPS:
                    return 0
                for edge in range(u32(FIRST_EDGES + 4 * node), u32(FIRST_EDGES + 4 * node + 4)):
                    if u32(EDGES + 4 * edge) < BARRED and i64(SCRATCH + 16 * u32(EDGES + 4 * edge)) > best:
                        best = i64(SCRATCH + 16 * u32(EDGES + 4 * edge))
            for at in range(first, last + 1):
                node = u32(ORDER + 4 * at) % LAST
                set64(SCRATCH + 16 * node + 16, best + sign * i32(GAINS + 4 * node))
            first = last + 1
    return 1
