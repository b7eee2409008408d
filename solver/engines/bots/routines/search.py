"""Monte Carlo tree search, in which each side chooses for its own utility, with its habits as priors (PUCT).

With nothing hidden, a node is a situation. With secrets, it is what its mover knows, and each simulation starts from
the searcher's belief (information-set search). Orders that others have just sealed are decided again within the search,
and at sealed orders a side plays its average so far half the time (Smooth UCT), so that play can be mixed.
"""

from .....executor.compiler.language import i32, i64, set64
from .....executor.native.library import load
from .beliefs import ONLY_OPEN, TRIAL, agreed, agrees, belief, fits, hear, mend, stir
from .dice import ACTION, MOVER, chance, trade
from .sights import glance, learnt, options_key, situation_key
from .turns import (
    ACTIONS,
    ANYONE,
    DREAM,
    ENDED,
    HALTED,
    IS_SEALED,
    ONE,
    OPTIONS,
    REAL,
    ROW,
    SET_UP,
    SIDES,
    SIGHT,
    STATE,
    STEP,
    STUCK,
    UNDEFINED,
    UNFINISHED,
    UNPAID,
    UTILITIES,
    by_habit,
    copy_move,
    ended,
    faulty_move,
    gather,
    make,
    mover,
    note,
    note_faulty_move,
    over,
    place_of,
    row_of,
    weigh,
)

HAS_SECRETS: int
TREE: int
NODES: int
NODES_END: int
PATH: int  # for each choice in the tree: the node, the edge and the mover
KEYS: int  # what each side knows

# A node has VISITS and TOTAL too, and then its edges.
VISITS = 0
TOTAL = 8
MEAN = 16
PRIOR = 24
EDGE = 32

CURIOSITY = 6000  # a sixteenth of the weight of exploration, in utility
BY_HABIT = 3  # the first visits of a node
MOST_UNSEALED = 8
WARM_UP = 24  # steps of the Markov chain
MOST_TRIES = 20000  # to mend a belief, without getting further

all_weight: int
is_moot: int
horizon = 0  # moves of one simulation
now = 0  # the steps of the real line
searcher = 0
choices_key = 0
anchor = 0  # the first step that a simulation makes
simulations = 0
left = 0
tries = 0
furthest = 0
mask = 0
node_top = 0
root = 0
is_sealed = 0
peeks = 0  # a bit for each side whose options hung on what it could not see


def square_root(number: int) -> int:
    """In sixteenths."""
    number <<= 8
    guess = 16
    while guess * guess * 4 <= number:
        guess *= 2
    guess = guess + number // guess >> 1
    return guess + number // guess >> 1


def plant() -> None:
    global mask, node_top, root, left
    mask = 15
    while mask < 2 * simulations * (now - anchor + 1):
        mask = 2 * mask + 1
    for at in range(mask + 1):
        set64(TREE + 16 * at + 8, 0)
    node_top = NODES
    root = 0
    left = simulations


def has_sealed(count: int) -> int:
    for option in range(count):
        if i64(ACTIONS + ROW * i32(i64(OPTIONS + 16 * option)) + IS_SEALED):
            return 1
    return 0


def ponder(length: int, count: int, strength: int) -> None:
    """Starts a search among the mover's options."""
    global now, searcher, choices_key, anchor, simulations, tries, furthest, is_sealed
    now = length
    anchor = length
    searcher = mover
    simulations = strength
    tries = 0
    is_sealed = 0
    if HAS_SECRETS:
        choices_key = options_key(count)
        is_sealed = has_sealed(count)
        hear(mover, length)
        furthest = agreed
        tries = MOST_TRIES
        while anchor > now - MOST_UNSEALED and i64(row_of(belief + STEP * (anchor - 1)) + IS_SEALED):
            if i64(belief + STEP * (anchor - 1) + MOVER) == mover:
                break
            anchor -= 1
    plant()


def expand(count: int) -> int:
    """The priors are shaken a little, so that the order of the file decides nothing."""
    global node_top
    node = node_top
    if node + EDGE * (count + 1) > NODES_END:
        return 0
    node_top += EDGE * (count + 1)
    set64(node + VISITS, 0)
    set64(node + TOTAL, 0)
    set64(node + MEAN, 0)
    for option in range(count):
        edge = node + EDGE * (option + 1)
        set64(edge + VISITS, 0)
        set64(edge + TOTAL, 0)
        share = i64(OPTIONS + 16 * option + 8) * 49152 // all_weight + 16384 // count
        set64(edge + PRIOR, share * (240 + chance(32)) + 256 >> 8)
    return node


def by_visits(node: int, count: int, doubt: int) -> int:
    """An option at random, by its visits, but none whose mean is more than `doubt` below the node's."""
    total = 0
    chosen = -1
    for option in range(count):
        edge = node + EDGE * (option + 1)
        visits = i64(edge + VISITS)
        if visits and i64(edge + MEAN) + doubt >= i64(node + MEAN):
            total += visits
            chosen = option if chance(total) < visits else chosen
    return chosen


