"""Groups, cheapest ways and longest trails, on a graph whose arcs are opened and priced by nodes."""

from .....executor.compiler.language import i64, set64
from .....executor.native.library import below
from .values import DATA, GROUPS, HIGH, OP, WAYS, change

# The fields of a graph. The first place of a WAYS is its source.
PLACES = 0
PLACES_END = 8
IS_TWO_WAY = 16

# Of a place.
ARCS = 0
ARCS_END = 8
CHOSEN = 16  # a node
OUTPUT = 24  # a node, if any
MARK = 32
BEHIND = 40  # the next in a queue, as NEXT is
WAY_IN = 48
PLACE = 56

# Of an arc.
TARGET = 0
IS_OPEN = 8  # a node
COST = 16  # a node
ORIGIN = 24
IS_USED = 32  # the address of a flag that it shares with its opposite
ARC = 40

FAR = 0x10000000000

steps = 0  # that are left for the trails of this move


def search_graph(node: int) -> int:
    graph = i64(node + DATA)
    if i64(node + OP) == GROUPS:
        label(graph)
    elif i64(node + OP) == WAYS:
        measure(graph, i64(graph + PLACES), 0, 0)
    else:
        return longest(graph)
    place = i64(graph + PLACES)
    while place < i64(graph + PLACES_END):
        output = i64(place + OUTPUT)
        if output:
            value = i64(place + MARK) if i64(place + MARK) < i64(output + HIGH) else i64(output + HIGH)
            if value != i64(output):
                change(output, value)
        place += PLACE
    return 0


def mark_all(graph: int, mark: int) -> None:
    place = i64(graph + PLACES)
    while place < i64(graph + PLACES_END):
        set64(place + MARK, mark)
        place += PLACE


def label(graph: int) -> None:
    mark_all(graph, -1)
    first = i64(graph + PLACES)
    number = 0
    while first < i64(graph + PLACES_END):
        if i64(first + MARK) < 0 and i64(i64(first + CHOSEN)):
            set64(first + MARK, number)
            set64(first + WAY_IN, 0)
            top = first
            while top:
                arc = i64(top + ARCS)
                end = i64(top + ARCS_END)
                top = i64(top + WAY_IN)
                while arc < end:
                    other = i64(arc + TARGET)
                    if i64(i64(arc + IS_OPEN)) and i64(other + MARK) < 0:
                        set64(other + MARK, number)
                        set64(other + WAY_IN, top)
                        top = other
                    arc += ARC
        first += PLACE
        number += 1


def measure(graph: int, start: int, toll: int, noise: int) -> None:
    """Bellman-Ford with a queue. With a toll, a closed arc can be taken too, at that price and up to `noise` more."""
    mark_all(graph, FAR)
    salt = below(FAR) | 1 if noise else 0
    set64(start + MARK, 0)
    set64(start + WAY_IN, 0)
    set64(start + BEHIND, 1)
    place = start
    last = start
    while place > 1:
        arc = i64(place + ARCS)
        while arc < i64(place + ARCS_END):
            if toll or i64(i64(arc + IS_OPEN)):
                cost = i64(place + MARK) + i64(i64(arc + COST))
                if toll and not i64(i64(arc + IS_OPEN)):
                    cost += toll + ((arc * arc * salt >> 30 & 255) * noise >> 8)
                other = i64(arc + TARGET)
                if cost < i64(other + MARK):
                    set64(other + MARK, cost)
                    set64(other + WAY_IN, arc)
                    if not i64(other + BEHIND):
                        set64(last + BEHIND, other)
                        set64(other + BEHIND, 1)
                        last = other
            arc += ARC
        following = i64(place + BEHIND)
        set64(place + BEHIND, 0)
        place = following


def longest(graph: int) -> int:
    """Where arcs go both ways, a longest trail starts at a place with an odd number of them, if its group has one."""
    mark_all(graph, 0)
    best = 0
    for is_late in range(2):
        place = i64(graph + PLACES)
        while place < i64(graph + PLACES_END):
            if not i64(place + MARK) if is_late else not i64(graph + IS_TWO_WAY) or open_arcs(place) & 1:
                length = onward(place)
                best = length if length > best else best
            place += PLACE
    return best


def open_arcs(place: int) -> int:
    count = 0
    for at in range((i64(place + ARCS_END) - i64(place + ARCS)) // ARC):
        count += i64(i64(i64(place + ARCS) + ARC * at + IS_OPEN))
    return count


def onward(place: int) -> int:
    global steps
    steps -= 1
    set64(place + MARK, 1)
    best = 0
    arc = i64(place + ARCS)
    while arc < i64(place + ARCS_END) and steps > 0:
        if i64(i64(arc + IS_OPEN)) and not i64(i64(arc + IS_USED)):
            set64(i64(arc + IS_USED), 1)
            length = i64(i64(arc + COST)) + onward(i64(arc + TARGET))
            set64(i64(arc + IS_USED), 0)
            best = length if length > best else best
        arc += ARC
    return best
