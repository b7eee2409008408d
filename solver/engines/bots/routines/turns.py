"""Who moves, which moves they have, and what the end of play is worth to each side.

A feature is an action, or one value of one of its picks. Each side has a factor for each, its habit, and a move's
weight is the product of its factors and of their cues'. A move with a factor of 0 is forbidden, unless all are.
"""

from collections.abc import Callable

from .....executor.compiler.language import i32, i64, set64
from .....executor.native.library import CELLS, FAULTY, MOVE, WORDS, list_moves, load, sample
from ...native.routines.table import copy_words
from .dice import ACTION, BITS, FEATURE, FILLED, KIND, LOW, MOVER, SLOT, SLOTS, chance, fill, script

ended: Callable[[], int]
begin: Callable[[], int]  # rolls the dice of the set-up and starts play; 0 for a fault
reckon: Callable[[int], None]  # writes each side's payoff
count_scores: Callable[[int], None]

SIDES: int  # also the mover of a move that is nobody's
FEATURES: int
SET_UP: int  # in place of an action
STATE: int
SIGHT: int
STEP: int
MOVES: int
ACTIONS: int
SIDE_OF: int  # each mover of the executor's, from FAULTY up
STARTS: int  # packed, with only their choices
FACTORS: int  # in 256ths
CUES_OF: int
LIKINGS: int  # for each side and feature, its factor with its cues, and the last listing for which that holds
OPTIONS: int  # each the address of a move, and its weight
RECKONED: int  # the payoffs, and then the scores
UTILITIES: int
REAL: int  # lines of play
DREAM: int
MISHAPS: int  # how many have been kept, for each action and each other way to stop
FOUND: int  # their lines, each after its length
FOUND_END: int

# A row of ACTIONS.
KINDS = 0
PICKS = 8
WIDTH = 16  # slots
OWN_FEATURE = 24
IS_SEALED = 32  # it has a secret pick
ROW = 40

ANYONE = -2
UNDEFINED = -0x3FFFFFFFFFFFFFFE
ONE = 65536  # the usual spread of utility
ENDED = 0
STUCK = 1
HALTED = 2
UNFINISHED = 3
UNPAID = 4  # a payoff is undefined
MOST_MISHAPS = 4
HEAVIEST = 0x1000000

listings = 0
mover = 0
all_weight = 0
is_mixed = 0  # several sides could have moved
is_by_lot = 0  # the lot has had to say who moves
is_moot = 0  # the option that was chosen seemed no better than any other
faulty_move = 0
rest = 0  # the payoff whose utility is 0
unit = 1  # of payoff, in one of utility
score_unit = 0  # the same for a lead; below 0 if low scores win, and 0 if they mean nothing
found_top = 0
paid_sides = 0  # a bit for each side that is owed a payoff


def over(top: int, bottom: int) -> int:
    return top // bottom if top >= 0 else -(-top // bottom)


def row_of(step: int) -> int:
    """Of a step's action."""
    return ACTIONS + ROW * i64(step + ACTION)


