"""Simulated annealing. Rules may be broken at a price, which rises while they are, and falls while all are met.

The heat follows the share of the losses that are accepted, so the size of the scores does not matter.
"""

from .....executor.compiler.language import i64, set64
from .....executor.native.library import below
from .pushing import any_place, assign, chain, push, vary
from .values import COUNT, DATA, NODE, settle, undo

# The fields of the record that is a variable's DATA. Each list holds variables, after its length.
KIN = 0  # those of its name
NEAR = 8  # those of its name on neighbouring spaces
MATE = 16  # in a ring: the next that is about the same space or piece
PEERS = 24  # those that say the same about other spaces or pieces

UNIT = 4096  # of energy, in one point of score
DEAREST = 0x400000000
MOST_REPAIRS = 6
KINDS = 16  # of moves: eight ways to begin, each with repairs or without
RISE = 32  # a price changes by one part in so many
FALL = 256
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
merits = 0  # for each kind of move: its recent successes, and its recent work

heat = 4096
dearest = 0
share = 0  # of the losses that are to be accepted, in 65536ths
losses = 0
accepted = 0
coolings = 0
stage = 24
stage_left = 0
stage_length = 0


def drawn(items: int) -> int:
    return i64(items + 8 + 8 * below(i64(items)))


def pair(first: int, is_copy: int, with_mates: int) -> None:
    """Swaps two variables, or copies one to the other."""
    near = i64(i64(first + DATA) + NEAR)
    is_near = i64(near) and (is_copy or not below(3))
    others = near if is_near else i64(i64(first + DATA) + (PEERS if with_mates else KIN))
    second = drawn(others)
    for _ in range(8):
        if i64(second) == i64(first):
            second = drawn(others)
    start = first
    while first:
        value = i64(first)
        assign(first, i64(second))
        if not is_copy:
            assign(second, value)
        first = i64(i64(first + DATA) + MATE)
        second = i64(i64(second + DATA) + MATE)
        if first == start or not with_mates:
            break


def propose(kind: int) -> None:
    variable = drawn(variables)
    if kind < 4:
        pair(variable, kind & 1, kind & 2)
    elif kind == 4 and i64(graphs):
        chain(any_place(drawn(graphs)), below(2))
    elif kind == 5 and penalty and below(2):
        count = (rules_end - rules) // NODE
        at = below(count)
        while not i64(rules + NODE * at):
            at = (at + 1) % count
        push(rules + NODE * at, 0)
    elif kind == 5:
        push(score, 1)
    else:
        vary(variable)
        if kind == 6:
            vary(i64(i64(variable + DATA) + MATE))


def chosen_kind() -> int:
    """The best of three, by how often each has changed the score for its work."""
    first = merits + 16 * below(KINDS)
    for _ in range(2):
        other = merits + 16 * below(KINDS)
        first = other if i64(other) * i64(first + 8) > i64(first) * i64(other + 8) else first
    return (first - merits) // 16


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


def try_one(kind: int) -> int:
    """Gives whether the score has changed, or where there is none, the penalty."""
    global move, effort, steps, trail, broken, penalty, losses, accepted
    move += 1
    effort = 300
    steps = most_steps
    mark = trail
    bottom = broken
    old_penalty = penalty
    old_score = i64(score)
    propose(kind >> 1)
    if trail == mark:
        return 0
    settle()
    if kind & 1 and broken > bottom:
        repair(bottom)
    elif kind & 1 and i64(score) < old_score and push(score, 1):
        settle()
    broken = bottom
    if steps > 0:
        note()
    loss = UNIT * (old_score - i64(score)) + penalty - old_penalty
    is_taken = steps > 0 and loss <= heat * i64(logs + 8 * below(1024)) >> 10
    if loss > 0 and i64(score) < old_score and penalty == old_penalty:
        losses += 1
        accepted += is_taken
    if is_taken:
        trail = mark
    else:
        undo(mark)
        penalty = old_penalty
    return is_taken and (i64(score) != old_score if i64(score + COUNT) else penalty != old_penalty)


def note() -> None:
    global floor
    if not penalty and i64(score) > floor:
        floor = i64(score)
        for at in range(i64(variables)):
            set64(best + 8 * at, i64(i64(variables + 8 + 8 * at)))


def reprice() -> None:
    """Once any price is too high, all are halved."""
    global penalty, dearest
    shift = dearest > DEAREST
    total = 0
    dearest = 0
    for at in range((rules_end - rules) // NODE):
        rule = rules + NODE * at
        price = i64(rule + DATA) + 1 >> 1 if shift else i64(rule + DATA)
        if i64(rule):
            price += price // RISE + 1
        elif not penalty:
            price -= price // FALL
        set64(rule + DATA, price)
        total += i64(rule) * price
        dearest = price if price > dearest else dearest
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
        merit = merits + 16 * chosen_kind()
        before = fuel
        is_useful = try_one((merit - merits) // 16)
        set64(merit, i64(merit) - i64(merit) // 512 + 4096 * is_useful)
        set64(merit + 8, i64(merit + 8) - i64(merit + 8) // 512 + before - fuel)
        if not move & 63:
            reprice()
            cool()
    return 0
