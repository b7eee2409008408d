"""One board that steps change and change back, and a table of the boards that have been met.

`records.py` writes the records that are read here, and names their fields. An entry of the table is a packed board, a
stamp, and a cell for each number of pieces that can be left on it. Worths are whole numbers from 0 to `top`.
"""

from .....executor.compiler.language import clear, i32, i64, set32, set64, u32
from ...native.routines.table import copy_words, hashed, is_same

WORDS: int
KEY: int
SPACES: int
SLOTS: int
ENTRIES: int
SPACE_SIZE: int
STATUS: int
LAST: int
WORD: int
SHIFT: int
GROUP: int
STRIDE: int
PRICES: int
READERS: int
READERS_END: int
WAYS: int
WAYS_END: int
TARGET: int
FROM: int
COST: int
LISTED: int

CELL = 16
LOW = 0  # some policy is worth this much
HIGH = 4  # none is worth more
CHOICE = 8  # the step of that policy, or 0 to stop
FLAGS = 12

fuel: int
spaces = 0
score = 0  # above the least that there can be
extra = 0  # what the parts that belong to no group may come to
room = 0  # the most pieces that can be left on this board
unit = 0  # the worth of a point, where there is no target
needed = 0
top = 0
listings = 0
slots = 1024
entries = 0
used = 0
capacity = 0


def change(space: int, status: int) -> None:
    global score, extra, room
    old = i32(space + STATUS)
    set32(space + STATUS, status)
    set64(i32(space + WORD), i64(i32(space + WORD)) ^ (old ^ status) << i32(space + SHIFT))
    room += i32(i32(space + PRICES) + 4 * old) - i32(i32(space + PRICES) + 4 * status)
    row = i32(i32(space + GROUP))
    new = row + (status - old) * i32(space + STRIDE)
    set32(i32(space + GROUP), new)
    score += i32(new) - i32(row)
    reader = i32(space + READERS)
    while reader < i32(space + READERS_END):
        row = i32(i32(reader))
        new = row + i32(i32(reader + 4) + 4 * status) - i32(i32(reader + 4) + 4 * old)
        set32(i32(reader), new)
        score += i32(new) - i32(row)
        extra += i32(new + 4) - i32(row + 4)
        reader += 8


def load(key: int) -> None:
    for number in range(spaces):
        space = SPACES + SPACE_SIZE * number
        mask = 0
        while mask < i32(space + LAST):
            mask = 2 * mask + 1
        status = i64(key + i32(space + WORD) - KEY) >> i32(space + SHIFT) & mask
        if status != i32(space + STATUS):
            change(space, status)


def payoff() -> int:
    return score * unit if unit else top * (score >= needed)


def is_taken(space: int) -> int:
    return i32(space + STATUS) == i32(space + LAST)


def list_steps(end: int, pieces: int) -> int:
    """Writes each open step once, 8 bytes apart. A way is its step, its length, and spaces to be held or not."""
    global listings
    listings = listings % 0x7FFFFFFF + 1
    for number in range(spaces):
        origin = SPACES + SPACE_SIZE * number
        way = i32(origin + WAYS) if is_taken(origin) else i32(origin + WAYS_END)
        while way < i32(origin + WAYS_END):
            step = i32(way)
            test = way + 8
            way += i32(way + 4)
            if i32(i32(step + TARGET) + STATUS) == i32(step + FROM) and i32(step + LISTED) != listings:
                while test < way and is_taken(i32(test)) == i32(test + 4):
                    test += 8
                if test == way and i32(step + COST) <= pieces:
                    set32(step + LISTED, listings)
                    set32(end, step)
                    end += 8
    return end


def slot_of(key: int) -> int:
    """Where its entry is, or would go. A slot holds an address and a part of the hash."""
    mixed = hashed(key, WORDS)
    at = mixed & slots - 1
    while u32(SLOTS + 8 * at):
        if u32(SLOTS + 8 * at + 4) == mixed >> 32 and is_same(u32(SLOTS + 8 * at), key, WORDS):
            break
        at = at + 1 & slots - 1
    return SLOTS + 8 * at


def found() -> int:
    global fuel
    fuel -= 120
    return u32(slot_of(KEY))


def index_entry(entry: int) -> None:
    set64(slot_of(entry), hashed(entry, WORDS) >> 32 << 32 | entry)


def cell_of(entry: int, pieces: int) -> int:
    return entry + 8 * WORDS + 8 + CELL * pieces


def entered() -> int:
    """The entry of this board, which is made if it is new."""
    global entries, used, slots, fuel
    entry = found()
    if entry:
        return entry
    entry = ENTRIES + used
    used = cell_of(entry, room + 1) - ENTRIES
    copy_words(entry, KEY, WORDS)
    set32(entry + 8 * WORDS + 4, room)
    for pieces in range(room + 1):
        set64(cell_of(entry, pieces), top << 32 | payoff())
    index_entry(entry)
    entries += 1
    fuel -= 40 * room
    if 3 * entries > 2 * slots:
        slots *= 2
        clear(SLOTS, 8 * slots)
        each = ENTRIES
        while each <= entry:
            index_entry(each)
            each = cell_of(each, u32(each + 8 * WORDS + 4) + 1)
    return entry


def forget() -> None:
    global entries, used, slots
    clear(ENTRIES, used)
    clear(SLOTS, 8 * slots)
    entries = 0
    used = 0
    slots = 1024


def is_halted() -> int:
    return fuel <= 0 or used > capacity