def copy_move(to: int, step: int) -> None:
    copy_words(to, step, (SLOTS + SLOT * i64(row_of(step) + WIDTH)) // 8)


def place_of(table: int, mask: int, key: int) -> int:
    """In a hash table of keys and values: the address of the key's value, or of a free one after which it is set."""
    at = key & mask
    while i64(table + 16 * at + 8) and i64(table + 16 * at) != key:
        at = at + 1 & mask
    set64(table + 16 * at, key)
    return table + 16 * at + 8


def feature_of(move: int, at: int) -> int:
    """Of a pick, or with `at` below 0, of the action."""
    row = ACTIONS + ROW * i32(move)
    if at < 0:
        return i64(row + OWN_FEATURE)
    kind = i64(row + KINDS) + KIND * at
    return i64(kind + FEATURE) + i32(move + 8 + 4 * at) - i64(kind + LOW) if i64(kind + FEATURE) else 0


def band_of(cue: int) -> int:
    """The feature that a cue comes to."""
    level = 0
    for at in range(i64(cue)):
        above = i32(CELLS + 4 * i64(cue + 24 + 8 * at)) - i64(cue + 8)
        level = above if above > level else level
    return i64(i64(cue + 16) + 8 * (level if level < 63 else 63))


def like(feature: int, side: int) -> None:
    factors = FACTORS + 8 * FEATURES * side
    liking = i64(factors + 8 * feature)
    cue = i64(CUES_OF + 16 * (FEATURES * side + feature))
    end = i64(CUES_OF + 16 * (FEATURES * side + feature) + 8)
    set64(LIKINGS + 16 * (FEATURES * side + feature) + 8, listings if cue < end else BITS)
    while cue < end:
        liking = liking * i64(factors + 8 * band_of(cue)) + 255 >> 8
        cue += 24 + 8 * i64(cue)
    set64(LIKINGS + 16 * (FEATURES * side + feature), liking if liking < 65536 else 65536)


def keep(count: int, side: int, is_weighed: int) -> int:
    """Fills OPTIONS with one side's moves, and gives their number. Most of the time goes here."""
    global all_weight, is_mixed, faulty_move, listings
    option = OPTIONS
    total = 0
    listings += 1
    listing = listings
    likings = LIKINGS + 16 * FEATURES * side
    head = -1  # the action and the mover of the last move
    base = 0
    picks = 0
    kinds = 0
    move = MOVES
    while move < MOVES + MOVE * count:
        if head != i32(move) << 16 | i32(move + 4) + 1:
            head = i32(move) << 16 | i32(move + 4) + 1
            row = ACTIONS + ROW * i32(move)
            kinds = i64(row + KINDS)
            base = i64(SIDE_OF + 8 + 8 * i32(move + 4)) == side
            picks = i64(row + PICKS) if is_weighed else 0
            if i32(move + 4) == FAULTY:
                faulty_move = move
                base = 0
            elif not base:
                is_mixed = 1
            elif is_weighed:
                if i64(likings + 16 * i64(row + OWN_FEATURE) + 8) < listing:
                    like(i64(row + OWN_FEATURE), side)
                base = i64(likings + 16 * i64(row + OWN_FEATURE)) << 4
        weight = base
        for at in range(picks if base else 0):
            kind = kinds + KIND * at
            if i64(kind + FEATURE):
                feature = i64(kind + FEATURE) + i32(move + 8 + 4 * at) - i64(kind + LOW)
                if i64(likings + 16 * feature + 8) < listing:
                    like(feature, side)
                weight = (weight if weight < HEAVIEST else HEAVIEST) * i64(likings + 16 * feature) + 255 >> 8
        set64(option, move)
        set64(option + 8, weight)
        option += 16 * (weight > 0)
        total += weight
        move += MOVE
    all_weight = total
    return keep(count, side, 0) if is_weighed and not total else option - OPTIONS >> 4


def one_mover(count: int) -> int:
    """Where all the moves are secret orders, their order cannot matter. Otherwise the lot decides."""
    global is_by_lot
    sides = 0
    is_sealed = 1
    for number in range(count):
        move = MOVES + MOVE * number
        if i32(move + 4) != FAULTY:
            sides |= 1 << i64(SIDE_OF + 8 + 8 * i32(move + 4))
            is_sealed &= i64(ACTIONS + ROW * i32(move) + IS_SEALED)
    is_by_lot |= not is_sealed
    side = 0 if is_sealed else chance(SIDES + 1)
    while not sides >> side & 1:
        side = side + 1 if is_sealed else chance(SIDES + 1)
    return side


def gather(side: int) -> int:
    """The number of the options of a side, or of the one who moves next. It is then the `mover`."""
    global mover, is_mixed, faulty_move
    count = (list_moves(MOVES) - MOVES) // MOVE
    is_mixed = 0
    faulty_move = 0
    mover = side
    if side == ANYONE:
        mover = i64(SIDE_OF + 8 + 8 * i32(MOVES + 4)) if count else SIDES
    kept = keep(count, mover, count > 1)
    if side == ANYONE and is_mixed:
        mover = one_mover(count)
        kept = keep(count, mover, 1)
    return kept


def by_habit() -> int:
    left = chance(all_weight) - i64(OPTIONS + 8)
    option = 0
    while left >= 0:
        option += 1
        left -= i64(OPTIONS + 16 * option + 8)
    return option


def write_move(step: int, move: int, follows: int) -> None:
    row = ACTIONS + ROW * i32(move)
    set64(step + ACTION, i32(move))
    set64(step + MOVER, mover)
    set64(step + FILLED, i64(row + PICKS))
    for at in range(i64(row + PICKS)):
        if follows:
            fill(step + SLOTS + SLOT * at, i32(move + 8 + 4 * at))
        set64(step + SLOTS + SLOT * at, i32(move + 8 + 4 * at))
    if i64(row + WIDTH) > i64(row + PICKS):
        script(step, i64(row + KINDS), follows)


def make(option: int, step: int, follows: int) -> int:
    """Writes the move and its rolls in the step. Gives 0 for a fault."""
    write_move(step, i64(OPTIONS + 16 * option), follows)
    return sample(i64(OPTIONS + 16 * option))


def set_up(start: int, step: int, follows: int) -> int:
    load(STARTS + 8 * WORDS * start, 1)
    set64(step + ACTION, SET_UP)
    set64(step + MOVER, SIDES)
    set64(step + FILLED, 1)
    set64(step + SLOTS, start)
    script(step, i64(row_of(step) + KINDS), follows)
    return begin()


def note(kind: int, line: int, first: int, length: int) -> None:
    """Keeps a line that goes wrong. It follows `line` before the step `first`, and DREAM from there on."""
    global found_top
    if i64(MISHAPS + 8 * kind) < MOST_MISHAPS and found_top + 8 + STATE * length <= FOUND_END:
        set64(MISHAPS + 8 * kind, i64(MISHAPS + 8 * kind) + 1)
        set64(found_top, length)
        for at in range(length):
            copy_move(found_top + 8 + STATE * at, (line if at < first else DREAM) + STEP * at)
        found_top += 8 + STATE * length


def note_faulty_move(line: int, first: int, length: int) -> None:
    """One whose `when` is undefined."""
    write_move(DREAM + STEP * length, faulty_move, 0)
    note(i32(faulty_move), line, first, length + 1)


def lead_of(side: int) -> int:
    scores = RECKONED + 8 * SIDES
    sign = 1 if score_unit > 0 else -1
    best = UNDEFINED if SIDES > 1 else 0
    for other in range(SIDES):
        if other != side and i64(scores + 8 * other) != UNDEFINED and sign * i64(scores + 8 * other) > best:
            best = sign * i64(scores + 8 * other)
    if best == UNDEFINED or i64(scores + 8 * side) == UNDEFINED:
        return 0
    return over(sign * i64(scores + 8 * side) - best, sign * score_unit)


def weigh(how: int, with_lead: int) -> int:
    """Fills UTILITIES, and gives how play stopped. A lead counts a little, which steers play where wins are rare."""
    is_played = how == ENDED or how == UNFINISHED
    is_unpaid = 0
    with_lead = with_lead and is_played and score_unit
    if is_played:
        reckon(RECKONED)
    if with_lead:
        count_scores(RECKONED + 8 * SIDES)
    for side in range(SIDES):
        utility = 0
        if is_played and i64(RECKONED + 8 * side) != UNDEFINED:
            utility = over(i64(RECKONED + 8 * side) - rest, unit)
        else:
            is_unpaid |= paid_sides >> side & 1
        if with_lead:
            utility += lead_of(side)
        limit = 1024 * ONE
        set64(UTILITIES + 8 * side, limit if utility > limit else -limit if utility < -limit else utility)
    return UNPAID if how == ENDED and is_unpaid else how
