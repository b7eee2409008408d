"""The values of all terms, kept up to date as variables change, and put back when a move is refused.

A node is the address of its record. Only the nodes above a change are worked out again, lowest level first.
"""

from collections.abc import Callable

from .....executor.compiler.language import i64, set64
from .....executor.compiler.library import floor_div, floor_mod

search_graph: Callable[[int], int]

# The fields of a node. Its value comes first.
OP = 8
TOTAL = 16  # the weighted sum of its parts
DATA = 24
LEVEL = 32  # where the queue of its level begins
NEXT = 40  # in that queue: 0 if it is in none, and 1 for the last
USERS = 48  # from here to USERS_END: a node, the weight that it gives this one, and a test that hides it with its value
USERS_END = 56
TESTS = 64  # for each value from LOW, the node that tests for it, if any
PARTS = 72  # COUNT pairs of a node and its weight
COUNT = 80
LOW = 88
HIGH = 96
NODE = 104

SUM = 0
NOT = 1
RULE = 2  # how far one is from being met; DATA is the price of each unit
AND = 3
OR = 4
AT_MOST = 5
EQUALS = 6
IF = 7
MAX = 8
CASE = 9
TIMES = 10
QUOTIENT = 11
REMAINDER = 12
SAME = 13  # of two labels
GROUPS = 14  # for these three, DATA is a graph
WAYS = 15
TRAIL = 16
RESULT = 17  # of the GROUPS or WAYS that is its part; DATA is a place in that graph
VAR = 18
CONST = 19

queues = 0
queues_end = 0
trail = 0  # the top of the log of changes: an address, and what it held
penalty = 0
broken = 0  # the top of a stack of the rules that this move has made worse


def store(address: int, value: int) -> None:
    global trail
    set64(trail, address)
    set64(trail + 8, i64(address))
    trail += 16
    set64(address, value)


def undo(mark: int) -> None:
    global trail
    at = trail
    while at > mark:
        at -= 16
        set64(i64(at), i64(at + 8))
    trail = mark


def wake(node: int) -> None:
    if node and not i64(node + NEXT):
        set64(node + NEXT, i64(i64(node + LEVEL)))
        set64(i64(node + LEVEL), node)


def change(node: int, value: int) -> None:
    global trail
    old = i64(node)
    top = trail
    set64(top, node)
    set64(top + 8, old)
    top += 16
    set64(node, value)
    if i64(node + TESTS):
        wake(i64(i64(node + TESTS) + 8 * (old - i64(node + LOW))))
        wake(i64(i64(node + TESTS) + 8 * (value - i64(node + LOW))))
    at = i64(node + USERS)
    end = i64(node + USERS_END)
    while at < end:
        user = i64(at)
        if i64(i64(at + 16)) != i64(at + 24):
            if i64(at + 8):
                set64(top, user + TOTAL)
                set64(top + 8, i64(user + TOTAL))
                top += 16
                set64(user + TOTAL, i64(user + TOTAL) + i64(at + 8) * (value - old))
            if not i64(user + NEXT):
                set64(user + NEXT, i64(i64(user + LEVEL)))
                set64(i64(user + LEVEL), user)
        at += 32
    trail = top


def part(node: int, at: int) -> int:
    return i64(i64(node + PARTS) + 16 * at)


def settle() -> None:
    queue = queues
    while queue < queues_end:
        node = i64(queue)
        set64(queue, 1)
        while node > 1:
            op = i64(node + OP)
            value = i64(node + TOTAL)
            parts = i64(node + PARTS)
            if op == IF:
                value = i64(i64(parts + 32 - 16 * i64(i64(parts))))
            elif op == EQUALS:
                value = i64(i64(parts)) == i64(node + DATA)
            elif op == AND:
                value = value == i64(node + COUNT)
            elif op == OR:
                value = value > 0
            elif op == AT_MOST:
                value = value <= i64(node + DATA)
            elif op > NOT:
                value = worked_out(node, op)
            if value != i64(node):
                change(node, value)
            following = i64(node + NEXT)
            set64(node + NEXT, 0)
            node = following
        queue += 8


def worked_out(node: int, op: int) -> int:
    global penalty, broken
    if op >= GROUPS:
        return search_graph(node)
    first = i64(part(node, 0))
    if op == RULE:
        penalty += i64(node + DATA) * (first - i64(node))
        if first > i64(node):
            set64(broken, node)
            broken += 8
        return first
    if op == CASE:
        return i64(part(node, 1 + first - i64(node + DATA)))
    if op == MAX:
        for at in range(1, i64(node + COUNT)):
            other = i64(i64(i64(node + PARTS) + 16 * at))
            first = other if other > first else first
        return first
    second = i64(part(node, 1))
    if op == SAME:
        return first == second
    if op == TIMES:
        return first * second
    return floor_div(first, second) if op == QUOTIENT else floor_mod(first, second)