def select(node: int, count: int) -> int:
    visits = i64(node + VISITS)
    if visits < BY_HABIT:
        return by_habit()
    reach = CURIOSITY * square_root(visits)
    if HAS_SECRETS and visits > 2 * count and has_sealed(count):
        if chance(2):
            return by_visits(node, count, 4096 * ONE)
        reach //= 6  # what is tried counts towards the mix
    best = UNDEFINED
    chosen = 0
    for option in range(count):
        edge = node + EDGE * (option + 1)
        tried = i64(edge + VISITS)
        score = i64((edge if tried else node) + MEAN) + (reach * i64(edge + PRIOR) >> 16) // (tried + 1)
        if score > best:
            best = score
            chosen = option
    return chosen


def narrow(count: int, step: int) -> int:
    """Keeps the options that look like the step."""
    global all_weight
    kept = 0
    all_weight = 0
    for option in range(count):
        if fits(option, step, ONLY_OPEN):
            set64(OPTIONS + 16 * kept, i64(OPTIONS + 16 * option))
            set64(OPTIONS + 16 * kept + 8, i64(OPTIONS + 16 * option + 8))
            all_weight += i64(OPTIONS + 16 * kept + 8)
            kept += 1
    return kept


def back_up(depth: int) -> None:
    for at in range(depth):
        node = i64(PATH + 24 * at)
        edge = i64(PATH + 24 * at + 8)
        utility = i64(UTILITIES + 8 * i64(PATH + 24 * at + 16))
        set64(node + TOTAL, i64(node + TOTAL) + utility)
        set64(edge + TOTAL, i64(edge + TOTAL) + utility)
        set64(node + MEAN, over(i64(node + TOTAL), i64(node + VISITS)))
        set64(edge + MEAN, over(2 * i64(edge + TOTAL) + i64(node + MEAN), 2 * i64(edge + VISITS) + 1))


def simulate() -> None:
    global root, anchor, peeks
    line = belief if HAS_SECRETS else REAL
    load(line + STEP * (anchor - 1) + STATE, 1)
    if HAS_SECRETS:
        glance(KEYS, -1)
        trade(UNDEFINED, UNDEFINED)
    number = anchor
    depth = 0
    in_tree = 1
    how = ENDED
    while not ended():
        step = DREAM + STEP * number
        count = gather(i64(line + STEP * number + MOVER) if number < now else searcher if number == now else ANYONE)
        if faulty_move:
            note_faulty_move(line, anchor, number)
        if number < now:
            copy_move(step, line + STEP * number)
            count = narrow(count, step)
        if HAS_SECRETS and number == now and options_key(count) != choices_key:
            peeks |= 1 << searcher
            return
        if not count or number >= now + horizon:
            how = UNFINISHED if count else HALTED if faulty_move else STUCK
            break
        node = 0
        if in_tree and count > 1 and mover < SIDES:
            key = i64(KEYS + 8 * mover) ^ options_key(count) if HAS_SECRETS else situation_key() ^ mover
            place = place_of(TREE, mask, key)
            if not i64(place):
                set64(place, expand(count))
                in_tree = number < now
            node = i64(place)
        option = select(node, count) if node else by_habit() if count > 1 else 0
        if node:
            root = node if number == now else root
            edge = node + EDGE * (option + 1)
            set64(node + VISITS, i64(node + VISITS) + 1)  # at once, so that a circle is left again
            set64(edge + VISITS, i64(edge + VISITS) + 1)
            set64(PATH + 24 * depth, node)
            set64(PATH + 24 * depth + 8, edge)
            set64(PATH + 24 * depth + 16, mover)
            depth += 1
        number += 1
        if not make(option, step, number <= now):
            note(i64(step + ACTION), line, anchor, number)
            how = HALTED
            break
        if HAS_SECRETS and in_tree:
            glance(TRIAL + SIGHT, -1)
            if number <= now and not agrees(number - 1, TRIAL + SIGHT):  # that order has been shown since
                anchor = number
                plant()
                return
            for side in range(SIDES):
                set64(KEYS + 8 * side, learnt(i64(KEYS + 8 * side), step, i64(TRIAL + SIGHT + 8 * side), side))
    how = weigh(how, 1)
    if how == STUCK or how == UNPAID:
        note(SET_UP + how, line, anchor, number)
    back_up(depth)


def think() -> int:
    """A little more of the search. Gives whether it is over."""
    global left, tries, furthest
    if HAS_SECRETS and agreed < now:
        mend()
        tries = MOST_TRIES if agreed > furthest else tries - 1
        furthest = agreed if agreed > furthest else furthest
        for _ in range(WARM_UP if agreed == now else 0):
            stir(now)
        return tries < 0 and agreed < now
    if HAS_SECRETS:
        stir(now)
    left -= 1
    simulate()
    return left <= 0


def conclude(count: int) -> int:
    """The option with the best mean that can be relied on; or among sealed orders, one by lot. Below 0 if lost."""
    global is_moot
    if not root:
        return -1
    is_moot = i64(root + VISITS) > 2 * count
    most = 0
    best = UNDEFINED
    chosen = 0
    for option in range(count):
        edge = root + EDGE * (option + 1)
        if i64(edge + VISITS):
            is_moot &= i64(edge + MEAN) == i64(root + MEAN)
            most = i64(edge + VISITS) if i64(edge + VISITS) > most else most
            score = i64(edge + MEAN) - 8 * ONE // square_root(i64(edge + VISITS))
            if score > best:
                best = score
                chosen = option
    drawn = by_visits(root, count, 12 * ONE // square_root(most)) if (is_sealed or anchor < now) and most > 8 else -1
    return chosen if drawn < 0 else drawn
