"""Hash tables over arrays of packed items, by open addressing."""

from .....executor.compiler.language import clear, i64, set32, set64, u32

ITEM_MASK = 0x7FFFFFF  # the rest of a word in a table is a part of the hash
STIRRING = 0x2545F4914F6CDD1D


def hashed(address: int, words: int) -> int:
    mixed = 0
    for at in range(words):
        mixed = (mixed ^ i64(address + 8 * at)) * STIRRING
        mixed ^= mixed >> 32
    mixed *= STIRRING
    return mixed ^ mixed >> 29


def is_same(first: int, second: int, words: int) -> int:
    at = 0
    while at < words and i64(first + 8 * at) == i64(second + 8 * at):
        at += 1
    return at == words


def copy_words(to: int, source: int, words: int) -> None:
    for at in range(words):
        set64(to + 8 * at, i64(source + 8 * at))


def lodge(table: int, size: int, items: int, words: int, number: int) -> int:
    """The number of the first item that equals this one, which is entered if it is new."""
    address = items + 8 * words * number
    mixed = hashed(address, words)
    tag = mixed >> 59 << 27
    slot = mixed & size - 1
    while u32(table + 4 * slot):
        held = u32(table + 4 * slot) ^ tag
        if held <= ITEM_MASK and is_same(items + 8 * words * (held - 1), address, words):
            return held - 1
        slot = slot + 1 & size - 1
    set32(table + 4 * slot, tag | number + 1)
    return number


def roomy(table: int, size: int, items: int, words: int, total: int) -> int:
    """Gives the size of the table, which is doubled once it is three quarters full."""
    if 4 * total <= 3 * size:
        return size
    size *= 2
    clear(table, 4 * size)
    for number in range(total):
        mixed = hashed(items + 8 * words * number, words)
        slot = mixed & size - 1
        while u32(table + 4 * slot):
            slot = slot + 1 & size - 1
        set32(table + 4 * slot, mixed >> 59 << 27 | number + 1)
    return size
