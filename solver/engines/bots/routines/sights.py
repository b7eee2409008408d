"""What a side sees and hears, as `model/secrets.py` has it. A veil is a run of cells that are hidden together."""

from collections.abc import Callable

from .....executor.compiler.language import i32, i64, set64
from .....executor.native.library import CELLS, pack
from ...native.routines.table import STIRRING
from .dice import ACTION, BITS, DRAWN, IS_SECRET, KIND, MOVER, SLOT, SLOTS, mix
from .turns import ACTIONS, KINDS, OPTIONS, PICKS, ROW, SIDES, UNDEFINED, WIDTH, row_of

unveil: Callable[[], None]  # writes at SEEN, for each veil that may hide, a bit for each side that sees through it
fingerprint: Callable[[int], int]  # of a packed situation

VEILS: int
VEIL_COUNT: int
SEEN: int
PACKED: int

# A row of VEILS.
FIRST = 0
COUNT = 8
PILE = 16
NO_CARD = 24
VEIL = 32
COUNTED = 1  # at PILE; a pile that has a card for each depth has 2


def situation_key() -> int:
    pack(PACKED)
    return fingerprint(PACKED)


def size_of(veil: int) -> int:
    size = 0
    if i64(veil + PILE):
        for cell in range(i64(veil + FIRST), i64(veil + FIRST) + i64(veil + COUNT)):
            code = i32(CELLS + 4 * cell)
            size += code if i64(veil + PILE) == COUNTED else code != i64(veil + NO_CARD)
    return size


def glance(to: int, wanted: int) -> None:
    """Writes a hash of each side's view. It is right for those that have a bit in `wanted`."""
    unveil()
    common = 0
    for side in range(SIDES):
        set64(to + 8 * side, 0)
    for number in range(VEIL_COUNT):
        veil = VEILS + VEIL * number
        seers = i64(SEEN + 8 * number)
        if i64(veil + PILE):
            common = (common + size_of(veil)) * STIRRING & BITS
        if seers & wanted:
            seen = number + 1
            for cell in range(i64(veil + FIRST), i64(veil + FIRST) + i64(veil + COUNT)):
                seen = (seen * STIRRING ^ seen >> 31) + i32(CELLS + 4 * cell) & BITS
            seen = mix(seen)
            for side in range(SIDES):
                set64(to + 8 * side, i64(to + 8 * side) ^ seen * (seers >> side & 1))
    for side in range(SIDES):
        set64(to + 8 * side, i64(to + 8 * side) ^ common)


def look(side: int, to: int) -> None:
    """Writes a side's view: a word for the size of each veil's pile, and then one for each cell."""
    unveil()
    for number in range(VEIL_COUNT):
        veil = VEILS + VEIL * number
        set64(to + 8 * number, size_of(veil))
        for cell in range(i64(veil + FIRST), i64(veil + FIRST) + i64(veil + COUNT)):
            is_seen = i64(SEEN + 8 * number) >> side & 1
            set64(to + 8 * (VEIL_COUNT + cell), i32(CELLS + 4 * cell) if is_seen else UNDEFINED)


def is_unknown(step: int, at: int, side: int) -> int:
    """Whether a slot is a secret from the side. None is from a side below 0."""
    row = row_of(step)
    is_own = at < i64(row + PICKS) and i64(step + MOVER) == side
    return i64(i64(row + KINDS) + KIND * at + IS_SECRET) and side >= 0 and not is_own


def learnt(known: int, step: int, sight: int, side: int) -> int:
    """A hash of what a side knows after a step."""
    row = row_of(step)
    heard = mix(i64(step + ACTION) * (SIDES + 1) + i64(step + MOVER))
    for at in range(i64(row + WIDTH)):
        if not is_unknown(step, at, side):
            hand = at - i64(i64(row + KINDS) + KIND * at + DRAWN)  # whose cards come in no order
            heard ^= mix(i64(step + SLOTS + SLOT * at) + (hand + 1) * STIRRING & BITS)
    return mix(known ^ heard) ^ sight


def options_key(count: int) -> int:
    key = count
    for option in range(count):
        move = i64(OPTIONS + 16 * option)
        key = key * STIRRING + i32(move) & BITS
        for at in range(i64(ACTIONS + ROW * i32(move) + PICKS)):
            key = (key * STIRRING ^ key >> 31) + i32(move + 8 + 4 * at) & BITS
    return mix(key)
