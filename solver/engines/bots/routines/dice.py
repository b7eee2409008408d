"""Seeded chance, and rolls that follow a script. This file is linked with the rulebook's own code.

A line of play is an array of steps, the first of which is the set-up. A step has a slot for each pick and each die.
A cost is the surprise of what came up: minus its logarithm to base 2, in 65536ths.
"""

from .....executor.compiler.language import i64, set64

# A step. The packed situation after it follows at STATE, and a word for each side at SIGHT.
ACTION = 0
MOVER = 8
OPEN_COST = 16  # of the part of the move that everybody sees
COST = 24
FILLED = 32  # slots
SLOTS = 40  # each a code, and its cost
SLOT = 16

# The kind of a slot.
IS_SECRET = 0
LOW = 8
SIZE = 16
CODES = 24  # their address, unless they run on from LOW
DRAWN = 32  # how many of the slots before it are cards of the same hand
FEATURE = 40  # of the code LOW, or 0 if it has none
KIND = 48

FRESH = -0x3FFFFFFFFFFFFFFF  # in a slot: to be rolled or picked anew
BITS = 0x3FFFFFFFFFFFFFFF

dice_seed = 0
dice_step = 0
dice_slot = 0
dice_kind = 0
dice_follow = 0
dice_at = 0  # the position of the last face in its domain
dice_old = 0
dice_new = 0
dice_cost = 0  # by how much the script has become less likely
dice_broken = 0


def mix(number: int) -> int:
    """SplitMix, in 62 bits."""
    number = number + 0x1E3779B97F4A7C15 & BITS
    number = (number ^ number >> 30) * 0x3F58476D1CE4E5B9 & BITS
    number = (number ^ number >> 27) * 0x14D049BB133111EB & BITS
    return number ^ number >> 31


def reseed(number: int) -> None:
    global dice_seed
    dice_seed = mix(number)


def chance(limit: int) -> int:
    global dice_seed
    dice_seed = dice_seed + 0x1E3779B97F4A7C15 & BITS
    return (mix(dice_seed) >> 22) * limit >> 40 if limit < 0x10000 else mix(dice_seed) % limit


def logarithm(number: int) -> int:
    whole = 0
    while number >> whole > 1:
        whole += 1
    part = (number >> whole - 16 if whole > 16 else number << 16 - whole) - 65536
    return (whole << 16) + part + (part * (65536 - part) * 22713 >> 32)


def trade(old: int, new: int) -> None:
    """From now on, a secret slot that cannot have one of these codes tries the other. FRESH is the next fresh code."""
    global dice_old, dice_new, dice_cost, dice_broken
    dice_old = old
    dice_new = new
    dice_cost = 0
    dice_broken = 0


def traded(code: int) -> int:
    return dice_new if code == dice_old else dice_old if code == dice_new else code


def fill(slot: int, code: int) -> None:
    global dice_new
    if dice_new == FRESH and i64(slot) == FRESH:
        dice_new = code
    set64(slot, code)


def script(step: int, kind: int, follows: int) -> None:
    """The next rolls go to the step's free slots. If it `follows`, they come from there, where they can."""
    global dice_step, dice_slot, dice_kind, dice_follow
    dice_step = step
    dice_slot = step + SLOTS + SLOT * i64(step + FILLED)
    dice_kind = kind + KIND * i64(step + FILLED)
    dice_follow = follows


def added_cost(more: int) -> int:
    global dice_cost
    dice_cost += more
    return dice_cost


def is_broken() -> int:
    """Whether a roll that everybody saw could not have come up."""
    return dice_broken


def code_at(at: int) -> int:
    codes = i64(dice_kind + CODES)
    return i64(codes + 8 * at) if codes else i64(dice_kind + LOW) + at


def is_drawn(code: int) -> int:
    for earlier in range(i64(dice_kind + DRAWN)):
        if i64(dice_slot - SLOT * (earlier + 1)) == code:
            return 1
    return 0


def position_of(code: int, weights: int) -> int:
    """Below 0 if it cannot come up."""
    size = i64(dice_kind + SIZE)
    at = code - i64(dice_kind + LOW)
    if i64(dice_kind + CODES):
        at = 0
        while at < size and code_at(at) != code:
            at += 1
    if code == FRESH or at < 0 or at >= size or is_drawn(code) or (weights and not i64(weights + 8 * at)):
        return -1
    return at


def face(weights: int, total: int) -> int:
    """The code of the next roll. `weights` is 0 for an even one."""
    global dice_slot, dice_kind, dice_at, dice_cost, dice_broken
    at = -1
    if dice_follow:
        at = position_of(i64(dice_slot), weights)
        if at < 0 and i64(dice_slot) != FRESH:
            at = position_of(traded(i64(dice_slot)), weights)
            dice_broken |= not i64(dice_kind + IS_SECRET)
    is_kept = at >= 0
    if weights and not is_kept:
        left = chance(total)
        while left >= 0:
            at += 1
            left -= i64(weights + 8 * at)
    while at < 0 or is_drawn(code_at(at)):
        at = chance(i64(dice_kind + SIZE))
    if dice_follow and weights:
        cost = logarithm(total) - logarithm(i64(weights + 8 * at))
        dice_cost += is_kept * (cost - i64(dice_slot + 8))
        set64(dice_slot + 8, cost)
    code = code_at(at)
    if not dice_follow or i64(dice_kind + IS_SECRET):  # what everybody saw stands, even where it cannot be
        fill(dice_slot, code)
    set64(dice_step + FILLED, i64(dice_step + FILLED) + 1)
    dice_at = at
    dice_slot += SLOT
    dice_kind += KIND
    return code


def next_position() -> int:
    face(0, 0)
    return dice_at


def next_cards(positions: int, size: int) -> None:
    """The positions of a hand's cards, in rising order."""
    for held in range(size):
        new = next_position()
        at = held
        while at and i64(positions + 8 * at - 8) > new:
            set64(positions + 8 * at, i64(positions + 8 * at - 8))
            at -= 1
        set64(positions + 8 * at, new)
