"""The native searches, in the small language of `executor/native/language.py`. This file is parsed, never imported.

Each exported routine works until `fuel` runs out, gives whether it is done, and goes on from there when called again.

A situation's moves are a run of four-byte words in EDGES. A word below WEIGHT is a node: 0 for a fault, and else 1 more
than a situation's number. A move with one result is just its node. Any other is CHANCE + the count of its results,
and then a node and WEIGHT + its weight for each.
"""

from collections.abc import Callable

from ....executor.native.language import clear, give_up, i64, set8, set32, set64, u8, u32

# The rulebook's own code.
pack: Callable[[int], None]
unpack: Callable[[int], None]
save: Callable[[], None]
restore: Callable[[], None]
ended: Callable[[], int]
expand: Callable[[], None]
settle: Callable[[], None]
question: Callable[[int], int]  # whether the condition holds; if so, the subjects are written at that address

# Sizes, and the address of each array.
WORDS: int  # in a packed situation
MOST_SITUATIONS: int
MOST_EDGES: int
SITES: int
COLUMNS: int  # a question's subjects
MOST_ROWS: int
STATES: int
PARENTS: int
FIRST_EDGES: int
MOVERS: int
EDGES: int
TABLE: int
FIRST_USES: int
FIRST_FAULTS: int
RECENT: int
LANDMARK: int  # two packed situations
MARKS: int
ORDER: int
SCRATCH: int  # each routine that uses it spoils it for the others
ROWS: int
ROW_TABLE: int
ROW_FIRSTS: int

WEIGHT = 0x40000000
CHANCE = 0x80000000
LAST = 0x80000000  # in ORDER: the last of a component
INDEX = 0x7FFFFFF  # the rest of a word in a hash table is a part of the hash
NO_MOVER = 128  # in MOVERS: some move has no `by`. The other bits say who has the rest.
SEVERAL = 125
STUCK = 126
ENDED = 127
CAN_STOP = 1  # in MARKS
MUST_LEAVE = 2

fuel = 0
hazard = 0
entry = 0  # the action or trigger at work
strayed = 0
count = 0
expanded = 0
edges = 0
slots = 1024
first_stuck = -1
last_dead_end = -1
heaviest = 1
mover = 0
move_start = 0
move_weight = 0


def floor_div(top: int, bottom: int) -> int:
    if bottom < 0:
        return floor_div(-top, -bottom)
    return top // bottom if top >= 0 else -((bottom - 1 - top) // bottom)


def floor_mod(top: int, bottom: int) -> int:
    return top - bottom * floor_div(top, bottom)


def is_one_group(marks: int, size: int, links: int, width: int) -> int:
    """Flood fill from the first marked space. The four bytes for each space that follow the marks are its stack."""
    groups = 0
    for first in range(size):
        height = u8(marks + first)
        groups += height
        set8(marks + first, 0)
        set32(marks + size, first)
        while height:
            height -= 1
            row = links + 4 * width * u32(marks + size + 4 * height)
            for at in range(u32(row)):
                other = u32(row + 4 + 4 * at)
                if u8(marks + other):
                    set8(marks + other, 0)
                    set32(marks + size + 4 * height, other)
                    height += 1
    return groups < 2


def hashed(address: int, words: int) -> int:
    mixed = 0
    for at in range(words):
        mixed = (mixed ^ i64(address + 8 * at)) * 0x2545F4914F6CDD1D
        mixed ^= mixed >> 32
    mixed *= 0x2545F4914F6CDD1D
    return mixed ^ mixed >> 29


def lodge(table: int, size: int, items: int, words: int, number: int) -> int:
    """Open addressing: the number of the first item that equals this one, which is entered if it is new."""
    address = items + 8 * words * number
    mixed = hashed(address, words)
    tag = mixed >> 59 << 27
    slot = mixed & size - 1
    while u32(table + 4 * slot):
        held = u32(table + 4 * slot) ^ tag
        if held <= INDEX:
            other = items + 8 * words * (held - 1)
            at = 0
            while at < words and i64(other + 8 * at) == i64(address + 8 * at):
                at += 1
            if at == words:
                return held - 1
        slot = slot + 1 & size - 1
    set32(table + 4 * slot, tag | number + 1)
    return number


def refill(table: int, size: int, items: int, words: int, total: int) -> None:
    clear(table, 4 * size)
    for number in range(total):
        lodge(table, size, items, words, number)


def intern(parent: int) -> int:
    """The number of the situation at hand."""
    global count, slots, fuel
    fuel -= 150
    pack(STATES + 8 * WORDS * count)
    number = lodge(TABLE, slots, STATES, WORDS, count)
    if number == count:
        if count + 1 == MOST_SITUATIONS:
            give_up()
        set32(PARENTS + 4 * count, parent)
        count += 1
        if 4 * count > 3 * slots:
            slots *= 2
            refill(TABLE, slots, STATES, WORDS, count)
    return number


def put(word: int) -> None:
    global edges
    if edges == MOST_EDGES:
        give_up()
    set32(EDGES + 4 * edges, word)
    edges += 1


