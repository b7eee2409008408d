"""Simulated annealing. Rules may be broken at a price, which rises while they are, and falls while all are met.

The heat follows the share of the losses that are accepted, so the size of the scores does not matter.
"""

from .....executor.compiler.language import i64, set64
from .....executor.native.library import below
from .pushing import any_place, assign, chain, push, vary
from .values import DATA, NODE, settle, undo

# The fields of the record that is a variable's DATA. Each list holds variables, after its length.
KIN = 0  # those of its name
NEAR = 8  # those of its name on neighbouring spaces
MATE = 16  # in a ring: the next that has the same key and another name

UNIT = 4096  # of energy, in one point of score
DEAREST = 0x400000000
MOST_REPAIRS = 6
STAGES = 24  # of one cooling, each of which accepts a fifth less

fuel: int
trail: int
penalty: int
broken: int
steps: int
move: int
effort: int

variables = 0  # a list
graphs = 0  # a list
rules = 0  # nodes, one after another
rules_end = 0
score = 0  # a node
logs = 0  # 1024 draws from an exponential distribution, times 1024
best = 0  # for each variable
floor = 0  # the best score
most_steps = 0

heat = 4096
share = 0  # of the losses that are to be accepted, in 65536ths
losses = 0
accepted = 0
coolings = 0
stage = 24
stage_left = 0
stage_length = 0


def drawn(items: int) -> int:
    return i64(items + 8 + 8 * below(i64(items)))


def pair(first: int, kind: int) -> int:
    """Swaps two variables, or for kind 1 copies one to the other. Half the time their mates do the same."""
    near = i64(i64(first + DATA) + NEAR)
    others = near if i64(near) and (kind or not below(3)) else i64(i64(first + DATA) + KIN)
    second = drawn(others)
    for _ in range(8):
        if i64(second) == i64(first):
            second = drawn(others)
    with_mates = below(2)
    start = first
    has_changed = 0
    while first:
        value = i64(first)
        has_changed |= assign(first, i64(second))
        if not kind:
            assign(second, value)
        first = i64(i64(first + DATA) + MATE)
        second = i64(i64(second + DATA) + MATE)
        if first == start or not with_mates:
            break
    return has_changed


def propose() -> int:
    kind = below(16)
    if kind < 2 and i64(graphs):
        return chain(any_place(drawn(graphs)), kind)
    if kind < 4 and penalty:
        count = (rules_end - rules) // NODE
        start = below(count)
        for at in range(count):
            if i64(rules + NODE * ((start + at) % count)):
                return push(rules + NODE * ((start + at) % count), 0)
    if kind < 6:
        return push(score, 1)
    variable = drawn(variables)
    if kind < 12:
        return pair(variable, kind < 7)
    if kind == 12:
        vary(i64(i64(variable + DATA) + MATE))
    return vary(variable)


def repair(bottom: int) -> None:
    """Of the rules that this move has made worse."""
    global broken
    for _ in range(MOST_REPAIRS):
        while broken > bottom and not i64(i64(broken - 8)):
            broken -= 8
        if broken == bottom:
            return
        if push(i64(broken - 8), 0):
            settle()
        else:
            broken -= 8


def try_one() -> None:
    global move, effort, steps, trail, broken, penalty, losses, accepted
    move += 1
    effort = 300
    steps = most_steps
    mark = trail
    bottom = broken
    old_penalty = penalty
    old_score = i64(score)
    propose()
    if trail == mark:
        return
    settle()
    if broken > bottom and below(3):
        repair(bottom)
    elif i64(score) < old_score and not below(4) and push(score, 1):
        settle()
    broken = bottom
    if steps > 0:
        note()
    loss = UNIT * (old_score - i64(score)) + penalty - old_penalty
    is_taken = steps > 0 and loss <= heat * i64(logs + 8 * below(1024)) >> 10
    if loss > 0 and i64(score) < old_score:
        losses += 1
        accepted += is_taken
    if is_taken:
        trail = mark
    else:
        undo(mark)
        penalty = old_penalty


def note() -> None:
    global floor
    if not penalty and i64(score) > floor:
        floor = i64(score)
        for at in range(i64(variables)):
            set64(best + 8 * at, i64(i64(variables + 8 + 8 * at)))


def reprice() -> None:
    global penalty
    total = 0
    for at in range((rules_end - rules) // NODE):
        rule = rules + NODE * at
        price = i64(rule + DATA)
        if i64(rule):
            price += price // 16 + 1
        elif price > 16:
            price -= price // (512 if penalty else 32)
        set64(rule + DATA, price if price < DEAREST else DEAREST)
        total += i64(rule + DATA) * i64(rule)
    penalty = total


def cool() -> None:
    """Coolings are as long as the terms of Luby's kind of sequence: mostly short, and now and then much longer."""
    global heat, losses, accepted, share, stage, stage_left, stage_length, coolings
    if losses > 100 and (accepted > 4 or losses * share > 0x40000):
        if accepted << 16 > losses * share:
            heat -= heat // 8
        elif heat < DEAREST:
            heat += heat // 8 + 1
        losses = 0
        accepted = 0
    stage_left -= 1
    if stage_left < 0:
        stage += 1
        share -= share // 5
        if stage >= STAGES:
            coolings += 1
            stage = 0
            share = 0x4000 >> below(3)
            stage_length = (8 + i64(variables) // 4) * (coolings & -coolings)
        stage_left = stage_length


def begin() -> int:
    """Every node is waiting in its queue."""
    global steps, trail, broken
    mark = trail
    bottom = broken
    steps = most_steps
    settle()
    trail = mark
    broken = bottom
    if steps > 0:
        note()
    return steps > 0


def anneal() -> int:
    while fuel > 0:
        try_one()
        if not move & 63:
            reprice()
            cool()
    return 0
