"""The moves of any rulebook, in the small language of `compiler/language.py`. This file is parsed, never imported.

The searches see a game through `load`, `list_moves`, `follow`, `share_key` and `sample`, with `pack` and `ended`.
A move is MOVE bytes: its action, its mover, and its picks, in four bytes each.
An outcome is OUTCOME bytes: its weight, which is negative for a fault, a word of scratch, and the packed situation.
"""

from collections.abc import Callable

from ..compiler.language import clear, copy, give_up, i32, i64, set8, set32, set64, u8, u32
from ..compiler.library import gcd, lcm, product

# The rulebook's own code.
pack: Callable[[int], None]
unpack: Callable[[int], None]
save: Callable[[], None]
restore: Callable[[], None]
settle: Callable[[], None]
offer_all: Callable[[], None]
roll_all: Callable[[int], None]
roll_once: Callable[[int], None]

# Sizes, and the address of each array.
WORDS: int  # in a packed situation
CELLS: int
CELL_COUNT: int
MOVE: int
OUTCOME: int
SITES: int
MOVES_END: int
OUTCOMES: int
OUTCOMES_END: int
FIRST_USES: int
FIRST_FAULTS: int
LANDMARK: int  # two packed situations
FACES: int  # eight bytes for each die of the move at hand, and for each card of a draw
LAZY_FACES: int  # the bytes of those that may be thrown only when they are read
IS_WIDE: int  # for each action, whether it is watched
LOWS: int  # the least value of each cell
FIRST_ACCESS: int
OVERWRITTEN: int
THROWN: int  # the dice that have been read, in that order, each with the position of its face

SAVED: int
SAVED_PACKED: int
LOG: int  # the address of each cell that has been assigned since `save` or `restore`
MOST_CHANGES: int  # beyond which it is quicker to go through every cell; below 0 where no log is kept
FIELDS: int  # for each cell, the offset of its word << 16 | its shift

FAULTY: int  # in place of a mover
READ = 1
WRITTEN = 2
ALL_WRITTEN = 0x0202020202020202

hazard = 0
entry = 0  # the action or trigger at work
changes = 0
has_base = 0  # whether SAVED_PACKED is up to date
stamp = 0  # what uses and faults are noted under
faults = 0  # entries and sites that have one noted
seed = 0
rolled = 0  # the words at FACES that `sample` has set
move_top = 0
outcome_top = 0
is_uneven = 0
is_probing = 0
is_shareable = 0
dice = 0
thrown = 0
thrown_set = 0


def packed_run(address: int, count: int, bits: int, low: int) -> int:
    word = 0
    for at in range(count):
        word |= i32(address + 4 * at) - low << bits * at
    return word


def unpack_run(address: int, count: int, bits: int, low: int, word: int) -> None:
    for at in range(count):
        set32(address + 4 * at, (word >> bits * at & (1 << bits) - 1) + low)


def goes_round(firings: int) -> int:
    """Brent's method: whether the triggers have come back to where they were at the last power of two."""
    pack(LANDMARK + 8 * WORDS)
    is_same = firings > 64
    for at in range(WORDS):
        is_same &= i64(LANDMARK + 8 * at) == i64(LANDMARK + 8 * (WORDS + at))
    if not firings & firings - 1:
        pack(LANDMARK)
    return is_same


def note_use(number: int) -> None:
    if not u32(FIRST_USES + 4 * number):
        set32(FIRST_USES + 4 * number, stamp)


def note_fault() -> None:
    global hazard, faults
    if not u32(FIRST_FAULTS + 4 * (entry * SITES + hazard)):
        faults += 1
        set32(FIRST_FAULTS + 4 * (entry * SITES + hazard), stamp)
    hazard = 0


def faults_noted() -> int:
    return faults


def faces_rolled() -> int:
    return rolled


def load(source: int, name: int) -> None:
    """Makes a packed situation the one at hand. `name` is above 0."""
    global stamp
    stamp = name
    unpack(source)


def list_moves(start: int) -> int:
    """Writes the legal moves, and those whose `when` is undefined, from that address on. Gives where they end."""
    global move_top
    move_top = start
    offer_all()
    return move_top


