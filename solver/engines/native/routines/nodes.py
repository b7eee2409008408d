"""How the state graph lies in memory.

A node is a situation, or from SHARED on a chance move that several situations share. Its moves are a run of four-byte
words in EDGES. A word below BARRED is a target: 0 for a fault, and else 1 more than a node. A move with one result is
just its target. Any other is CHANCE + the place of its weights, and then its targets. At that place in WEIGHTS stand
the number of targets, the sum of the weights, and each weight, in eight bytes each.
"""

from .....executor.compiler.language import give_up, i64, set32, set64, u32
from .table import ITEM_MASK, STIRRING, hashed, is_same, roomy

WORDS: int
SHARED: int  # there are fewer situations than this
STATES: int
PARENTS: int
TABLE: int
FIRST_EDGES: int
EDGES: int
WEIGHTS: int
MOVERS: int
MARKS: int
ORDER: int
SCRATCH: int  # sixteen bytes for each target; each routine that uses it spoils it for the others

BARRED = 0x7FFFFFFF  # a move whose `when` is undefined, which is nobody's to take
CHANCE = 0x80000000
LAST = 0x80000000  # in ORDER: the last of a component

NO_MOVER = 128  # in MOVERS: some move has no `by`. The other bits say who has the rest.
SEVERAL = 123
UNEXPLORED = 124  # from here on, a node has no move that can be taken
HALTED = 125
STUCK = 126
ENDED = 127

CAN_STOP = 1  # in MARKS
LOOPS = 2
MUST_LEAVE = 4
REACHED = 8

fuel: int
count = 0
slots = 1024


def intern(source: int, parent: int) -> int:
    """The number of a packed situation."""
    return intern_hashed(source, hashed(source, WORDS), parent)


def intern_starts(source: int, total: int) -> None:
    for at in range(total):
        intern(source + 8 * WORDS * at, -1)


def intern_hashed(source: int, mixed: int, parent: int) -> int:
    """As `lodge` of `table.py`, written out, since most of a listing's time goes here."""
    global count, slots, fuel
    tag = mixed >> 59 << 27
    slot = mixed & slots - 1
    while u32(TABLE + 4 * slot):
        held = u32(TABLE + 4 * slot) ^ tag
        if held <= ITEM_MASK:
            other = STATES + 8 * WORDS * (held - 1)
            if i64(other) == i64(source) and (WORDS == 1 or is_same(other, source, WORDS)):
                return held - 1
        slot = slot + 1 & slots - 1
    if count + 1 == SHARED:
        give_up()
    for at in range(WORDS):
        set64(STATES + 8 * (WORDS * count + at), i64(source + 8 * at))
    set32(PARENTS + 4 * count, parent)
    count += 1
    set32(TABLE + 4 * slot, tag | count)
    fuel -= 300 if count >> 18 else 50  # a large table misses the caches
    if 4 * count > 3 * slots:
        slots = roomy(TABLE, slots, STATES, WORDS, count)
    return count - 1


def look_ahead(start: int, end: int, size: int) -> int:
    """Hashes some outcomes, and reads where they will be looked up: the waits for memory then overlap."""
    read = 0
    for at in range((end - start) // size):
        outcome = start + size * at
        mixed = 0
        for word in range(WORDS):
            mixed = (mixed ^ i64(outcome + 16 + 8 * word)) * STIRRING
            mixed ^= mixed >> 32
        mixed *= STIRRING
        set64(outcome + 8, mixed ^ mixed >> 29)
    if count >> 16:
        for at in range((end - start) // size):
            read += u32(TABLE + 4 * (i64(start + size * at + 8) & slots - 1))
        for at in range((end - start) // size):
            held = u32(TABLE + 4 * (i64(start + size * at + 8) & slots - 1)) ^ i64(start + size * at + 8) >> 59 << 27
            read += i64(STATES + 8 * WORDS * (held - 1) * (held > 0) * (held <= ITEM_MASK))
    return read


def found() -> int:
    return count


def past(edge: int) -> int:
    """Where the next move begins."""
    word = u32(EDGES + 4 * edge)
    return edge + 1 if word < CHANCE else edge + 1 + u32(WEIGHTS + 8 * (word - CHANCE))
