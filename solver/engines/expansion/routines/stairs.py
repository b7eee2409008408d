"""The easier game of `bounds/tally.py` for a target, from any stairs, with a cache. Chances are rounded up.

Byte `k` of the stairs is the least risk that reaches the target with a size of `k`. The last is for all greater sizes.
"""

from .....executor.compiler.language import i32, i64, set32, set64, u32
from ...native.routines.table import STIRRING

KINDS: int
CACHE: int

NEVER = 127
ONES = 0x0101010101010101
CACHED = 0xFFFFF

fuel: int
top: int
kinds_end = 0


def higher(first: int, second: int) -> int:
    """Byte by byte."""
    mask = (((first | ONES << 7) - second) >> 7 & ONES) * 255
    return second ^ (first ^ second) & mask


def climbed(stairs: int, size: int, risk: int) -> int:
    left = 0
    for at in range(8):
        height = stairs >> 8 * (at + size if at + size < 7 else 7) & 255
        left |= (height if height == NEVER else height - risk if height > risk else 0) << 8 * at
    return left


def chance_of(stairs: int, pieces: int) -> int:
    global fuel
    last = stairs >> 8 * (pieces if pieces < 7 else 7) & 255
    if last == NEVER or not stairs & 255:
        return 0 if last == NEVER else top
    stairs = higher(stairs, last * ONES)  # no size is won without a piece
    slot = CACHE + 16 * ((stairs + pieces) * STIRRING >> 40 & CACHED)
    fuel -= 40
    if i64(slot) == stairs and u32(slot + 8) == pieces:
        return u32(slot + 12)
    best = 0
    kind = KINDS
    while kind < kinds_end:
        result = kind + 8
        is_paid = i32(kind) <= pieces
        kind += i32(kind + 4)
        total = 0
        weight = 0
        most = 0
        while is_paid and result < kind:
            onward = climbed(stairs, i32(result + 12) >> 16, i32(result + 12) & 0xFFFF)
            if onward != stairs or i32(result + 8):
                worth = chance_of(onward, pieces - i32(result + 8))
                weight += i32(result)
                total += i32(result + 4) * worth
                most = worth if worth > most else most
            result += 16
        worth = (total + weight - 1) // weight if weight else most
        worth = worth if worth < most else most
        best = worth if worth > best else best
    set64(slot, stairs)
    set32(slot + 8, pieces)
    set32(slot + 12, best)
    return best
