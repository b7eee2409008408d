"""Walks over the graph that need no arithmetic: strongly connected components, and attractors."""

from .....executor.compiler.language import set8, set32, u8, u32
from .nodes import (
    BARRED,
    CAN_STOP,
    EDGES,
    ENDED,
    FIRST_EDGES,
    LAST,
    LOOPS,
    MARKS,
    MOVERS,
    MUST_LEAVE,
    ORDER,
    REACHED,
    SCRATCH,
    UNEXPLORED,
    past,
)

OPEN: int  # both lie in SCRATCH, after the low links
PATH: int
CHOICES: int
REACHING: int

fuel: int
root = 0
depth = 0
opened = 0
ordered = 0
longest_loop = 0  # nodes in a component; 1 if a move only ever leads back to its own situation
cursor = 0  # in ORDER: the start of the component at hand


def visit(node: int) -> None:
    global depth, opened
    set32(OPEN + 4 * opened, node)
    opened += 1
    set32(SCRATCH + 4 * node, opened)
    set32(PATH + 8 * depth, opened)
    set32(PATH + 8 * depth + 4, u32(FIRST_EDGES + 4 * node))
    depth += 1


def close_component(height: int) -> None:
    global opened, ordered, longest_loop
    mark = LOOPS if opened > height else 0
    for at in range(height - 1, opened):
        node = u32(OPEN + 4 * at)
        mark |= u8(MOVERS + node) & ENDED >= UNEXPLORED
        for edge in range(u32(FIRST_EDGES + 4 * node), u32(FIRST_EDGES + 4 * node + 4)):
            target = u32(EDGES + 4 * edge)
            if target == node + 1:
                mark |= LOOPS
            elif not target or target == BARRED or (target < BARRED and u8(MARKS + target - 1) & CAN_STOP):
                mark |= CAN_STOP
    if mark & LOOPS and opened - height >= longest_loop:
        longest_loop = opened - height + 1
    while opened >= height:
        opened -= 1
        node = u32(OPEN + 4 * opened)
        set32(SCRATCH + 4 * node, LAST)
        set8(MARKS + node, mark)
        set32(ORDER + 4 * ordered, node if opened >= height else node + LAST)
        ordered += 1


def components(situations: int) -> int:
    """Tarjan's method. ORDER gets each component after all that it leads to, and MARKS says where play can stop.

    SCRATCH has to be clear.
    """
    global root, depth, fuel
    while (depth or root < situations) and fuel > 0:
        fuel -= 40
        if not depth:
            if not u32(SCRATCH + 4 * root):
                visit(root)
            root += 1
        else:
            frame = PATH + 8 * depth - 8
            node = u32(OPEN + 4 * u32(frame) - 4)
            edge = u32(frame + 4)
            if edge >= u32(FIRST_EDGES + 4 * node + 4):
                depth -= 1
                if u32(SCRATCH + 4 * node) == u32(frame):
                    close_component(u32(frame))
            else:
                target = u32(EDGES + 4 * edge)
                link = u32(SCRATCH + 4 * target - 4) if target and target < BARRED else LAST
                if not link:
                    visit(target - 1)  # the same edge is looked at again afterwards
                else:
                    set32(frame + 4, edge + 1)
                    if link < u32(SCRATCH + 4 * node):
                        set32(SCRATCH + 4 * node, link)
    return not depth and root == situations


def seal(expanded: int, situations: int) -> None:
    """Makes leaves of the situations whose moves are not known."""
    for node in range(expanded, situations):
        set8(MOVERS + node, UNEXPLORED)


def first_without(mark: int, situations: int) -> int:
    for node in range(situations):
        if not u8(MARKS + node) & mark:
            return node
    return -1


def must_leave(node: int) -> int:
    """Whether every move may lead on to where play must."""
    edge = u32(FIRST_EDGES + 4 * node)
    while edge < u32(FIRST_EDGES + 4 * node + 4):
        end = past(edge)
        may = 0
        for at in range(edge, end):
            target = u32(EDGES + 4 * at)
            may |= not target or target == BARRED or (target < BARRED and u8(MARKS + target - 1) & MUST_LEAVE)
        if not may:
            return 0
        edge = end
    return 1


def attract() -> int:
    """Spreads MUST_LEAVE. If it comes to be everywhere, the nodes that lacked it hold no end component."""
    global cursor
    while cursor < ordered and fuel > 0:
        at = cursor
        word = 0
        changed = 0
        left = 0
        while word < LAST:
            word = u32(ORDER + 4 * at)
            at += 1
            if not u8(MARKS + word % LAST) & MUST_LEAVE:
                if must_leave(word % LAST):
                    set8(MARKS + word % LAST, u8(MARKS + word % LAST) | MUST_LEAVE)
                    changed = 1
                else:
                    left = 1
        if not (changed and left):
            cursor = at
    return cursor == ordered


def reach(node: int) -> None:
    global opened
    if not u8(MARKS + node) & REACHED:
        set8(MARKS + node, u8(MARKS + node) | REACHED)
        set32(REACHING + 4 * opened, node)
        opened += 1


def forget_reach() -> None:
    for at in range(ordered):
        node = u32(ORDER + 4 * at) % LAST
        set8(MARKS + node, u8(MARKS + node) & 255 - REACHED)


def ends_well() -> int:
    """Whether the CHOICES, from the nodes given to `reach`, lead to no fault and to no situation that is stuck."""
    global opened
    is_well = 1
    while opened:
        opened -= 1
        node = u32(REACHING + 4 * opened)
        if u8(MOVERS + node) & ENDED >= UNEXPLORED:
            is_well &= u8(MOVERS + node) == ENDED
        else:
            for edge in range(u32(CHOICES + 4 * node), past(u32(CHOICES + 4 * node))):
                is_well &= u32(EDGES + 4 * edge) > 0
                if u32(EDGES + 4 * edge) and u32(EDGES + 4 * edge) < BARRED:
                    reach(u32(EDGES + 4 * edge) - 1)
    return is_well