def offer(action: int, mover: int) -> int:
    """Gives the address of the new move, for its picks."""
    global move_top, entry
    if move_top >= MOVES_END:
        give_up()
    if hazard:
        entry = action
        note_fault()
    else:
        note_use(action)
    set32(move_top, action)
    set32(move_top + 4, mover)
    move_top += MOVE
    return move_top - MOVE


def follow(move: int, start: int) -> int:
    """Writes a move's outcomes from that address on, and gives where they end. The situation has to be saved."""
    global outcome_top, is_uneven
    if i32(move + 4) == FAULTY:
        set64(start, -1)
        return start + OUTCOME
    outcome_top = start
    is_uneven = 0
    roll_all(move)
    if is_uneven:
        even_out(start)
    return outcome_top


def outcome(action: int, top: int, bottom: int) -> None:
    """Ends a move whose chance is that fraction."""
    global entry, outcome_top, has_base
    if outcome_top >= OUTCOMES_END:
        give_up()
    entry = action
    if not hazard:
        settle()
    if hazard:
        note_fault()
        top = -top
        restore()
    elif changes <= MOST_CHANGES and has_base:
        take_back(outcome_top + 16)
    else:
        pack(outcome_top + 16)
        restore()
        if MOST_CHANGES >= 0 and not has_base:
            has_base = 1
            pack(SAVED_PACKED)
    set64(outcome_top, top)
    set64(outcome_top + 8, bottom)
    outcome_top += OUTCOME


def take_back(to: int) -> None:
    """As `pack` and `restore`, for just the cells in the log."""
    global changes
    for at in range(WORDS):
        set64(to + 8 * at, i64(SAVED_PACKED + 8 * at))
    for at in range(changes):
        cell = i64(LOG + 8 * at) - CELLS
        field = u32(FIELDS + cell)
        word = to + (field >> 16)
        set64(word, i64(word) + (i32(CELLS + cell) - i32(SAVED + cell) << (field & 63)))
        set32(CELLS + cell, i32(SAVED + cell))
    changes = 0


