"""Moves by backtracing: to make a term higher or lower, go down through its parts to variables that would do it."""

from .....executor.compiler.language import i64, set64
from .....executor.native.library import below
from .graphs import (
    ARC,
    ARCS,
    ARCS_END,
    COST,
    FAR,
    IS_OPEN,
    MARK,
    ORIGIN,
    PLACE,
    PLACES,
    PLACES_END,
    TARGET,
    WAY_IN,
    measure,
)
from .values import (
    AND,
    AT_MOST,
    CASE,
    COUNT,
    DATA,
    EQUALS,
    HIGH,
    IF,
    LOW,
    MAX,
    OP,
    OR,
    PARTS,
    RESULT,
    SAME,
    TIMES,
    TOTAL,
    TRAIL,
    VAR,
    WAYS,
    change,
    part,
)

move = 1  # a variable's TOTAL is the last move that set it, and no move sets one twice
effort = 0  # nodes that may still be visited
pending = 0  # the top of a stack of arcs


def assign(variable: int, value: int) -> int:
    """Like all that follow, it gives whether it has changed something."""
    if i64(variable + TOTAL) == move or value == i64(variable):
        return 0
    if value < i64(variable + LOW) or value > i64(variable + HIGH):
        return 0
    set64(variable + TOTAL, move)
    change(variable, value)
    return 1


def can_go(node: int, up: int) -> int:
    if i64(node + OP) == VAR and i64(node + TOTAL) == move:
        return 0
    return i64(node) != i64(node + (HIGH if up else LOW))


def aim(node: int, value: int) -> int:
    if i64(node + OP) == VAR:
        return assign(node, value)
    return value != i64(node) and push(node, value > i64(node))


def vary(node: int) -> int:
    size = i64(node + HIGH) - i64(node + LOW)
    if i64(node + OP) == VAR and (size < 16 or below(2)):
        return assign(node, i64(node + LOW) + (i64(node) - i64(node + LOW) + 1 + below(size)) % (size + 1))
    up = below(2)
    return push(node, up if can_go(node, up) else not up)


def push(node: int, up: int) -> int:
    global effort
    effort -= 1
    if effort < 0 or not can_go(node, up):
        return 0
    op = i64(node + OP)
    if op == VAR:
        room = i64(node + HIGH) - i64(node) if up else i64(node) - i64(node + LOW)
        step = 1 + below(1 + (room - 1 >> below(1 + (room > 16) * 12)))
        return assign(node, i64(node) + (step if up else -step))
    if op == (AND if up else OR):
        has_changed = 0
        for at in range(i64(node + COUNT)):
            has_changed |= push(part(node, at), up)
        return has_changed
    if op <= OR:
        return push_one(node, up)
    first = part(node, 0) if i64(node + COUNT) else 0
    if op == AT_MOST:
        return push(first, not up)
    if op == EQUALS:
        return aim(first, i64(node + DATA)) if up else vary(first)
    if op == IF or op == CASE:  # noqa: SIM109
        return push_choice(node, up)
    if op == MAX:
        return push_most(node, up)
    if op == TIMES:
        at = below(2)
        return push(part(node, at), up == (i64(part(node, 1 - at)) >= 0))
    if op == SAME:
        return route(part(first, 0), i64(first + DATA), i64(part(node, 1) + DATA), up)
    if op == RESULT and i64(first + OP) == WAYS:
        return route(first, i64(i64(first + DATA) + PLACES), i64(node + DATA), not up)
    if op == RESULT:
        return chain(i64(node + DATA), below(2))
    return chain(any_place(node), up) if op == TRAIL else push(first, up)


def push_one(node: int, up: int) -> int:
    """Some part that can help. A few are drawn before the rest are gone through, so that none is favoured."""
    count = i64(node + COUNT)
    at = 0
    for tried in range(count + 16):
        at = below(count) if tried < 16 else (at + 1) % count
        pair = i64(node + PARTS) + 16 * at
        way = up if i64(pair + 8) >= 0 else not up
        if can_go(i64(pair), way) and push(i64(pair), way):
            return 1
        if effort < 0 or count == 1:
            break
    return 0


def push_choice(node: int, up: int) -> int:
    """Another branch that is better already, or else the present one."""
    index = part(node, 0)
    options = i64(node + COUNT) - 1
    is_if = i64(node + OP) == IF
    present = 1 - i64(index) if is_if else i64(index) - i64(node + DATA)
    if below(2) and push(part(node, 1 + present), up):
        return 1
    start = below(options)
    for tried in range(options + 8):
        at = below(options) if tried < 8 else (start + tried) % options
        value = i64(part(node, 1 + at))
        if value > i64(node) if up else value < i64(node):
            if aim(index, 1 - at if is_if else i64(node + DATA) + at):
                return 1
            break
    return push(part(node, 1 + present), up) or vary(index)


def push_most(node: int, up: int) -> int:
    count = i64(node + COUNT)
    start = below(count)
    for tried in range(count):
        other = part(node, (start + tried) % count)
        if i64(other) == i64(node) and push(other, up):
            return 1
    return up and push(part(node, start), 1)


def any_place(node: int) -> int:
    graph = i64(node + DATA)
    return i64(graph + PLACES) + PLACE * below((i64(graph + PLACES_END) - i64(graph + PLACES)) // PLACE)


def ease(arc: int, is_wanted: int) -> int:
    return push(i64(arc + IS_OPEN), is_wanted) or push(i64(arc + COST), not is_wanted)


def route(node: int, start: int, goal: int, is_wanted: int) -> int:
    """Opens all of some short way, or blocks one arc of the present way."""
    global pending
    measure(i64(node + DATA), start, is_wanted, is_wanted * (2 << below(4)))
    if i64(goal + MARK) == FAR:
        return 0
    first = pending
    while i64(goal + WAY_IN):
        set64(pending, i64(goal + WAY_IN))
        goal = i64(i64(pending) + ORIGIN)
        pending += 8
    count = (pending - first) // 8
    has_changed = 0
    for at in range(count):
        if is_wanted:
            has_changed |= ease(i64(first + 8 * at), 1)
        elif not has_changed:
            has_changed = ease(i64(first + 8 * below(count)), 0)
    pending = first
    return has_changed


def chain(place: int, is_opened: int) -> int:
    """Opens or closes the arcs of a short walk."""
    has_changed = 0
    for _ in range(1 + below(1 + below(6))):
        count = (i64(place + ARCS_END) - i64(place + ARCS)) // ARC
        for _tried in range(2 * count):
            arc = i64(place + ARCS) + ARC * below(count)
            if ease(arc, is_opened):
                has_changed = 1
                place = i64(arc + TARGET)
                break
    return has_changed
