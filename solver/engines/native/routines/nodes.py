"""How the state graph lies in memory.

A node is a situation, or from SHARED on a chance move that several situations share. Its moves are a run of four-byte
words in EDGES. A word below BARRED is a target: 0 for a fault, and else 1 more than a node. A move with one result is
just its target. Any other is CHANCE + the place of its weights, and then its targets. At that place in WEIGHTS stand
the number of targets, the sum of the weights, and each weight, in eight bytes each.
"""

from .....executor.compiler.language import give_up, set32, u32
from .table import copy_words, lodge, roomy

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
    global count, slots, fuel
    fuel -= 300 if count >> 18 else 50  # a large table misses the caches
    copy_words(STATES + 8 * WORDS * count, source, WORDS)
    number = lodge(TABLE, slots, STATES, WORDS, count)
    if number == count:
        if count + 1 == SHARED:
            give_up()
        set32(PARENTS + 4 * count, parent)
        count += 1
        if 4 * count > 3 * slots:
            slots = roomy(TABLE, slots, STATES, WORDS, count)
    return number


def found() -> int:
    return count


def past(edge: int) -> int:
    """Where the next move begins."""
    word = u32(EDGES + 4 * edge)
    return edge + 1 if word < CHANCE else edge + 1 + u32(WEIGHTS + 8 * (word - CHANCE))