def note_use(number: int) -> None:
    if not u32(FIRST_USES + 4 * number):
        set32(FIRST_USES + 4 * number, expanded + 1)


def note_fault() -> None:
    global hazard
    if not u32(FIRST_FAULTS + 4 * (entry * SITES + hazard)):
        set32(FIRST_FAULTS + 4 * (entry * SITES + hazard), expanded + 1)
    hazard = 0


def goes_round(firings: int) -> int:
    """Brent's method: whether the triggers have come back to where they were at the last power of two."""
    pack(LANDMARK + 8 * WORDS)
    is_same = firings > 64
    for at in range(WORDS):
        is_same &= i64(LANDMARK + 8 * at) == i64(LANDMARK + 8 * (WORDS + at))
    if not firings & firings - 1:
        pack(LANDMARK)
    return is_same


def faulty_move() -> None:
    note_fault()
    put(0)


def begin_move(action: int, by: int) -> None:
    global mover, move_start, move_weight
    note_use(action)
    if not by:
        mover |= NO_MOVER
    elif mover & ENDED != by:
        mover = mover & NO_MOVER | (SEVERAL if mover & ENDED else by)
    move_start = edges
    move_weight = 0
    put(CHANCE)


def result(action: int, weight: int) -> None:
    """Equal results of one move are mostly merged, by a small table of where each was last put."""
    global entry, move_weight
    entry = action
    node = 0
    if not hazard:
        settle()
    if hazard:
        note_fault()
    else:
        node = intern(expanded) + 1
    restore()
    move_weight += weight
    if move_weight >= WEIGHT:
        give_up()
    at = u32(RECENT + 4 * (node & 4095))
    if at > move_start and at < edges and u32(EDGES + 4 * at) == node:
        set32(EDGES + 4 * at + 4, u32(EDGES + 4 * at + 4) + weight)
    else:
        set32(RECENT + 4 * (node & 4095), edges)
        put(node)
        put(WEIGHT + weight)


def end_move(action: int) -> None:
    global edges, heaviest
    if hazard:
        result(action, 1)
    results = (edges - move_start) // 2
    if results == 1:
        set32(EDGES + 4 * move_start, u32(EDGES + 4 * move_start + 4))
        edges = move_start + 1
    else:
        set32(EDGES + 4 * move_start, CHANCE + results)
        heaviest = move_weight if move_weight > heaviest else heaviest


def explore(until: int) -> int:
    """Breadth-first search, as far as the situation before `until`."""
    global expanded, mover, first_stuck, last_dead_end
    while expanded < until and fuel > 0:
        unpack(STATES + 8 * WORDS * expanded)
        mover = ENDED
        if not ended():
            mover = 0
            save()
            expand()
        if edges == u32(FIRST_EDGES + 4 * expanded):
            last_dead_end = expanded
            if mover != ENDED:
                mover = STUCK
                first_stuck = expanded if first_stuck < 0 else first_stuck
        set8(MOVERS + expanded, mover)
        expanded += 1
        set32(FIRST_EDGES + 4 * expanded, edges)
    return expanded == until


seen = 0
met = 0
rows = 0
row_slots = 1024


def scan(until: int, most_rows: int) -> int:
    """Asks the question of each situation, and keeps each distinct row of subjects with the first that shows it."""
    global seen, met, rows, row_slots
    while seen < until and rows < most_rows and fuel > 0:
        unpack(STATES + 8 * WORDS * seen)
        holds = question(ROWS + 8 * COLUMNS * rows)
        if hazard:
            give_up()
        if holds:
            met += 1
            if lodge(ROW_TABLE, row_slots, ROWS, COLUMNS, rows) == rows:
                set32(ROW_FIRSTS + 4 * rows, seen)
                rows += 1
                if rows == MOST_ROWS:
                    give_up()
                if 2 * rows > row_slots:
                    row_slots *= 2
                    refill(ROW_TABLE, row_slots, ROWS, COLUMNS, rows)
        seen += 1
    return seen == until or rows == most_rows


root = 0
depth = 0
opened = 0
ordered = 0


def visit(situation: int) -> None:
    global depth, opened
    set32(SCRATCH + 4 * (count + opened), situation)
    opened += 1
    set32(SCRATCH + 4 * situation, opened)
    frame = SCRATCH + 8 * count + 8 * depth
    set32(frame, opened)
    set32(frame + 4, u32(FIRST_EDGES + 4 * situation))
    depth += 1


def close_component(height: int) -> None:
    global opened, ordered
    mark = 0
    for at in range(height - 1, opened):
        situation = u32(SCRATCH + 4 * (count + at))
        mark |= u8(MOVERS + situation) & ENDED >= STUCK
        for edge in range(u32(FIRST_EDGES + 4 * situation), u32(FIRST_EDGES + 4 * situation + 4)):
            node = u32(EDGES + 4 * edge)
            if node < WEIGHT and (not node or u8(MARKS + node - 1) & CAN_STOP):
                mark = CAN_STOP
    while opened >= height:
        opened -= 1
        situation = u32(SCRATCH + 4 * (count + opened))
        set32(SCRATCH + 4 * situation, LAST)
        set8(MARKS + situation, mark)
        set32(ORDER + 4 * ordered, situation if opened >= height else situation + LAST)
        ordered += 1