def even_out(start: int) -> None:
    """Brings the chances over one denominator."""
    common = 1
    for at in range((outcome_top - start) // OUTCOME):
        bottom = i64(start + OUTCOME * at + 8)
        if common % bottom:
            common = common // gcd(common, bottom)
            if common > 0x3FFFFFFFFFFFFFFF // bottom:
                give_up()
            common *= bottom
    for at in range((outcome_top - start) // OUTCOME):
        set64(start + OUTCOME * at, i64(start + OUTCOME * at) * (common // i64(start + OUTCOME * at + 8)))


def below(limit: int) -> int:
    """A seeded number from 0 (SplitMix)."""
    global seed
    seed += 0x1E3779B97F4A7C15
    mixed = (seed ^ seed >> 30) * 0x3F58476D1CE4E5B9
    mixed = (mixed ^ mixed >> 27) * 0x14D049BB133111EB
    return (mixed >> 32) * limit >> 32 if limit < 0x10000 else ((mixed ^ mixed >> 31) >> 1) % limit


def weighed(weights: int, total: int) -> int:
    """A seeded position, each as likely as its weight."""
    left = below(total) - i64(weights)
    at = 0
    while left >= 0:
        at += 1
        left -= i64(weights + 8 * at)
    return at


def over_one_bottom(tops: int, bottoms: int, size: int) -> int:
    """Makes weights whole, and gives their sum. Each bottom is given less 1."""
    common = 1
    for at in range(size):
        common = lcm(common, i64(bottoms + 8 * at) + 1)
    total = 0
    for at in range(size):
        set64(tops + 8 * at, product(i64(tops + 8 * at), common // (i64(bottoms + 8 * at) + 1)))
        total = product(total + i64(tops + 8 * at), 1)  # which checks its size
    return total


def deal(positions: int, size: int, among: int) -> None:
    """So many seeded positions, in rising order (Floyd's method)."""
    for held in range(size):
        last = among - size + held
        new = below(last + 1)
        at = 0
        while at < held and i64(positions + 8 * at) < new:
            at += 1
        if at < held and i64(positions + 8 * at) == new:
            set64(positions + 8 * held, last)
        else:
            copy(positions + 8 * at + 8, positions + 8 * at, 8 * (held - at))
            set64(positions + 8 * at, new)


def sample(move: int) -> int:
    """Makes a move with a seeded roll, which is left at FACES. Gives 0 for a fault, which spoils the situation."""
    global entry, rolled
    rolled = 0
    if i32(move + 4) == FAULTY:
        return 0
    entry = i32(move)
    roll_once(move)
    if not hazard:
        settle()
    if hazard:
        note_fault()
        return 0
    return 1


# A move with many rolls is watched. A die is then thrown only where it is read, and situations that differ only in
# cells that the move overwrites unread share its outcomes.


def peek(address: int) -> int:
    global thrown, thrown_set
    if address < CELLS + 4 * CELL_COUNT:
        if not u8(FIRST_ACCESS + (address - CELLS) // 4):
            set8(FIRST_ACCESS + (address - CELLS) // 4, READ)
    elif address >= FACES and address < FACES + LAZY_FACES:
        die = (address - FACES) // 8
        if not thrown_set >> die & 1 and u32(dice + 8 * die):
            thrown_set |= 1 << die
            set64(THROWN + 8 * thrown, die)
            thrown += 1
            set32(address, i32(u32(dice + 8 * die + 4)))
    return i32(address)


def poke(address: int, value: int) -> None:
    if address < CELLS + 4 * CELL_COUNT and not u8(FIRST_ACCESS + (address - CELLS) // 4):
        set8(FIRST_ACCESS + (address - CELLS) // 4, WRITTEN)
    set32(address, value)


def first_throw(table: int) -> None:
    """The table has the number of faces of each roll that is lazy, or 0, and the address of those faces."""
    global dice, thrown, thrown_set
    dice = table
    thrown = 0
    thrown_set = 0


def throws() -> int:
    """How many throws are as likely as this one."""
    ways = 1
    for at in range(thrown):
        ways *= u32(dice + 8 * u32(THROWN + 8 * at))
    return ways


def next_throw() -> int:
    """Turns the die that was read last, as an odometer does. Gives 0 after the last throw."""
    global thrown, thrown_set, is_shareable
    for at in range((CELL_COUNT + 7) // 8):
        if i64(OVERWRITTEN + 8 * at) & (i64(FIRST_ACCESS + 8 * at) ^ ALL_WRITTEN):
            is_shareable = 0
        set64(FIRST_ACCESS + 8 * at, 0)
    while thrown:
        die = u32(THROWN + 8 * thrown - 8)
        face = u32(THROWN + 8 * thrown - 4) + 1
        if face < u32(dice + 8 * die):
            set32(THROWN + 8 * thrown - 4, face)
            set32(FACES + 8 * die, i32(u32(dice + 8 * die + 4) + 4 * face))
            return 1
        thrown -= 1
        thrown_set ^= 1 << die
    return 0


def share_key(move: int, to: int) -> int:
    """Writes the move, the cells that its first roll overwrites unread, and the other cells; or gives 0.

    If `was_shareable` after this move has been followed, then every move with that key has its outcomes.
    """
    global is_probing, is_shareable, hazard
    if i32(move + 4) == FAULTY or not i32(IS_WIDE + 4 * i32(move)):
        return 0
    is_probing = 1
    roll_all(move)
    is_probing = 0
    hazard = 0
    restore()
    is_shareable = 0
    clear(to, MOVE + 8 * ((CELL_COUNT + 63) // 64))
    for at in range(i32(IS_WIDE + 4 * i32(move))):
        set32(to + 4 * at, i32(move + 4 * at))
    for at in range(CELL_COUNT):
        set8(OVERWRITTEN + at, u8(FIRST_ACCESS + at) & WRITTEN)
        set8(FIRST_ACCESS + at, 0)
        if u8(OVERWRITTEN + at):
            is_shareable = 1
            set8(to + MOVE + at // 8, u8(to + MOVE + at // 8) | 1 << at % 8)
            set32(CELLS + 4 * at, i32(LOWS + 4 * at))
    pack(to + MOVE + 8 * ((CELL_COUNT + 63) // 64))
    restore()
    return is_shareable


def was_shareable() -> int:
    return is_shareable
