"""What `on_board.py` calls, in the small language of `language.py`. This file is parsed, never imported.

A space is its position. `links` has a row of `width` four-byte numbers for each: a count, and so many neighbours.
`costs` has the same shape in eight-byte numbers, with -1 for a border that cannot be crossed.
"""

from .language import give_up, i32, i64, set8, set32, set64, u8, u32


def count_groups(marks: int, size: int, links: int, width: int) -> int:
    """Flood fill from the first marked space. The four bytes for each space that follow the marks are its stack."""
    groups = 0
    for first in range(size):
        if u8(marks + first):
            groups += 1
            set8(marks + first, 0)
            set32(marks + size, first)
            height = 1
            while height:
                height -= 1
                row = links + 4 * width * u32(marks + size + 4 * height)
                for at in range(u32(row)):
                    other = u32(row + 4 + 4 * at)
                    if u8(marks + other):
                        set8(marks + other, 0)
                        set32(marks + size + 4 * height, other)
                        height += 1
    return groups


def heap_push(heap: int, at: int, cost: int, space: int) -> None:
    """A binary heap of sixteen-byte pairs, which holds `at` of them so far."""
    while at and i64(heap + 16 * (at - 1 >> 1)) > cost:
        above = at - 1 >> 1
        set64(heap + 16 * at, i64(heap + 16 * above))
        set64(heap + 16 * at + 8, i64(heap + 16 * above + 8))
        at = above
    set64(heap + 16 * at, cost)
    set64(heap + 16 * at + 8, space)


def heap_drop(heap: int, left: int) -> None:
    """Takes the first pair away, which leaves so many."""
    cost = i64(heap + 16 * left)
    at = 0
    while 2 * at + 1 < left:
        child = 2 * at + 1
        child += child + 1 < left and i64(heap + 16 * child + 16) < i64(heap + 16 * child)
        if i64(heap + 16 * child) >= cost:
            break
        set64(heap + 16 * at, i64(heap + 16 * child))
        set64(heap + 16 * at + 8, i64(heap + 16 * child + 8))
        at = child
    set64(heap + 16 * at, cost)
    set64(heap + 16 * at + 8, i64(heap + 16 * left + 8))


def leader_of(leaders: int, space: int) -> int:
    """Union-find with path halving. A space holds 1 more than an earlier one of its group, or than itself; else 0."""
    while u32(leaders + 4 * space) != space + 1:
        above = u32(leaders + 4 * u32(leaders + 4 * space) - 4)
        set32(leaders + 4 * space, above)
        space = above - 1
    return space


def list_groups(leaders: int, size: int, codes: int, bounds: int, members: int) -> int:
    """A counting sort. Gives how many groups there are, and where each starts among the members and the last ends."""
    found = 0
    set32(bounds, 0)
    for space in range(size):  # an earlier space already holds 1 more than the number of its group
        above = u32(leaders + 4 * space)
        if above:
            if above == space + 1:
                found += 1
                set32(bounds + 4 * found, 0)
            group = found if above == space + 1 else u32(leaders + 4 * above - 4)
            set32(leaders + 4 * space, group)
            set32(bounds + 4 * group, u32(bounds + 4 * group) + 1)
    total = 0
    for group in range(1, found + 1):
        total += u32(bounds + 4 * group)
        set32(bounds + 4 * group, total - u32(bounds + 4 * group))
    for space in range(size):
        group = u32(leaders + 4 * space)
        if group:
            set32(members + 4 * u32(bounds + 4 * group), i32(codes + 4 * space))
            set32(bounds + 4 * group, u32(bounds + 4 * group) + 1)
    return found


def made_whole(costs: int, bottoms: int, length: int) -> int:
    """Puts the costs over their least common denominator, and gives that."""
    common = 1
    for at in range(length):
        if i64(costs + 8 * at) > 0:
            first = common
            second = i64(bottoms + 8 * at)
            while second:
                rest = first % second
                first = second
                second = rest
            common = common // first * i64(bottoms + 8 * at)
            if common > 0x7FFFFFFF:
                give_up()
    for at in range(length):
        if i64(costs + 8 * at) > 0:
            set64(costs + 8 * at, i64(costs + 8 * at) * (common // i64(bottoms + 8 * at)))
            if i64(costs + 8 * at) > 0x7FFFFFFF:
                give_up()
    return common


def longest_from(space: int, costs: int, links: int, borders: int, width: int, used: int) -> int:
    """Depth-first search. `borders` numbers each link, from 8; `used` counts down the steps, and then marks them."""
    set64(used, i64(used) - 1)
    if i64(used) < 0:
        give_up()
    longest = 0
    row = width * space
    for at in range(row + 1, row + 1 + u32(links + 4 * row)):
        mark = used + u32(borders + 4 * at)
        if i64(costs + 8 * at) >= 0 and not u8(mark):
            set8(mark, 1)
            cost = i64(costs + 8 * at) + longest_from(u32(links + 4 * at), costs, links, borders, width, used)
            set8(mark, 0)
            longest = cost if cost > longest else longest
    return longest