def components() -> int:
    """Tarjan's method. ORDER gets each component after all that it leads to, and MARKS says where play can stop.

    SCRATCH, which has to be clear, holds each situation's low link, the open situations, and the path.
    """
    global root, depth, fuel
    while ordered < count and fuel > 0:
        fuel -= 40
        if not depth:
            if not u32(SCRATCH + 4 * root):
                visit(root)
            root += 1
        else:
            frame = SCRATCH + 8 * count + 8 * depth - 8
            situation = u32(SCRATCH + 4 * (count + u32(frame) - 1))
            edge = u32(frame + 4)
            if edge == u32(FIRST_EDGES + 4 * situation + 4):
                depth -= 1
                if u32(SCRATCH + 4 * situation) == u32(frame):
                    close_component(u32(frame))
            else:
                node = u32(EDGES + 4 * edge)
                link = u32(SCRATCH + 4 * node - 4) if node and node < WEIGHT else LAST
                if not link:
                    visit(node - 1)  # the same edge is looked at again afterwards
                else:
                    set32(frame + 4, edge + 1)
                    if link < u32(SCRATCH + 4 * situation):
                        set32(SCRATCH + 4 * situation, link)
    return ordered == count


def first_without(mark: int) -> int:
    for situation in range(count):
        if not u8(MARKS + situation) & mark:
            return situation
    return -1


cursor = 0  # in ORDER: the start of the component at hand


def must_leave(situation: int) -> int:
    """Whether every move may lead on to where play must."""
    edge = u32(FIRST_EDGES + 4 * situation)
    while edge < u32(FIRST_EDGES + 4 * situation + 4):
        word = u32(EDGES + 4 * edge)
        end = edge + 1 + (2 * (word - CHANCE) if word >= CHANCE else 0)
        may = 0
        for at in range(edge, end):
            node = u32(EDGES + 4 * at)
            if node < WEIGHT and (not node or u8(MARKS + node - 1) & MUST_LEAVE):
                may = 1
        if not may:
            return 0
        edge = end
    return 1


def attract() -> int:
    """Marks MUST_LEAVE wherever play stops for sure. If that is everywhere, there is no end component."""
    global cursor
    while cursor < count and fuel > 0:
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
    return cursor == count


def set_payoffs(least: int, most: int, scale: int) -> int:
    """SCRATCH gets a lower and an upper bound for each node, as (worth - least) * scale. A dead end is worth 0."""
    global seen
    set64(SCRATCH, -least * scale)
    set64(SCRATCH + 8, -least * scale)
    while seen < count and fuel > 0:
        low = 0
        high = (most - least) * scale
        if u8(MOVERS + seen) == ENDED or u8(MOVERS + seen) == STUCK:
            unpack(STATES + 8 * WORDS * seen)
            low = ((i64(ROWS) if question(ROWS) else 0) - least) * scale
            high = low
        seen += 1
        set64(SCRATCH + 16 * seen, low)
        set64(SCRATCH + 16 * seen + 8, high)
    return seen == count


def is_contested(player: int) -> int:
    """Whether more than one side may have a move somewhere."""
    for situation in range(count):
        by = u8(MOVERS + situation)
        if by & ENDED == SEVERAL or (by > NO_MOVER and by - NO_MOVER != player):
            return 1
    return 0


def update(situation: int, player: int) -> int:
    """One Bellman step on both bounds, rounded outwards. Gives how far they moved."""
    by = u8(MOVERS + situation) & ENDED
    if by >= STUCK:
        return 0
    sign = 1 if not by or by == player else -1
    low = -0x7FFFFFFFFFFFFFFF
    high = low
    at = EDGES + 4 * u32(FIRST_EDGES + 4 * situation)
    end = EDGES + 4 * u32(FIRST_EDGES + 4 * situation + 4)
    while at < end:
        word = u32(at)
        at += 4
        if word < WEIGHT:
            least = i64(SCRATCH + 16 * word)
            most = i64(SCRATCH + 16 * word + 8)
        else:
            least = 0
            most = 0
            total = 0
            for _ in range(CHANCE, word):
                weight = u32(at + 4) - WEIGHT
                least += weight * i64(SCRATCH + 16 * u32(at))
                most += weight * i64(SCRATCH + 16 * u32(at) + 8)
                total += weight
                at += 8
            least = least // total
            most = (most + total - 1) // total
        low = sign * least if sign * least > low else low
        high = sign * most if sign * most > high else high
    own = SCRATCH + 16 * situation + 16
    moved = sign * low - i64(own) + i64(own + 8) - sign * high
    set64(own, sign * low)
    set64(own + 8, sign * high)
    return moved


def iterate(player: int, still: int) -> int:
    """Interval iteration. Each component is swept until no pair of bounds moves by more than `still`."""
    global cursor
    while cursor < count and fuel > 0:
        at = cursor
        word = 0
        moved = 0
        while word < LAST:
            word = u32(ORDER + 4 * at)
            at += 1
            moved |= update(word % LAST, player) > still
        if not moved:
            cursor = at
    return cursor == count
