"""Backward induction in exact fractions, where no loop is longer than a roll that changes nothing.

All worths have one denominator, the unit. SCRATCH holds `(worth + bias) * unit` for each target, in four-byte digits.
Where play can stop short of an end, two more fields stand below that: the chances of ending and of getting stuck.
"""

from .....executor.compiler.language import clear, copy, i32, i64, set32, set64, u8, u32
from .nodes import (
    BARRED,
    CHANCE,
    EDGES,
    ENDED,
    FIRST_EDGES,
    LAST,
    MOVERS,
    ORDER,
    SCRATCH,
    SHARED,
    UNEXPLORED,
    WEIGHTS,
    past,
)

GAINS: int
CHOICES: int
DIGITS: int  # ROOM apart: the unit; leaves that have halted, are stuck and have ended; a mean; and its sums

ROOM = 0x10000
DIGIT = 0xFFFFFFFF
STALLS = -1

fuel: int
player = 0
situations = 0
digits = 0
field = 0  # its digits
cursor = 0
trouble = 0  # STALLS, or the divisor that left a remainder


def place(target: int) -> int:
    return SCRATCH + 4 * digits * (target if target <= SHARED else target - SHARED + situations)


def leaving(edge: int, own: int) -> int:
    """The weight of a move's targets other than the node itself."""
    word = u32(EDGES + 4 * edge)
    if word < CHANCE:
        return word != own
    row = WEIGHTS + 8 * (word - CHANCE)
    total = 0
    for at in range(i64(row)):
        total += i64(row + 16 + 8 * at) if u32(EDGES + 4 * (edge + 1 + at)) != own else 0
    return total


def mean(edge: int, own: int) -> int:
    """The address of a move's worth, with any roll that changes nothing made again; or 0, with `trouble`."""
    global trouble
    word = u32(EDGES + 4 * edge)
    total = leaving(edge, own)
    if not total:
        trouble = STALLS
        return 0
    if word < CHANCE:
        return place(word)
    row = WEIGHTS + 8 * (word - CHANCE)
    sums = DIGITS + 5 * ROOM
    for at in range(digits):
        set64(sums + 8 * at, 0)
    for each in range(i64(row)):
        if u32(EDGES + 4 * (edge + 1 + each)) != own:
            source = place(u32(EDGES + 4 * (edge + 1 + each)))
            for at in range(digits):
                set64(sums + 8 * at, i64(sums + 8 * at) + i64(row + 16 + 8 * each) * u32(source + 4 * at))
    rest = 0
    for at in range(digits):
        rest += i64(sums + 8 * at)
        set64(sums + 8 * at, rest & DIGIT)
        rest >>= 32
    for at in range(digits):
        rest = rest << 32 | i64(sums + 8 * (digits - 1 - at))
        set32(DIGITS + 4 * ROOM + 4 * (digits - 1 - at), rest // total)
        rest %= total
        if rest and (at + 1 == digits or at + 1 == field or at + 1 == 2 * field):
            trouble = total
            return 0
    return DIGITS + 4 * ROOM


def is_better(first: int, second: int, sign: int) -> int:
    """Of moves that are worth the same, each side takes the one that is likeliest to end play."""
    at = digits
    while at:
        at -= 1
        if u32(first + 4 * at) != u32(second + 4 * at):
            return (u32(first + 4 * at) > u32(second + 4 * at)) == (sign > 0 or at < digits - field)
    return 0


def put(to: int, source: int, gain: int) -> None:
    carry = 0
    for at in range(digits):
        carry += u32(source + 4 * at) + gain * u32(DIGITS + 4 * at)
        set32(to + 4 * at, carry)
        carry = (carry + (1 << 62) >> 32) - (1 << 30)


def settle(node: int) -> None:
    by = u8(MOVERS + node) & ENDED
    own = place(node + 1)
    if by >= UNEXPLORED:
        put(own, DIGITS + ROOM * (by - UNEXPLORED), i32(GAINS + 4 * node))
        return
    sign = 1 if not by or by == player else -1
    edge = u32(FIRST_EDGES + 4 * node)
    end = u32(FIRST_EDGES + 4 * node + 4)
    is_first = 1
    while edge < end and not trouble:
        if u32(EDGES + 4 * edge) != BARRED:
            worth = mean(edge, node + 1)
            if worth and (is_first or is_better(worth, own, sign)):
                put(own, worth, 0)
                set32(CHOICES + 4 * node, edge)
                is_first = 0
        edge = past(edge)
    if i32(GAINS + 4 * node):
        put(own, own, i32(GAINS + 4 * node))


def solve(nodes: int) -> int:
    global cursor
    copy(SCRATCH, DIGITS + ROOM, 4 * digits)
    while cursor < nodes and fuel > 0 and not trouble:
        settle(u32(ORDER + 4 * cursor) % LAST)
        cursor += 1
    return cursor == nodes or trouble


def deepest(nodes: int, prime: int) -> int:
    """The highest power of a prime in the product of the divisors along any line. It spoils SCRATCH."""
    highest = 0
    clear(SCRATCH, 4)
    for at in range(nodes):
        node = u32(ORDER + 4 * at) % LAST
        set32(SCRATCH + 4 * node + 4, 0)
        most = 0
        edge = u32(FIRST_EDGES + 4 * node)
        while edge < u32(FIRST_EDGES + 4 * node + 4):
            total = leaving(edge, node + 1)
            power = 0
            while total and not total % prime:
                total //= prime
                power += 1
            for each in range(edge, past(edge)):
                target = u32(EDGES + 4 * each)
                if target < BARRED and power + u32(SCRATCH + 4 * target) > most:
                    most = power + u32(SCRATCH + 4 * target)
            edge = past(edge)
        set32(SCRATCH + 4 * node + 4, most)
        highest = most if most > highest else highest
    return highest
